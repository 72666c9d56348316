package dev.frazil.flink.sql.internal.table;

import static org.apache.flink.configuration.ConfigOptions.key;

import dev.frazil.flink.internal.options.KnownOptions;
import dev.frazil.flink.internal.options.Option;
import java.util.Map;
import java.util.regex.Pattern;

/** The options that say which Iceberg table a table in another catalog stands for. */
public final class ConnectorOptions {
  public static final Option<String> CONNECTOR =
      text("connector", "Always iceberg. A table that is created in an Iceberg catalog has none.");

  public static final Option<String> CATALOG_NAME =
      text("catalog-name", "Required: the Iceberg catalog's name. Its options stand beside this.");

  public static final Option<String> CATALOG_DATABASE =
      text("catalog-database", "The Iceberg database. By default, that of the Flink table.");

  public static final Option<String> CATALOG_TABLE =
      text("catalog-table", "The Iceberg table. By default, the Flink table's name.");

  public static final Option<String> SOURCE =
      text("src-catalog", "Reserved: an Iceberg catalog gives it to its tables, for LIKE.");

  public static final Option<Boolean> DYNAMIC_SINK =
      Option.of(
          key("use-dynamic-iceberg-sink")
              .booleanType()
              .defaultValue(false)
              .withDescription("True is refused: a sink writes one table."));

  private static final Pattern CATALOG_KEY =
      Pattern.compile(
          "type|uri|warehouse|prefix|clients|ref|scope|audience|resource|property-version"
              + "|default-database|base-namespace|(catalog|io|lock|cache|token|metrics|oauth2?)-.*"
              + "|(hive|hadoop)-conf-dir|snapshot-loading-mode|rest-.*|external-table-paths"
              + "|(authentication|cache|client|header|hadoop|hive|http-client|io|jdbc|lock|table-default"
              + "|table-override|view-default|view-override|s3|gcs|gcp|adls|oss|ecs|fs|rest|nessie"
              + "|glue|dynamodb|kms)\\..*");

  private static final Pattern DYNAMIC_SINK_KEY =
      Pattern.compile("dynamic-record-generator-impl|table\\.props\\..*|dynamic-sink\\..*");

  private ConnectorOptions() {}

  /** Refuses the options that would route rows to many tables. */
  public static void refuseDynamicSink(Map<String, String> options) {
    options.forEach(
        (key, value) -> {
          if (DYNAMIC_SINK_KEY.matcher(key).matches()
              || (key.equals(DYNAMIC_SINK.key()) && !value.strip().equalsIgnoreCase("false"))) {
            throw new IllegalArgumentException(
                "Option %s belongs to the dynamic sink, which Frazil does not have. Write each table with an INSERT of one statement set."
                    .formatted(key));
          }
        });
  }

  /** Returns whether a key is one of those declared here. */
  public static boolean isDeclared(String key) {
    return KnownOptions.declaredIn(ConnectorOptions.class).stream()
        .anyMatch(option -> option.key().equals(key));
  }

  /** Returns whether a key is known to be meant for the catalog or its storage, not the table. */
  public static boolean isOfCatalog(String key) {
    return CATALOG_KEY.matcher(key).matches() && !isDeclared(key);
  }

  private static Option<String> text(String key, String meaning) {
    return Option.of(key(key).stringType().noDefaultValue().withDescription(meaning));
  }
}
