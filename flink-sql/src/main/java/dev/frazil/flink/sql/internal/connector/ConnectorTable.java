package dev.frazil.flink.sql.internal.connector;

import static dev.frazil.flink.sql.internal.table.ConnectorOptions.CATALOG_DATABASE;
import static dev.frazil.flink.sql.internal.table.ConnectorOptions.CATALOG_NAME;
import static dev.frazil.flink.sql.internal.table.ConnectorOptions.CATALOG_TABLE;
import static dev.frazil.flink.sql.internal.table.ConnectorOptions.SOURCE;

import dev.frazil.flink.internal.options.KnownOptions;
import dev.frazil.flink.internal.options.Option;
import dev.frazil.flink.internal.options.ReadOptions;
import dev.frazil.flink.internal.options.WriteOptions;
import dev.frazil.flink.sql.internal.catalog.CatalogOptions;
import dev.frazil.flink.sql.internal.catalog.FrazilCatalog;
import dev.frazil.flink.sql.internal.catalog.SourceReference;
import dev.frazil.flink.sql.internal.catalog.StoredColumns;
import dev.frazil.flink.sql.internal.metadata.DerivedName;
import dev.frazil.flink.sql.internal.table.ConnectorOptions;
import dev.frazil.flink.sql.internal.table.DefinitionOptions;
import dev.frazil.flink.sql.internal.table.LoadedTable;
import dev.frazil.flink.sql.internal.table.Secrets;
import dev.frazil.flink.sql.internal.table.TableOptions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.table.catalog.CatalogDatabaseImpl;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.catalog.ObjectPath;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.catalog.exceptions.CatalogException;
import org.apache.flink.table.catalog.exceptions.DatabaseAlreadyExistException;
import org.apache.flink.table.catalog.exceptions.DatabaseNotExistException;
import org.apache.flink.table.catalog.exceptions.TableAlreadyExistException;
import org.apache.flink.table.factories.DynamicTableFactory;
import org.apache.iceberg.CatalogProperties;
import org.jspecify.annotations.Nullable;

/** Sorts the one option map of a connector table into the catalog's, the table's and the job's. */
final class ConnectorTable {
  private final DynamicTableFactory.Context context;
  private final Map<String, String> options;
  private final @Nullable String reference;
  private final Map<String, String> names = new HashMap<>();

  ConnectorTable(DynamicTableFactory.Context context) {
    this.context = context;
    this.options = context.getCatalogTable().getOptions();
    this.reference = options.get(SOURCE.key());
    if (reference != null) {
      names.putAll(SourceReference.names(reference));
    } else if (context.getObjectIdentifier().toList().size() > 1) {
      names.put(CATALOG_DATABASE.key(), context.getObjectIdentifier().getDatabaseName());
      names.put(CATALOG_TABLE.key(), context.getObjectIdentifier().getObjectName());
    }
  }

  /** Returns the Iceberg table, made if it is missing. Its catalog is closed again. */
  LoadedTable load() {
    check();
    ObjectPath path = new ObjectPath(name(CATALOG_DATABASE), name(CATALOG_TABLE));
    FrazilCatalog catalog =
        new FrazilCatalog(name(CATALOG_NAME), catalogOptions(), context.getConfiguration());
    try {
      // A copy of a table's definition must not bring back that table once it is dropped.
      boolean isAlias = reference != null && !options.containsKey(CATALOG_TABLE.key());
      if (!isAlias && DerivedName.of(path).isEmpty() && !catalog.tableExists(path)) {
        catalog.createDatabase(
            path.getDatabaseName(), new CatalogDatabaseImpl(Map.of(), null), true);
        catalog.createTable(path, definition(), true);
      }
      LoadedTable loaded = catalog.loaded(path);
      // A REST catalog may hand out the snapshots only when they are asked for.
      loaded.table().snapshots().forEach(snapshot -> {});
      return loaded;
    } catch (DatabaseAlreadyExistException
        | DatabaseNotExistException
        | TableAlreadyExistException e) {
      throw new CatalogException(e.getMessage(), e);
    } finally {
      catalog.close();
    }
  }

  /**
   * Returns the options of a read or write. A table property among them acts as its option even on
   * a table that exists, unless Flink's configuration sets that.
   */
  static Map<String, String> jobOptions(DynamicTableFactory.Context context) {
    Map<String, String> options = new HashMap<>(context.getCatalogTable().getOptions());
    Map<String, String> config = context.getConfiguration().toMap();
    for (Class<?> holder : List.of(ReadOptions.class, WriteOptions.class)) {
      for (Option<?> option : KnownOptions.declaredIn(holder)) {
        String value = option.tableProperty() == null ? null : options.get(option.tableProperty());
        if (value != null && !config.containsKey(option.configKey())) {
          options.putIfAbsent(option.key(), value);
        }
      }
    }
    return options;
  }

  private void check() {
    ConnectorOptions.refuseDynamicSink(options);
    KnownOptions.refuseNearMisses(
        options.keySet(),
        List.of(ConnectorOptions.class, DefinitionOptions.class, CatalogOptions.class));
    StoredColumns.checkMetadata(context.getCatalogTable().getResolvedSchema());
  }

  private String name(Option<String> option) {
    String name = options.getOrDefault(option.key(), names.getOrDefault(option.key(), ""));
    if (name.isBlank()) {
      throw new IllegalArgumentException("Option %s is missing.".formatted(option.key()));
    }
    return name.strip();
  }

  /** Any key may be a custom catalog's, so it gets all but those that are known not to be. */
  private Map<String, String> catalogOptions() {
    Map<String, String> given = new HashMap<>(options);
    given
        .keySet()
        .removeIf(
            key ->
                KnownOptions.isKnown(key)
                    || ConnectorOptions.isDeclared(key)
                    || TableOptions.isOfDefinition(key));
    if (reference == null
        || given.containsKey("catalog-type")
        || given.containsKey(CatalogProperties.CATALOG_IMPL)) {
      return given;
    }
    Optional<Map<String, String>> inherited = SourceReference.catalogOptions(reference);
    List<String> own = given.keySet().stream().filter(this::isOfCatalog).sorted().toList();
    if (inherited.isPresent() && !own.isEmpty()) {
      throw new IllegalArgumentException(
          "The options %s are a part of a catalog's. Give all of them, with catalog-type, or none to use those of catalog %s."
              .formatted(own, name(CATALOG_NAME)));
    }
    if (inherited.isEmpty() && own.isEmpty()) {
      throw new IllegalArgumentException(
          "The options of catalog %s are not kept in a stored definition or a compiled plan. Give them among the table's, with catalog-type. Compile a plan with 'table.plan.compile.catalog-objects'='IDENTIFIER'."
              .formatted(name(CATALOG_NAME)));
    }
    return inherited.orElse(given);
  }

  private boolean isOfCatalog(String key) {
    return ConnectorOptions.isOfCatalog(key)
        || Secrets.isSecret(key, options.getOrDefault(key, ""));
  }

  /** The options of reads and writes are left out too, since each may be one statement's hint. */
  private ResolvedCatalogTable definition() {
    Map<String, String> properties = new HashMap<>(options);
    properties
        .keySet()
        .removeIf(
            key ->
                KnownOptions.isKnown(key)
                    || ConnectorOptions.isDeclared(key)
                    || isOfCatalog(key)
                    || Secrets.mayBeSecret(key));
    ResolvedSchema declared = context.getCatalogTable().getResolvedSchema();
    ResolvedSchema physical =
        new ResolvedSchema(
            declared.getColumns().stream().filter(Column::isPhysical).toList(),
            List.of(),
            declared.getPrimaryKey().orElse(null),
            List.of());
    return new ResolvedCatalogTable(
        context.getCatalogTable().getOrigin().copy(properties), physical);
  }
}
