package dev.frazil.flink.sql.internal.change;

import dev.frazil.flink.internal.options.WriteOptions;
import dev.frazil.flink.internal.tables.TableAccess;
import dev.frazil.flink.sink.internal.change.ChangeRules;
import dev.frazil.flink.sink.internal.change.WholeFileDelete;
import dev.frazil.flink.sql.internal.sink.FrazilTableSink;
import dev.frazil.flink.sql.internal.sink.SinkNames;
import dev.frazil.flink.sql.internal.table.PlannedTable;
import java.util.List;
import java.util.Optional;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.api.config.TableConfigOptions;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.catalog.StagedTable;
import org.apache.flink.table.connector.RowLevelModificationScanContext;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.sink.abilities.SupportsRowLevelDelete;
import org.apache.flink.table.connector.sink.abilities.SupportsRowLevelUpdate;
import org.apache.flink.table.connector.sink.abilities.SupportsStaging;
import org.apache.flink.table.connector.sink.abilities.SupportsTruncate;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.jspecify.annotations.Nullable;

/** Adds {@code DELETE}, {@code UPDATE} and {@code TRUNCATE} to a table's sink. */
public class ChangingTableSink extends FrazilTableSink
    implements SupportsTruncate, SupportsRowLevelDelete, SupportsRowLevelUpdate, SupportsStaging {
  private final PlannedTable target;
  private final SinkNames names;
  private @Nullable RowChange rowChange;

  ChangingTableSink(PlannedTable target, SinkNames names) {
    super(target, names);
    this.target = target;
    this.names = names;
  }

  /**
   * Flink crashes on a field of a ROW in a condition that it prepares for pushdown. So a DELETE on
   * a table with such a column always runs a job, whose commit drops the emptied files all the
   * same.
   */
  public static ChangingTableSink of(PlannedTable target, SinkNames names) {
    return target.declared().getColumnDataTypes().stream()
            .anyMatch(type -> LogicalTypeChecks.isCompositeType(type.getLogicalType()))
        ? new ChangingTableSink(target, names)
        : new FileDroppingSink(target, names);
  }

  @Override
  public void executeTruncation() {
    String branch = target.options().get(WriteOptions.BRANCH);
    StatementScans.checkIsBranch(target, branch);
    wholeFiles(target, branch).removeAll();
  }

  static WholeFileDelete wholeFiles(PlannedTable table, String branch) {
    return new WholeFileDelete(
        TableAccess.of(table.loader(), table.options(), null).pinnedTo(table.table()), branch);
  }

  @Override
  public RowLevelDeleteInfo applyRowLevelDelete(@Nullable RowLevelModificationScanContext context) {
    List<Column> columns = change(ChangeRules.Statement.DELETE, List.of()).requiredColumns();
    return new RowLevelDeleteInfo() {
      @Override
      public Optional<List<Column>> requiredColumns() {
        return Optional.of(columns);
      }
    };
  }

  @Override
  public RowLevelUpdateInfo applyRowLevelUpdate(
      List<Column> assigned, @Nullable RowLevelModificationScanContext context) {
    List<Column> columns = change(ChangeRules.Statement.UPDATE, assigned).requiredColumns();
    return new RowLevelUpdateInfo() {
      @Override
      public Optional<List<Column>> requiredColumns() {
        return Optional.of(columns);
      }
    };
  }

  private RowChange change(ChangeRules.Statement statement, List<Column> assigned) {
    StatementScans scans =
        StatementScans.latestOf(target)
            .orElseThrow(
                () ->
                    new ValidationException(
                        "Cannot tell which rows of table %s this %s reads. Run it as a SQL statement of its own."
                            .formatted(target.name(), statement)));
    scans.pin();
    rowChange = new RowChange(statement, target, assigned, scans);
    return rowChange;
  }

  /** Only a connector table gets here. Without this, Flink would ignore the setting. */
  @Override
  public StagedTable applyStaging(StagingContext context) {
    throw new ValidationException(
        "Table %s only points to an Iceberg table, so it cannot be created or replaced atomically. Use a catalog of type 'iceberg', or set %s to false."
            .formatted(target.name(), TableConfigOptions.TABLE_RTAS_CTAS_ATOMICITY_ENABLED.key()));
  }

  @Override
  public SinkRuntimeProvider getSinkRuntimeProvider(Context context) {
    return rowChange == null ? super.getSinkRuntimeProvider(context) : rowChange;
  }

  @Override
  public DynamicTableSink copy() {
    if (rowChange == null) {
      return super.copy();
    }
    ChangingTableSink copy = new ChangingTableSink(target, names);
    copy.rowChange = rowChange;
    return copy;
  }
}
