package dev.frazil.flink.sql.internal.catalog;

import dev.frazil.flink.internal.options.Options;
import dev.frazil.flink.internal.tables.OpenTable;
import dev.frazil.flink.internal.tables.TableAccess;
import dev.frazil.flink.internal.tables.TableAddress;
import dev.frazil.flink.sql.internal.metadata.DerivedName;
import dev.frazil.flink.sql.internal.metadata.TimeTravel;
import dev.frazil.flink.sql.internal.procedures.Procedures;
import dev.frazil.flink.sql.internal.staging.DraftSite;
import dev.frazil.flink.sql.internal.table.FrazilTableFactory;
import dev.frazil.flink.sql.internal.table.LoadedTable;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.catalog.CatalogBaseTable;
import org.apache.flink.table.catalog.CatalogDatabase;
import org.apache.flink.table.catalog.CatalogPartitionSpec;
import org.apache.flink.table.catalog.ObjectPath;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.apache.flink.table.catalog.ResolvedCatalogView;
import org.apache.flink.table.catalog.TableChange;
import org.apache.flink.table.catalog.exceptions.CatalogException;
import org.apache.flink.table.catalog.exceptions.DatabaseAlreadyExistException;
import org.apache.flink.table.catalog.exceptions.DatabaseNotEmptyException;
import org.apache.flink.table.catalog.exceptions.DatabaseNotExistException;
import org.apache.flink.table.catalog.exceptions.ProcedureNotExistException;
import org.apache.flink.table.catalog.exceptions.TableAlreadyExistException;
import org.apache.flink.table.catalog.exceptions.TableNotExistException;
import org.apache.flink.table.catalog.exceptions.TableNotPartitionedException;
import org.apache.flink.table.catalog.stats.CatalogTableStatistics;
import org.apache.flink.table.factories.Factory;
import org.apache.flink.table.procedures.Procedure;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NoSuchViewException;
import org.jspecify.annotations.Nullable;

/** An Iceberg catalog as Flink sees it. */
public final class FrazilCatalog extends RefusingCatalog {
  private final CatalogOptions options;
  private final ReadableConfig flinkConfig;
  private final FrazilTableFactory tableFactory =
      new FrazilTableFactory(
          context -> loaded(context.getObjectIdentifier().toObjectPath()),
          path ->
              new DraftSite(catalog().tables(), (TableAddress.InCatalog) catalog().loader(path)));
  private @Nullable OpenCatalog open;

  public FrazilCatalog(String name, Map<String, String> options, ReadableConfig flinkConfig) {
    this(name, new CatalogOptions(options), flinkConfig);
  }

  private FrazilCatalog(String name, CatalogOptions options, ReadableConfig flinkConfig) {
    super(name, options.defaultDatabase());
    this.options = options;
    this.flinkConfig = flinkConfig;
  }

  @Override
  public void open() {
    catalog();
  }

  /** A catalog store hands catalogs out without opening them, so any use does. */
  private synchronized OpenCatalog catalog() {
    if (open == null) {
      try {
        open = OpenCatalog.load(getName(), options, flinkConfig);
      } catch (RuntimeException e) {
        // To a CatalogException, Flink would add every option in the clear.
        throw new ValidationException(
            "Cannot open catalog %s: %s".formatted(getName(), e.getMessage()), e);
      }
    }
    return open;
  }

  @Override
  public synchronized void close() {
    OpenCatalog closing = open;
    open = null;
    try {
      if (closing != null) {
        closing.close();
      }
    } catch (IOException e) {
      throw new CatalogException("Cannot close catalog " + getName(), e);
    }
  }

  /** Returns what a statement needs of a table that exists. */
  public LoadedTable loaded(ObjectPath path) {
    return new LoadedTable(catalog().loader(path), catalog().load(path));
  }

  @Override
  public Optional<Factory> getFactory() {
    return Optional.of(tableFactory);
  }

  @Override
  public List<String> listDatabases() {
    return catalog().databases().list();
  }

  @Override
  public CatalogDatabase getDatabase(String database) throws DatabaseNotExistException {
    return catalog().databases().describe(database);
  }

  @Override
  public boolean databaseExists(String database) {
    return catalog().databases().exists(database);
  }

  @Override
  public void createDatabase(String database, CatalogDatabase definition, boolean ignoreIfExists)
      throws DatabaseAlreadyExistException {
    catalog().databases().create(database, definition, ignoreIfExists);
  }

  @Override
  public void dropDatabase(String database, boolean ignoreIfNotExists, boolean cascade)
      throws DatabaseNotExistException, DatabaseNotEmptyException {
    if (!catalog().databases().drop(database, cascade) && !ignoreIfNotExists) {
      throw new DatabaseNotExistException(getName(), database);
    }
  }

  @Override
  public void alterDatabase(String database, CatalogDatabase definition, boolean ignoreIfNotExists)
      throws DatabaseNotExistException {
    if (!ignoreIfNotExists || databaseExists(database)) {
      catalog().databases().alter(database, definition);
    }
  }

  /** Flink counts views as tables, here and in the methods that take a table's path. */
  @Override
  public List<String> listTables(String database) throws DatabaseNotExistException {
    try {
      return Stream.concat(
              catalog().tables().listTables(catalog().databases().namespace(database)).stream()
                  .map(TableIdentifier::name),
              listViews(database).stream())
          .distinct()
          .toList();
    } catch (NoSuchNamespaceException e) {
      throw new DatabaseNotExistException(getName(), database, e);
    }
  }

  @Override
  public List<String> listViews(String database) {
    return catalog().views().list(catalog().databases().namespace(database));
  }

  @Override
  public CatalogBaseTable getTable(ObjectPath path) throws TableNotExistException {
    Table table;
    try {
      table = load(path);
    } catch (TableNotExistException e) {
      return catalog().views().describe(catalog().identifier(path)).orElseThrow(() -> e);
    }
    try {
      return TableDescription.of(table, SourceReference.options(getName(), options, path));
    } catch (RuntimeException e) {
      throw failure("use", path, e);
    }
  }

  @Override
  public CatalogBaseTable getTable(ObjectPath path, long epochMillis)
      throws TableNotExistException {
    return TimeTravel.of(getName(), path, load(path), epochMillis, TableDescription::of);
  }

  @Override
  public boolean tableExists(ObjectPath path) {
    try {
      load(path);
      return true;
    } catch (TableNotExistException e) {
      return isView(path);
    }
  }

  @Override
  public void createTable(ObjectPath path, CatalogBaseTable definition, boolean ignoreIfExists)
      throws TableAlreadyExistException, DatabaseNotExistException {
    try {
      if (definition instanceof ResolvedCatalogView view) {
        catalog().views().create(catalog().identifier(path), view);
      } else {
        TableCreation.create(catalog().tables(), catalog().identifier(path), asTable(definition));
      }
    } catch (AlreadyExistsException e) {
      if (!ignoreIfExists) {
        throw new TableAlreadyExistException(getName(), path, e);
      }
    } catch (NoSuchNamespaceException e) {
      throw new DatabaseNotExistException(getName(), path.getDatabaseName(), e);
    } catch (RuntimeException e) {
      throw failure("create", path, e);
    }
  }

  @Override
  public void alterTable(ObjectPath path, CatalogBaseTable definition, boolean ignoreIfNotExists)
      throws TableNotExistException {
    if (!(definition instanceof ResolvedCatalogView view)) {
      throw unsupported("replacing a table's definition as a whole", "Pass the list of changes.");
    }
    try {
      catalog().views().replace(catalog().identifier(path), view);
    } catch (NoSuchViewException e) {
      if (!ignoreIfNotExists) {
        throw new TableNotExistException(getName(), path, e);
      }
    } catch (RuntimeException e) {
      throw failure("alter", path, e);
    }
  }

  @Override
  public void alterTable(
      ObjectPath path,
      CatalogBaseTable definition,
      List<TableChange> changes,
      boolean ignoreIfNotExists)
      throws TableNotExistException {
    if (ignoreIfNotExists && !tableExists(path)) {
      return;
    }
    Table table = load(path);
    try {
      DerivedName.refuseChange(table);
      TableAlteration.commit(table, asTable(definition), changes);
    } catch (RuntimeException e) {
      throw failure("alter", path, e);
    }
  }

  @Override
  public void renameTable(ObjectPath path, String newName, boolean ignoreIfNotExists)
      throws TableNotExistException, TableAlreadyExistException {
    ObjectPath newPath = new ObjectPath(path.getDatabaseName(), newName);
    try {
      if (isView(path)) {
        catalog().views().rename(catalog().identifier(path), catalog().identifier(newPath));
      } else {
        catalog().tables().renameTable(catalog().identifier(path), catalog().identifier(newPath));
      }
    } catch (NoSuchTableException e) {
      notStored(path, ignoreIfNotExists);
    } catch (AlreadyExistsException e) {
      throw new TableAlreadyExistException(getName(), newPath, e);
    }
  }

  @Override
  public void dropTable(ObjectPath path, boolean ignoreIfNotExists) throws TableNotExistException {
    boolean purgeFiles = true;
    if (!catalog().views().drop(catalog().identifier(path))
        && !catalog().tables().dropTable(catalog().identifier(path), purgeFiles)) {
      notStored(path, ignoreIfNotExists);
    }
  }

  @Override
  public List<CatalogPartitionSpec> listPartitions(ObjectPath path)
      throws TableNotExistException, TableNotPartitionedException {
    return listPartitions(path, new CatalogPartitionSpec(Map.of()));
  }

  @Override
  public List<CatalogPartitionSpec> listPartitions(ObjectPath path, CatalogPartitionSpec within)
      throws TableNotExistException, TableNotPartitionedException {
    if (load(path).spec().isUnpartitioned()) {
      throw new TableNotPartitionedException(getName(), path);
    }
    try (OpenTable table =
        TableAccess.of(catalog().loader(path), Options.of(Map.of(), flinkConfig), null).open()) {
      return Partitions.list(table, within);
    } catch (IOException | RuntimeException e) {
      throw failure("list the partitions of", path, e);
    }
  }

  /**
   * The source could report a closer figure, but without one from here Flink first lists all
   * partitions for every batch query.
   */
  @Override
  public CatalogTableStatistics getTableStatistics(ObjectPath path) throws TableNotExistException {
    return TableDescription.statistics(load(path));
  }

  @Override
  public List<String> listProcedures(String database) {
    return Procedures.names();
  }

  @Override
  public Procedure getProcedure(ObjectPath path) throws ProcedureNotExistException {
    return Procedures.get(getName(), path, table -> catalog().loader(table));
  }

  /** Ends a statement on a name that the catalog does not keep, but may derive from a table. */
  private void notStored(ObjectPath path, boolean ignoreIfNotExists) throws TableNotExistException {
    if (tableExists(path)) {
      DerivedName.refuseChange(load(path));
    }
    if (!ignoreIfNotExists) {
      throw new TableNotExistException(getName(), path);
    }
  }

  private boolean isView(ObjectPath path) {
    return catalog().views().exists(catalog().identifier(path));
  }

  private Table load(ObjectPath path) throws TableNotExistException {
    try {
      return catalog().load(path);
    } catch (NoSuchTableException | NoSuchNamespaceException e) {
      throw new TableNotExistException(getName(), path, e);
    }
  }

  private ResolvedCatalogTable asTable(CatalogBaseTable definition) {
    if (definition.getTableKind() != CatalogBaseTable.TableKind.TABLE) {
      throw unsupported("materialized tables", "Use a table and an INSERT.");
    }
    if (!(definition instanceof ResolvedCatalogTable table)) {
      throw unsupported("unresolved definitions", "Go through a TableEnvironment.");
    }
    return table;
  }

  private CatalogException failure(String action, ObjectPath path, Exception cause) {
    String reason = String.valueOf(cause.getMessage());
    // Iceberg names the version that a type needs, but not the way to it.
    String advice =
        reason.contains("until v3") ? ". Set the table option 'format-version'='3'." : "";
    return new CatalogException(
        "Cannot %s table %s.%s: %s%s"
            .formatted(action, getName(), path.getFullName(), reason, advice),
        cause);
  }
}
