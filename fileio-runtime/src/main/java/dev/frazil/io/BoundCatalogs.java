package dev.frazil.io;

import dev.frazil.io.internal.catalog.CatalogLoader;
import dev.frazil.io.internal.catalog.PathTables;
import java.util.Map;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.jspecify.annotations.Nullable;

/** Loads Iceberg catalogs and tables whose storage calls run on an {@link IoRuntime}. */
public final class BoundCatalogs {
  private BoundCatalogs() {}

  /**
   * Loads a catalog that binds every table it loads or creates. Close the catalog, if it is {@link
   * java.io.Closeable}, before the runtime.
   *
   * @param properties Iceberg's catalog properties, with {@code type} or {@code catalog-impl}.
   *     Without {@code io-impl}, a FileIO is chosen by each location's scheme.
   * @param hadoopConf a Hadoop {@code Configuration}, or null for the default where one is needed
   */
  public static Catalog load(
      String name, Map<String, String> properties, @Nullable Object hadoopConf, IoRuntime runtime) {
    return CatalogLoader.load(name, properties, hadoopConf, runtime.router());
  }

  /**
   * Loads the Hadoop table in a folder, or a read-only table from a {@code metadata.json} file.
   * Close the table's FileIO when done.
   */
  public static Table loadTable(String location, @Nullable Object hadoopConf, IoRuntime runtime) {
    return PathTables.load(location, hadoopConf, runtime.router());
  }
}
