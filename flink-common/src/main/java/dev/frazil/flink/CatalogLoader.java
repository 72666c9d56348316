package dev.frazil.flink;

import dev.frazil.flink.internal.tables.HadoopSettings;
import dev.frazil.io.BoundCatalogs;
import dev.frazil.io.IoRuntime;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.util.EnvironmentUtil;

/**
 * A serializable recipe for an Iceberg catalog. Every task opens the catalog itself, so that it
 * gets credentials of its own and can refresh them.
 */
public final class CatalogLoader implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final String CATALOG_TYPE = "catalog-type";
  private static final String HADOOP_CONF_DIR = "hadoop-conf-dir";
  private static final String HIVE_CONF_DIR = "hive-conf-dir";

  private static final List<String> NAMES_AND_ADDRESSES =
      List.of(
          CatalogProperties.CATALOG_IMPL,
          CatalogProperties.FILE_IO_IMPL,
          CatalogProperties.URI,
          CatalogProperties.WAREHOUSE_LOCATION);

  private final String name;
  private final Map<String, String> properties;
  private final HadoopSettings hadoop;

  private CatalogLoader(String name, Map<String, String> properties, HadoopSettings hadoop) {
    this.name = name;
    this.properties = properties;
    this.hadoop = hadoop;
  }

  /**
   * Describes a catalog by the options of {@code CREATE CATALOG}: {@code catalog-type} or {@code
   * catalog-impl}, and whatever that catalog and its FileIO take.
   */
  public static CatalogLoader of(String name, Map<String, String> options) {
    FlinkReleases.requireSupported();
    Map<String, String> properties = new HashMap<>(options);
    for (String key : NAMES_AND_ADDRESSES) {
      properties.computeIfPresent(key, (ignored, value) -> value.strip());
    }
    // Flink's own "type" names the connector, while Iceberg's names the kind of catalog.
    properties.remove(CatalogUtil.ICEBERG_CATALOG_TYPE, "iceberg");
    String type = properties.remove(CATALOG_TYPE);
    if (type != null) {
      if (properties.containsKey(CatalogProperties.CATALOG_IMPL)) {
        throw new IllegalArgumentException(
            "Catalog %s sets both %s and %s. Keep one of them."
                .formatted(name, CATALOG_TYPE, CatalogProperties.CATALOG_IMPL));
      }
      properties.put(CatalogUtil.ICEBERG_CATALOG_TYPE, type.strip().toLowerCase(Locale.ROOT));
    }
    properties.computeIfPresent(HADOOP_CONF_DIR, (ignored, folder) -> folder.strip());
    properties.computeIfPresent(HIVE_CONF_DIR, (ignored, folder) -> folder.strip());
    HadoopSettings hadoop = HadoopSettings.ofCluster(properties.get(HADOOP_CONF_DIR));
    if (mayBeHive(properties)) {
      hadoop = hadoop.withHiveSite(properties.get(HIVE_CONF_DIR));
    } else if (properties.containsKey(HIVE_CONF_DIR)) {
      throw new IllegalArgumentException(
          "Catalog %s is no Hive catalog, so %s would have no effect. Remove it."
              .formatted(name, HIVE_CONF_DIR));
    }
    return new CatalogLoader(name, Map.copyOf(properties), hadoop);
  }

  /** Hive is the default type, and a catalog of the user's own may extend Iceberg's. */
  private static boolean mayBeHive(Map<String, String> properties) {
    String impl = properties.get(CatalogProperties.CATALOG_IMPL);
    if (impl == null) {
      String hive = CatalogUtil.ICEBERG_CATALOG_TYPE_HIVE;
      return properties.getOrDefault(CatalogUtil.ICEBERG_CATALOG_TYPE, hive).equalsIgnoreCase(hive);
    }
    return impl.equals(CatalogUtil.ICEBERG_CATALOG_HIVE)
        || (properties.containsKey(HIVE_CONF_DIR) && !impl.startsWith("org.apache.iceberg."));
  }

  /** Lays Hadoop settings over the cluster's. A Hadoop {@code Configuration} can be passed. */
  public CatalogLoader withHadoopConf(Iterable<Map.Entry<String, String>> settings) {
    return new CatalogLoader(name, properties, hadoop.with(settings));
  }

  public String name() {
    return name;
  }

  /** Returns the properties that the Iceberg catalog gets. They may hold secrets. */
  public Map<String, String> properties() {
    return properties;
  }

  /**
   * Opens the catalog, whose tables then do their IO on the runtime. The caller closes it, if it is
   * closeable. A value {@code env:NAME} is taken from this process's environment.
   */
  public Catalog loadCatalog(IoRuntime runtime) {
    return BoundCatalogs.load(
        name, EnvironmentUtil.resolveAll(properties), hadoop.configuration(), runtime);
  }

  @Override
  public String toString() {
    return name;
  }
}
