package dev.frazil.flink.sql.internal.change;

import dev.frazil.flink.internal.options.WriteOptions;
import dev.frazil.flink.internal.tables.TableAccess;
import dev.frazil.flink.sink.internal.change.ChangeRules;
import dev.frazil.flink.sink.internal.change.WholeFileDelete;
import dev.frazil.flink.sql.internal.sink.FrazilTableSink;
import dev.frazil.flink.sql.internal.sink.SinkNames;
import dev.frazil.flink.sql.internal.table.PlannedTable;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.connector.RowLevelModificationScanContext;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.sink.abilities.SupportsDeletePushDown;
import org.apache.flink.table.connector.sink.abilities.SupportsRowLevelDelete;
import org.apache.flink.table.connector.sink.abilities.SupportsRowLevelUpdate;
import org.apache.flink.table.connector.sink.abilities.SupportsTruncate;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.iceberg.Snapshot;
import org.jspecify.annotations.Nullable;

/** Adds {@code DELETE}, {@code UPDATE} and {@code TRUNCATE} to a table's sink. */
public final class ChangingTableSink extends FrazilTableSink
    implements SupportsTruncate,
        SupportsDeletePushDown,
        SupportsRowLevelDelete,
        SupportsRowLevelUpdate {
  private final PlannedTable target;
  private final SinkNames names;
  private @Nullable Runnable wholeFileDelete;
  private @Nullable RowChange rowChange;

  public ChangingTableSink(PlannedTable target, SinkNames names) {
    super(target, names);
    this.target = target;
    this.names = names;
  }

  @Override
  public void executeTruncation() {
    String branch = target.options().get(WriteOptions.BRANCH);
    StatementScans.checkIsBranch(target, branch);
    wholeFiles(target, branch).removeAll();
  }

  /** Only plans: Flink may yet refuse the statement. */
  @Override
  public boolean applyDeleteFilters(List<ResolvedExpression> conjuncts) {
    wholeFileDelete =
        StatementScans.latestOf(target)
            .flatMap(scans -> planWholeFiles(scans, conjuncts))
            .orElse(null);
    return wholeFileDelete != null;
  }

  private Optional<Runnable> planWholeFiles(
      StatementScans scans, List<ResolvedExpression> conjuncts) {
    scans.pin();
    WholeFileDelete delete = wholeFiles(scans.target(), scans.branch());
    if (conjuncts.isEmpty()) {
      return Optional.of(delete::removeAll);
    }
    Snapshot snapshot = scans.snapshot();
    if (snapshot == null) {
      return Optional.of(() -> {});
    }
    DeleteCondition condition = DeleteCondition.of(target, conjuncts);
    return delete.plan(snapshot.snapshotId(), condition.mayMatch(), condition.mayStay());
  }

  private static WholeFileDelete wholeFiles(PlannedTable table, String branch) {
    return new WholeFileDelete(
        TableAccess.of(table.loader(), table.options(), null).pinnedTo(table.table()), branch);
  }

  /** Gives no count, since the files' rows may have deletes. */
  @Override
  public Optional<Long> executeDeletion() {
    Objects.requireNonNull(wholeFileDelete).run();
    return Optional.empty();
  }

  @Override
  public RowLevelDeleteInfo applyRowLevelDelete(@Nullable RowLevelModificationScanContext context) {
    List<Column> columns =
        change(ChangeRules.Statement.DELETE, List.of(), context).requiredColumns();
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
    List<Column> columns =
        change(ChangeRules.Statement.UPDATE, assigned, context).requiredColumns();
    return new RowLevelUpdateInfo() {
      @Override
      public Optional<List<Column>> requiredColumns() {
        return Optional.of(columns);
      }
    };
  }

  private RowChange change(
      ChangeRules.Statement statement,
      List<Column> assigned,
      @Nullable RowLevelModificationScanContext context) {
    if (!(context instanceof StatementScans scans)
        || !scans.target().name().equals(target.name())) {
      throw new ValidationException(
          "Cannot tell which rows of table %s this %s reads. Run it as a SQL statement of its own."
              .formatted(target.name(), statement));
    }
    scans.pin();
    rowChange = new RowChange(statement, target, assigned, scans);
    return rowChange;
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
