package dev.frazil.testing.catalog;

import dev.frazil.testing.storage.ProbedFileIO;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.jdbc.JdbcCatalog;

/** Iceberg's JDBC catalog on a SQLite file, with its warehouse in the same folder. */
public final class SqliteCatalogs {
  private SqliteCatalogs() {}

  /** Returns a new, changeable map of the catalog's properties. It names no FileIO. */
  public static Map<String, String> properties(Path folder) {
    Map<String, String> properties = new HashMap<>();
    properties.put(CatalogProperties.CATALOG_IMPL, JdbcCatalog.class.getName());
    properties.put(
        CatalogProperties.URI,
        "jdbc:sqlite:" + folder.resolve("catalog.db") + "?busy_timeout=30000&synchronous=off");
    properties.put(CatalogProperties.WAREHOUSE_LOCATION, "file://" + folder.resolve("warehouse"));
    return properties;
  }

  /**
   * Opens the catalog with Iceberg's code alone, on a FileIO that no probe sees. A JDBC catalog
   * shows only the tables made under the same name.
   */
  public static JdbcCatalog open(String name, Path folder) {
    return open(name, folder, Map.of());
  }

  public static JdbcCatalog open(String name, Path folder, Map<String, String> overrides) {
    Map<String, String> properties = properties(folder);
    properties.put(CatalogProperties.FILE_IO_IMPL, ProbedFileIO.class.getName());
    properties.putAll(overrides);
    JdbcCatalog catalog = new JdbcCatalog();
    catalog.initialize(name, properties);
    return catalog;
  }
}
