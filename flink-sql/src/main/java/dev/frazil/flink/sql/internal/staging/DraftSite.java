package dev.frazil.flink.sql.internal.staging;

import dev.frazil.flink.internal.options.MaintenanceOptions;
import dev.frazil.flink.internal.options.Option;
import dev.frazil.flink.internal.options.OptionUse;
import dev.frazil.flink.internal.tables.TableAddress;
import dev.frazil.flink.internal.tables.TableDraft;
import dev.frazil.flink.sql.internal.catalog.StoredColumns;
import dev.frazil.flink.sql.internal.catalog.TableCreation;
import dev.frazil.flink.sql.internal.catalog.TableLayout;
import dev.frazil.flink.sql.internal.table.PlannedTable;
import dev.frazil.flink.sql.internal.table.TableOptions;
import java.util.List;
import java.util.Map;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.apache.flink.table.factories.DynamicTableFactory;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.catalog.Catalog;

/** The place in a catalog where a statement creates or replaces a table. */
public record DraftSite(Catalog catalog, TableAddress.InCatalog address) {
  /** A draft takes one commit only. */
  private static final List<Option<Boolean>> MAINTENANCE =
      List.of(
          MaintenanceOptions.REWRITE,
          MaintenanceOptions.CONVERT,
          MaintenanceOptions.EXPIRE,
          MaintenanceOptions.ORPHANS);

  boolean isTaken() {
    // A cache may still hold a table that someone else has dropped or changed.
    catalog.invalidateTable(address.identifier());
    return catalog.tableExists(address.identifier());
  }

  /** Returns the table as the statement will leave it. Nothing is stored yet. */
  PlannedTable draft(DynamicTableFactory.Context statement, boolean replaces) {
    ResolvedCatalogTable definition = statement.getCatalogTable();
    TableLayout layout = TableCreation.layout(definition);
    Catalog.TableBuilder builder = layout.builder(catalog, address.identifier());
    Map<String, String> oldProperties =
        replaces ? catalog.loadTable(address.identifier()).properties() : null;
    Transaction transaction = replaces ? builder.replaceTransaction() : builder.createTransaction();
    StoredColumns.store(transaction, definition.getResolvedSchema());
    Table table = transaction.table();
    if (table.properties().containsKey(TableOptions.COMMENT)
        && !layout.properties().containsKey(TableOptions.COMMENT)) {
      transaction.updateProperties().remove(TableOptions.COMMENT).commit();
    }
    Map<String, String> given = OptionUse.WRITE.among(table.properties());
    MAINTENANCE.forEach(task -> given.put(task.key(), "false"));
    return new PlannedTable(
        statement.getObjectIdentifier().asSummaryString(),
        new TableAddress.Draft(address, TableDraft.of(transaction, oldProperties)),
        table,
        definition.getResolvedSchema(),
        given,
        statement.getConfiguration());
  }
}
