package dev.frazil.flink.sql.internal.catalog;

import dev.frazil.flink.internal.options.IoOptions;
import dev.frazil.flink.internal.options.KnownOptions;
import dev.frazil.flink.internal.options.Option;
import dev.frazil.flink.internal.options.Options;
import dev.frazil.flink.sql.internal.table.Secrets;
import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.catalog.Namespace;

/** The options of {@code CREATE CATALOG} that Frazil reads. The Iceberg catalog reads the rest. */
public final class CatalogOptions {
  public static final Option<String> CATALOG_TYPE =
      Option.everywhere(
          ConfigOptions.key("catalog-type")
              .stringType()
              .defaultValue("hive")
              .withDescription("hive, hadoop, rest, jdbc, glue or nessie, in any letter case."));

  public static final Option<String> CATALOG_IMPL =
      text(
          CatalogProperties.CATALOG_IMPL,
          "Class name of an Iceberg Catalog, instead of catalog-type.");

  public static final Option<String> URI =
      text(CatalogProperties.URI, "The address of the catalog's service or database.");

  public static final Option<String> WAREHOUSE =
      text(
          CatalogProperties.WAREHOUSE_LOCATION,
          "The root folder of new tables, or for REST the warehouse's name.");

  public static final Option<String> HIVE_CONF_DIR =
      text("hive-conf-dir", "Hive: the folder with hive-site.xml. By default the class path.");

  public static final Option<String> HADOOP_CONF_DIR =
      text(
          "hadoop-conf-dir",
          "The folder with core-site.xml and hdfs-site.xml. By default the cluster's.");

  public static final Option<Integer> CLIENTS =
      Option.everywhere(
          ConfigOptions.key(CatalogProperties.CLIENT_POOL_SIZE)
              .intType()
              .defaultValue(CatalogProperties.CLIENT_POOL_SIZE_DEFAULT)
              .withDescription("Hive and JDBC: most connections in a pool."));

  public static final Option<String> DEFAULT_DATABASE =
      Option.everywhere(
          ConfigOptions.key("default-database")
              .stringType()
              .defaultValue("default")
              .withDescription("The current database after USE CATALOG. It is not created."));

  public static final Option<String> BASE_NAMESPACE =
      Option.everywhere(
          ConfigOptions.key("base-namespace")
              .stringType()
              .defaultValue("")
              .withDescription(
                  "The namespace that holds the databases, with dots between levels."));

  public static final Option<Boolean> CACHE_ENABLED =
      Option.everywhere(
          ConfigOptions.key(CatalogProperties.CACHE_ENABLED)
              .booleanType()
              .defaultValue(true)
              .withDescription(
                  "Keep loaded tables. Each statement still sees their latest state."));

  public static final Option<Long> CACHE_EXPIRATION_MILLIS =
      Option.everywhere(
          ConfigOptions.key(CatalogProperties.CACHE_EXPIRATION_INTERVAL_MS)
              .longType()
              .defaultValue(-1L)
              .withDescription("How long an unused table is kept; negative for no limit."));

  /** Iceberg stores what follows these in each new table. */
  private static final List<String> PROPERTY_PREFIXES =
      List.of(CatalogProperties.TABLE_DEFAULT_PREFIX, CatalogProperties.TABLE_OVERRIDE_PREFIX);

  private final Map<String, String> given;
  private final Options options;

  CatalogOptions(Map<String, String> given) {
    this.given = Map.copyOf(given);
    this.options = Options.of(Map.of(), new Configuration()).withTableProperties(this.given);
  }

  private static Option<String> text(String key, String meaning) {
    return Option.everywhere(
        ConfigOptions.key(key).stringType().noDefaultValue().withDescription(meaning));
  }

  Map<String, String> all() {
    return given;
  }

  String defaultDatabase() {
    return options.get(DEFAULT_DATABASE);
  }

  Namespace baseNamespace() {
    String levels = options.get(BASE_NAMESPACE);
    return levels.isEmpty() ? Namespace.empty() : Namespace.of(levels.split("\\s*\\.\\s*", -1));
  }

  boolean cacheEnabled() {
    return options.get(CACHE_ENABLED);
  }

  long cacheExpirationMillis() {
    long millis = options.get(CACHE_EXPIRATION_MILLIS);
    if (millis == 0) {
      throw new IllegalArgumentException(
          "Option %s cannot be 0. To turn the cache off, set '%s'='false'."
              .formatted(CACHE_EXPIRATION_MILLIS.key(), CACHE_ENABLED.key()));
    }
    return millis;
  }

  /** Refuses the options that would have no effect. */
  void validate() {
    KnownOptions.refuseNearMisses(given.keySet(), List.of(CatalogOptions.class));
    List<String> ioKeys =
        KnownOptions.declaredIn(IoOptions.class).stream().map(Option::key).toList();
    for (String key : given.keySet()) {
      if (KnownOptions.isKnown(key) && !ioKeys.contains(key)) {
        throw new IllegalArgumentException(
            "Option %s does not apply to a catalog. Give it as a hint or a table property."
                .formatted(key));
      }
    }
    given.forEach(
        (key, value) -> {
          for (String prefix : PROPERTY_PREFIXES) {
            if (key.startsWith(prefix)) {
              Secrets.refuse(key.substring(prefix.length()), value);
            }
          }
        });
    options.bounded(CLIENTS, 1, Integer.MAX_VALUE);
  }
}
