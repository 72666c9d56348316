package dev.frazil.flink.maintenance.internal.flow;

import dev.frazil.flink.maintenance.internal.plan.Pace;
import dev.frazil.flink.maintenance.internal.plan.Schedule;
import dev.frazil.flink.maintenance.internal.plan.Task;
import java.time.Instant;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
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

  private static final class Tally {
    final Schedule schedule;
    final Instant since;
    long commits;
    long dataFiles;
    long fileBytes;

    Tally(Schedule schedule, Instant since) {
      this.schedule = schedule;
      this.since = since;
    }

    boolean isDue(Instant now) {
      return commits >= schedule.commits()
          || dataFiles >= schedule.dataFiles()
          || fileBytes >= schedule.fileBytes()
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
        Map<String, String> summary = Objects.requireNonNullElse(snapshot.summary(), Map.of());
        for (Tally tally : tallies.values()) {
          tally.commits++;
          tally.dataFiles +=
              PropertyUtil.propertyAsLong(summary, SnapshotSummary.ADDED_FILES_PROP, 0);
          tally.fileBytes +=
              PropertyUtil.propertyAsLong(summary, SnapshotSummary.ADDED_FILE_SIZE_PROP, 0);
        }
      }
    }
    lastSeenSnapshot = head.snapshotId();
  }

  /** Returns those of the tasks that are due, and starts their counts anew. */
  Set<Task> takeDue(Set<Task> candidates, Instant now) {
    Set<Task> due = EnumSet.noneOf(Task.class);
    for (Map.Entry<Task, Tally> entry : tallies.entrySet()) {
      if (candidates.contains(entry.getKey()) && entry.getValue().isDue(now)) {
        due.add(entry.getKey());
        entry.setValue(new Tally(entry.getValue().schedule, now));
      }
    }
    return due;
  }
}
