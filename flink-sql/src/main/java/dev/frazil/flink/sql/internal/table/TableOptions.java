package dev.frazil.flink.sql.internal.table;

import dev.frazil.flink.internal.options.IcebergProperties;
import dev.frazil.flink.internal.options.KnownOptions;
import dev.frazil.flink.internal.options.Option;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.TableUtil;
import org.jspecify.annotations.Nullable;

/** What passes between a table's Iceberg properties and its option map in Flink. */
public final class TableOptions {
  public static final String COMMENT = "comment";

  private static final List<String> CONNECTOR_KEYS =
      List.of(ConnectorOptions.CONNECTOR.key(), ConnectorOptions.SOURCE.key());
  private static final Set<String> DEFINITION_KEYS =
      KnownOptions.declaredIn(DefinitionOptions.class).stream()
          .map(Option::key)
          .collect(Collectors.toSet());

  private TableOptions() {}

  /**
   * Returns the options that {@code SHOW CREATE TABLE} prints and {@code LIKE} copies. The comment
   * is among them, since {@code LIKE} leaves the clause behind.
   */
  public static Map<String, String> shownBy(Table table) {
    Map<String, String> options = new HashMap<>(table.properties());
    // Other connectors store a catalog's whole option map, secrets included.
    boolean holdsCatalog = options.containsKey(ConnectorOptions.CATALOG_NAME.key());
    options
        .keySet()
        .removeIf(
            key ->
                ConnectorOptions.isDeclared(key)
                    || (holdsCatalog
                        && (ConnectorOptions.isOfCatalog(key) || Secrets.mayBeSecret(key)))
                    || DEFINITION_KEYS.contains(key)
                    || isBookkeeping(key));
    options.entrySet().removeIf(option -> Secrets.isSecret(option.getKey(), option.getValue()));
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
    for (Option<String> command :
        List.of(DefinitionOptions.CURRENT_SNAPSHOT_ID, DefinitionOptions.CHERRY_PICK_SNAPSHOT_ID)) {
      if (own.containsKey(command.key())) {
        throw new IllegalArgumentException(
            "Option %s is for ALTER TABLE, since a new table has no snapshots."
                .formatted(command.key()));
      }
    }
    checkStorable(own);
    return IcebergProperties.clean(own);
  }

  /** Refuses the options that {@code CREATE TABLE} and {@code ALTER TABLE} must not store. */
  public static void checkStorable(Map<String, String> options) {
    for (String key : options.keySet()) {
      if (CONNECTOR_KEYS.contains(key)) {
        throw new IllegalArgumentException(
            "Every table in an Iceberg catalog is an Iceberg table. Leave out '%s', or use CREATE TEMPORARY TABLE for a connector table."
                .formatted(key));
      }
    }
    ConnectorOptions.refuseDynamicSink(options);
    options.forEach(Secrets::refuse);
    KnownOptions.refuseNearMisses(options.keySet(), List.of(DefinitionOptions.class));
    KnownOptions.checkValues(options);
  }

  /**
   * Removes the location from a statement's options. A relative path is resolved here, since each
   * process has a working folder of its own.
   */
  public static @Nullable String takeLocation(Map<String, String> options) {
    String typed = options.remove(DefinitionOptions.LOCATION.key());
    if (typed == null) {
      return null;
    }
    String location = typed.strip();
    if (location.isEmpty()) {
      throw new IllegalArgumentException(
          "Option location cannot be '%s': expected a URI or a path.".formatted(typed));
    }
    return location.matches("(/|[A-Za-z][A-Za-z0-9+.-]*:).*")
        ? location
        : Path.of(location).toAbsolutePath().normalize().toString();
  }

  /** Refuses the keys that {@code ALTER TABLE ... RESET} must not remove. */
  public static void checkRemovable(Collection<String> keys, Table table) {
    for (String key : keys) {
      if (isBookkeeping(key)
          || key.equals(DefinitionOptions.LOCATION.key())
          || key.equals(TableProperties.FORMAT_VERSION)) {
        throw new IllegalArgumentException("Option %s cannot be reset.".formatted(key));
      }
    }
    // A typo that another connector has stored can be removed.
    KnownOptions.refuseNearMisses(
        keys.stream().filter(key -> !table.properties().containsKey(key)).toList(),
        List.of(DefinitionOptions.class));
  }

  public static boolean isOfDefinition(String key) {
    return DEFINITION_KEYS.contains(key);
  }

  /** Such as the sink's record of its commits, which holds for one table only. */
  private static boolean isBookkeeping(String key) {
    return key.startsWith("frazil.") && !KnownOptions.isKnown(key);
  }
}
