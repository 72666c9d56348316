package dev.frazil.flink.maintenance.internal.flow;

import dev.frazil.flink.maintenance.internal.plan.Pace;
import dev.frazil.flink.maintenance.internal.plan.Schedule;
import dev.frazil.flink.maintenance.internal.plan.Schedule.Amount;
import dev.frazil.flink.maintenance.internal.plan.Task;
import dev.frazil.flink.maintenance.internal.rewrite.RewriteGoal;
import java.time.Instant;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.ToLongFunction;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;
import org.apache.iceberg.util.PropertyUtil;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/** Counts what has been committed since each task last ran, by anyone, and says which are due. */
final class Triggers {
  private final Map<Task, Tally> tallies = new EnumMap<>(Task.class);
  private @Nullable Long lastSeenSnapshot;

  private boolean hasEqualityDeletes;
  private boolean hasRewritten;

  /**
   * What a run is to do.
   *
   * @param goal which files to rewrite, if a task does that
   */
  record Due(Set<Task> tasks, RewriteGoal goal) {
    static Due of(Set<Task> tasks, boolean folds) {
      if (!tasks.contains(Task.REWRITE)) {
        return new Due(tasks, RewriteGoal.FOLD);
      }
      return new Due(
          tasks,
          folds || tasks.contains(Task.CONVERT) ? RewriteGoal.PACK_AND_FOLD : RewriteGoal.PACK);
    }
  }

  private static final class Tally {
    final Schedule schedule;
    final Instant since;
    final Map<Amount, Long> amounts = new EnumMap<>(Amount.class);

    Tally(Schedule schedule, Instant since) {
      this.schedule = schedule;
      this.since = since;
    }

    long of(Amount amount) {
      return amounts.getOrDefault(amount, 0L);
    }

    boolean hasReached(Amount amount) {
      return of(amount) >= schedule.amounts().getOrDefault(amount, Long.MAX_VALUE);
    }

    boolean isDue(Instant now) {
      return schedule.amounts().keySet().stream().anyMatch(this::hasReached)
          || !now.isBefore(since.plus(schedule.interval()));
    }
  }

  Triggers(Set<Task> tasks, Pace pace, Instant now) {
    pace.schedules().forEach((task, schedule) -> tallies.put(task, new Tally(schedule, now)));
    tallies.keySet().retainAll(tasks);
  }

  /** Takes in a branch's new snapshots. The first time these are all, which stands in for state. */
  void observe(Table table, String branch) {
    Snapshot head = table.snapshot(branch);
    if (head == null) {
      return;
    }
    for (Snapshot snapshot : SnapshotUtil.ancestorsOf(head.snapshotId(), table::snapshot)) {
      if (Objects.equals(lastSeenSnapshot, snapshot.snapshotId())) {
        break;
      }
      if (!DataOperations.REPLACE.equals(snapshot.operation())) {
        for (Amount amount : Amount.values()) {
          long added = added(snapshot, amount);
          tallies.values().forEach(tally -> tally.amounts.merge(amount, added, Long::sum));
        }
      }
    }
    lastSeenSnapshot = head.snapshotId();
    hasEqualityDeletes = !"0".equals(summary(head).get(SnapshotSummary.TOTAL_EQ_DELETES_PROP));
  }

  private static long added(Snapshot snapshot, Amount amount) {
    ToLongFunction<String> count = key -> PropertyUtil.propertyAsLong(summary(snapshot), key, 0);
    return switch (amount) {
      case COMMITS -> 1;
      case DATA_FILES -> count.applyAsLong(SnapshotSummary.ADDED_FILES_PROP);
      case FILE_BYTES -> count.applyAsLong(SnapshotSummary.ADDED_FILE_SIZE_PROP);
      case POSITION_DELETE_FILES ->
          count.applyAsLong(SnapshotSummary.ADD_POS_DELETE_FILES_PROP)
              + count.applyAsLong(SnapshotSummary.ADDED_DVS_PROP);
      // A new delete file repeats the positions of the one that it replaces.
      case POSITION_DELETES ->
          Math.max(
              0,
              count.applyAsLong(SnapshotSummary.ADDED_POS_DELETES_PROP)
                  - count.applyAsLong(SnapshotSummary.REMOVED_POS_DELETES_PROP));
      case EQUALITY_DELETE_FILES -> count.applyAsLong(SnapshotSummary.ADD_EQ_DELETE_FILES_PROP);
      case EQUALITY_DELETES -> count.applyAsLong(SnapshotSummary.ADDED_EQ_DELETES_PROP);
    };
  }

  private static Map<String, String> summary(Snapshot snapshot) {
    return Objects.requireNonNullElse(snapshot.summary(), Map.of());
  }

  /** Returns those of the tasks that are due, and starts their counts anew. */
  Due takeDue(Set<Task> candidates, Instant now) {
    boolean folds = compactionFolds();
    Set<Task> due = EnumSet.noneOf(Task.class);
    for (Map.Entry<Task, Tally> entry : tallies.entrySet()) {
      Task task = entry.getKey();
      if (candidates.contains(task)
          && entry.getValue().isDue(now)
          && (task != Task.CONVERT || hasEqualityDeletes)) {
        due.add(task);
        entry.setValue(new Tally(entry.getValue().schedule, now));
      }
    }
    hasRewritten |= due.contains(Task.REWRITE);
    return Due.of(due, folds);
  }

  /**
   * An equality delete may apply to every file. So while a writer keeps adding them, folding them
   * in each run would rewrite the table over and over, and is left to those who ask for it.
   */
  private boolean compactionFolds() {
    Tally tally = tallies.get(Task.REWRITE);
    return tally != null
        && (!hasRewritten
            || tally.of(Amount.EQUALITY_DELETE_FILES) == 0
            || tally.hasReached(Amount.EQUALITY_DELETE_FILES)
            || tally.hasReached(Amount.EQUALITY_DELETES));
  }
}
