package dev.frazil.flink.sql.internal.table;

import dev.frazil.flink.internal.options.IcebergProperties;
import dev.frazil.flink.internal.options.KnownOptions;
import dev.frazil.flink.internal.options.Option;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.TableUtil;

/** What passes between a table's Iceberg properties and its option map in Flink. */
public final class TableOptions {
  public static final String COMMENT = "comment";

  private static final List<String> CONNECTOR_KEYS =
      List.of(ConnectorOptions.CONNECTOR.key(), ConnectorOptions.SOURCE.key());
  private static final Set<String> DEFINITION_KEYS =
      KnownOptions.declaredIn(DefinitionOptions.class).stream()
          .map(Option::key)
          .collect(Collectors.toSet());
  private static final Pattern SECRET =
      Pattern.compile(
          "credential|token|password|header\\..*"
              + "|(jdbc|s3|gcs|adls|oss|ecs|fs|client|rest|nessie|glue)\\..*"
              + "(password|secret|token|key|credential|connection-string).*",
          Pattern.CASE_INSENSITIVE);

  private static final Pattern SECRET_WORD =
      Pattern.compile(
          "(?!write\\.|read\\.).*(passw|pwd|secret|token|credential|authorization|auth\\b"
              + "|(api|access|account|private|service).?key).*",
          Pattern.CASE_INSENSITIVE);

  private static final Pattern PASSWORD_IN_ADDRESS =
      Pattern.compile("://[^/@:]*:[^/@]*@|[?&;](password|pwd)=", Pattern.CASE_INSENSITIVE);

  private TableOptions() {}

  /** Returns the options that {@code SHOW CREATE TABLE} prints and {@code LIKE} copies. */
  public static Map<String, String> shownBy(Table table) {
    Map<String, String> options = new HashMap<>(table.properties());
    // Other connectors store a catalog's whole option map, secrets included.
    boolean holdsCatalog = options.containsKey(ConnectorOptions.CATALOG_NAME.key());
    options
        .keySet()
        .removeIf(
            key ->
                key.equals(COMMENT)
                    || ConnectorOptions.isDeclared(key)
                    || (holdsCatalog && ConnectorOptions.isOfCatalog(key))
                    || DEFINITION_KEYS.contains(key)
                    || isSecret(key)
                    || isBookkeeping(key));
    options.values().removeIf(value -> PASSWORD_IN_ADDRESS.matcher(value).find());
    if (table instanceof HasTableOperations) {
      options.put(TableProperties.FORMAT_VERSION, String.valueOf(TableUtil.formatVersion(table)));
    }
    return options;
  }

  /** Checks the options of {@code CREATE TABLE}, and returns them in their plain form. */
  public static Map<String, String> toCreate(Map<String, String> options) {
    Map<String, String> own = new HashMap<>(options);
    // LIKE and SHOW CREATE TABLE bring these along from a table of an Iceberg catalog.
    if (own.remove(ConnectorOptions.SOURCE.key()) != null) {
      own.remove(ConnectorOptions.CONNECTOR.key(), FrazilTableFactory.IDENTIFIER);
    }
    checkStorable(own.keySet());
    return IcebergProperties.clean(own);
  }

  /** Refuses the keys that {@code CREATE TABLE} and {@code ALTER TABLE} must not store. */
  public static void checkStorable(Collection<String> keys) {
    for (String key : keys) {
      if (CONNECTOR_KEYS.contains(key)) {
        throw new IllegalArgumentException(
            "Every table in an Iceberg catalog is an Iceberg table. Leave out '%s', or use CREATE TEMPORARY TABLE for a connector table."
                .formatted(key));
      }
    }
    for (String key : keys) {
      if (isSecret(key)) {
        throw new IllegalArgumentException(
            "Option %s is a secret, and anyone who can read a table can read its properties. Set it on the catalog."
                .formatted(key));
      }
    }
    KnownOptions.refuseNearMisses(keys, List.of(DefinitionOptions.class));
  }

  /** Refuses the keys that {@code ALTER TABLE ... RESET} must not remove. */
  public static void checkRemovable(Collection<String> keys) {
    for (String key : keys) {
      if (isBookkeeping(key)
          || key.equals(DefinitionOptions.LOCATION.key())
          || key.equals(TableProperties.FORMAT_VERSION)) {
        throw new IllegalArgumentException("Option %s cannot be reset.".formatted(key));
      }
    }
  }

  public static boolean isOfDefinition(String key) {
    return DEFINITION_KEYS.contains(key);
  }

  public static boolean isSecret(String key, String value) {
    return isSecret(key) || PASSWORD_IN_ADDRESS.matcher(value).find();
  }

  /** For an option map that a catalog of any kind shares with a table. */
  public static boolean mayBeSecret(String key) {
    return SECRET_WORD.matcher(key).matches();
  }

  private static boolean isSecret(String key) {
    return SECRET.matcher(key).matches();
  }

  /** Such as the sink's record of its commits, which holds for one table only. */
  private static boolean isBookkeeping(String key) {
    return key.startsWith("frazil.") && !KnownOptions.isKnown(key);
  }
}
