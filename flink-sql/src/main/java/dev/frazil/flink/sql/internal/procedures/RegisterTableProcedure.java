package dev.frazil.flink.sql.internal.procedures;

import dev.frazil.flink.internal.tables.TableAccess;
import dev.frazil.flink.internal.tables.TableAddress;
import dev.frazil.io.IoRuntime;
import java.io.Closeable;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.flink.table.annotation.ArgumentHint;
import org.apache.flink.table.annotation.DataTypeHint;
import org.apache.flink.table.procedure.ProcedureContext;
import org.apache.flink.table.procedures.Procedure;
import org.apache.flink.types.Row;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.util.PropertyUtil;

/** {@code register_table}. */
public record RegisterTableProcedure(Call named) implements Procedure {
  @DataTypeHint(
      "ROW<current_snapshot_id BIGINT, total_records_count BIGINT, total_data_files_count BIGINT>")
  public Row[] call(
      ProcedureContext context,
      @ArgumentHint(name = "table") String table,
      @ArgumentHint(name = "metadata_file") String metadataFile) {
    return named.run(
        table,
        loader -> {
          String file = Arguments.required("metadata_file", metadataFile).strip();
          TableAddress.InCatalog address = (TableAddress.InCatalog) loader;
          Namespace database = Namespace.of(address.namespace());
          try (IoRuntime runtime =
              IoRuntime.shared(TableAccess.of(loader, Call.options(context), null).settings())) {
            Catalog catalog = address.catalog().loadCatalog(runtime);
            try (Closeable closing =
                catalog instanceof Closeable closeable ? closeable : () -> {}) {
              // Some catalogs would make the database, and so hide a slip of the pen.
              if (catalog instanceof SupportsNamespaces namespaces
                  && !namespaces.namespaceExists(database)) {
                throw new IllegalArgumentException(
                    "database %s does not exist.".formatted(database));
              }
              return List.of(
                  totals(
                      catalog.registerTable(TableIdentifier.of(database, address.name()), file)));
            }
          }
        });
  }

  private static Row totals(Table table) {
    Snapshot current = table.currentSnapshot();
    if (current == null) {
      return new Row(3);
    }
    Map<String, String> summary = Objects.requireNonNullElse(current.summary(), Map.of());
    return Row.of(
        current.snapshotId(),
        PropertyUtil.propertyAsNullableLong(summary, SnapshotSummary.TOTAL_RECORDS_PROP),
        PropertyUtil.propertyAsNullableLong(summary, SnapshotSummary.TOTAL_DATA_FILES_PROP));
  }
}
