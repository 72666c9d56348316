package dev.frazil.flink;

import dev.frazil.flink.internal.tables.TableAddress;
import java.io.Serializable;
import org.apache.iceberg.catalog.TableIdentifier;

/** Names an Iceberg table for a source or a sink. Only Frazil implements it. */
public interface TableLoader extends Serializable {
  static TableLoader fromCatalog(CatalogLoader catalog, TableIdentifier identifier) {
    return new TableAddress.InCatalog(catalog, identifier);
  }

  /** Names a table that is kept at a location with no catalog. It needs Hadoop's jars. */
  static TableLoader fromHadoopTable(String location) {
    FlinkReleases.requireSupported();
    return new TableAddress.AtLocation(location);
  }
}
