package dev.frazil.flink.sql.internal.change;

import dev.frazil.flink.sink.internal.change.WholeFileDelete;
import dev.frazil.flink.sql.internal.sink.SinkNames;
import dev.frazil.flink.sql.internal.table.PlannedTable;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.flink.table.connector.sink.abilities.SupportsDeletePushDown;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.iceberg.Snapshot;
import org.jspecify.annotations.Nullable;

/** Runs a {@code DELETE} without a job, if it takes only whole files. */
final class FileDroppingSink extends ChangingTableSink implements SupportsDeletePushDown {
  private final PlannedTable target;
  private @Nullable Runnable wholeFileDelete;

  FileDroppingSink(PlannedTable target, SinkNames names) {
    super(target, names);
    this.target = target;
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

  /** Gives no count, since the files' rows may have deletes. */
  @Override
  public Optional<Long> executeDeletion() {
    Objects.requireNonNull(wholeFileDelete).run();
    return Optional.empty();
  }
}
