package dev.frazil.flink.sql.internal.catalog;

import java.util.Map;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.jspecify.annotations.Nullable;

/** A table's definition in Iceberg's terms. */
public record TableLayout(
    Schema schema,
    PartitionSpec spec,
    SortOrder order,
    @Nullable String location,
    Map<String, String> properties) {

  /** Returns a builder that is ready to create or replace the table. */
  public Catalog.TableBuilder builder(Catalog catalog, TableIdentifier identifier) {
    return catalog
        .buildTable(identifier, schema)
        .withPartitionSpec(spec)
        .withSortOrder(order)
        .withLocation(location)
        .withProperties(properties);
  }
}
