package dev.frazil.flink.sql.internal.catalog;

import dev.frazil.flink.internal.options.IoOptions;
import dev.frazil.flink.internal.options.KnownOptions;
import dev.frazil.flink.internal.options.Option;
import dev.frazil.flink.internal.options.Options;
import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.catalog.Namespace;

/** The options of {@code CREATE CATALOG} that Frazil reads. The Iceberg catalog reads the rest. */
public final class CatalogOptions {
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

  private static final String HIVE_CONF_DIR = "hive-conf-dir";

  private final Map<String, String> given;
  private final Options options;

  CatalogOptions(Map<String, String> given) {
    this.given = Map.copyOf(given);
    this.options = Options.of(Map.of(), new Configuration()).withTableProperties(this.given);
  }

  Map<String, String> all() {
    return given;
  }

  String defaultDatabase() {
    return options.get(DEFAULT_DATABASE);
  }

  Namespace baseNamespace() {
    String levels = options.get(BASE_NAMESPACE);
    return levels.isEmpty() ? Namespace.empty() : Namespace.of(levels.split("\\.", -1));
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
    if (given.containsKey(HIVE_CONF_DIR)) {
      throw new IllegalArgumentException(
          "Option %s is not supported yet. Set uri and warehouse instead."
              .formatted(HIVE_CONF_DIR));
    }
  }
}
