package dev.frazil.flink.sink.simulation;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.BaseMetastoreCatalog;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;

/** Lets the sink's own loading code find a {@link SimulatedTable} by name. */
public final class SimulatedCatalog extends BaseMetastoreCatalog {
  static final Map<String, SimulatedTable> TABLES = new ConcurrentHashMap<>();

  @Override
  protected TableOperations newTableOps(TableIdentifier identifier) {
    return TABLES.get(identifier.name()).connect();
  }

  @Override
  protected String defaultWarehouseLocation(TableIdentifier identifier) {
    throw new UnsupportedOperationException();
  }

  @Override
  public List<TableIdentifier> listTables(Namespace namespace) {
    throw new UnsupportedOperationException();
  }

  @Override
  public boolean dropTable(TableIdentifier identifier, boolean purge) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void renameTable(TableIdentifier from, TableIdentifier to) {
    throw new UnsupportedOperationException();
  }
}
