package dev.frazil.flink.source.internal.planner;

import dev.frazil.flink.source.internal.planner.Progress.Phase;
import dev.frazil.flink.source.internal.scan.SnapshotChoice;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.Objects;
import java.util.stream.StreamSupport;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/** Finds where in a table's snapshots a read starts, and which ones follow. */
final class History {
  private static final String WAY_ON =
      " To go on, start without the source's state, from a snapshot named by start-snapshot-id or"
          + " with starting-strategy TABLE_SCAN_THEN_INCREMENTAL.";

  private final Table table;

  History(Table table) {
    this.table = table;
  }

  /** Returns the first step of a read, which is none yet if its start time lies in the future. */
  Progress start(SnapshotChoice choice) {
    if (choice instanceof SnapshotChoice.Whole whole) {
      Snapshot snapshot = whole.snapshot().resolve(table);
      return snapshot == null ? Progress.DONE : at(Phase.IN_TABLE, snapshot);
    }
    if (choice instanceof SnapshotChoice.Between between) {
      Snapshot end = between.upTo().resolve(table);
      Snapshot after = between.after() == null ? null : between.after().resolve(table);
      if (end == null) {
        return Progress.DONE;
      }
      return (after == null
              ? at(Phase.IN_APPENDS, lineage(end).getFirst())
              : at(Phase.AFTER, after))
          .endingAt(end.snapshotId());
    }
    return follow((SnapshotChoice.Follow) choice);
  }

  private Progress follow(SnapshotChoice.Follow follow) {
    Snapshot named = follow.start() == null ? null : follow.start().resolve(table);
    Snapshot head = follow.branch().resolve(table);
    if (follow.startMillis() != null) {
      return fromTime(head, follow.startMillis());
    }
    if (head == null) {
      return Progress.UNSTARTED.moveTo(Phase.BEFORE_FIRST, 0);
    }
    Snapshot start = named == null ? head : named;
    return switch (follow.strategy()) {
      case TABLE_SCAN_THEN_INCREMENTAL -> at(Phase.IN_TABLE, start);
      case INCREMENTAL_FROM_LATEST_SNAPSHOT_EXCLUSIVE -> at(Phase.AFTER, start);
      case INCREMENTAL_FROM_EARLIEST_SNAPSHOT -> at(Phase.IN_APPENDS, lineage(head).getFirst());
      default -> at(Phase.IN_APPENDS, start);
    };
  }

  private Progress fromTime(@Nullable Snapshot head, long startMillis) {
    Deque<Snapshot> lineage = lineage(head);
    for (Snapshot snapshot : lineage) {
      if (snapshot.timestampMillis() >= startMillis) {
        if (snapshot.timestampMillis() > startMillis
            && snapshot.parentId() != null
            && table.snapshot(snapshot.parentId()) == null) {
          throw new HistoryException(
              "Cannot read table %s from %s: its oldest snapshot is %d of %s, and earlier ones have expired.%s"
                  .formatted(
                      table.name(),
                      Instant.ofEpochMilli(startMillis),
                      snapshot.snapshotId(),
                      Instant.ofEpochMilli(snapshot.timestampMillis()),
                      WAY_ON));
        }
        return at(Phase.IN_APPENDS, snapshot);
      }
    }
    return Progress.UNSTARTED;
  }

  /** Returns the snapshots that come next on the way to a head, oldest first, with no gap. */
  Deque<Snapshot> after(Progress progress, @Nullable Snapshot head) {
    Long last = progress.phase() == Phase.AFTER ? Long.valueOf(progress.snapshotId()) : null;
    Deque<Snapshot> next = new ArrayDeque<>();
    Long wanted = head == null ? null : Long.valueOf(head.snapshotId());
    while (!Objects.equals(wanted, last)) {
      Snapshot snapshot = wanted == null ? null : table.snapshot(wanted);
      if (snapshot == null) {
        throw gap(last, wanted, next.peekFirst());
      }
      next.addFirst(snapshot);
      wanted = snapshot.parentId();
    }
    return next;
  }

  private HistoryException gap(
      @Nullable Long last, @Nullable Long missing, @Nullable Snapshot oldest) {
    String position = last == null ? "from its first snapshot" : "after snapshot " + last;
    Snapshot kept = last == null ? null : table.snapshot(last);
    if (missing == null
        || oldest == null
        || (kept != null && kept.timestampMillis() >= oldest.timestampMillis())) {
      return new HistoryException(
          "Cannot read table %s %s, which is not in the history being read. The table may have been rolled back or replaced.%s"
              .formatted(table.name(), position, WAY_ON));
    }
    return new HistoryException(
        "Cannot read table %s %s: snapshot %d has expired, and the oldest one left is %d.%s"
            .formatted(table.name(), position, missing, oldest.snapshotId(), WAY_ON));
  }

  /** Returns a snapshot that planning has begun or is about to. */
  Snapshot require(long snapshotId) {
    Snapshot snapshot = table.snapshot(snapshotId);
    if (snapshot == null) {
      throw new HistoryException(
          "Cannot go on reading table %s: snapshot %d has expired, and the oldest one left is %s.%s"
              .formatted(table.name(), snapshotId, oldest(), WAY_ON));
    }
    return snapshot;
  }

  private String oldest() {
    return StreamSupport.stream(table.snapshots().spliterator(), false)
        .min(Comparator.comparingLong(Snapshot::timestampMillis))
        .map(snapshot -> String.valueOf(snapshot.snapshotId()))
        .orElse("none");
  }

  /** Returns what a snapshot's changes are relative to, which is nothing for a table's first. */
  @Nullable Snapshot parentOf(Snapshot snapshot) {
    Snapshot parent = snapshot.parentId() == null ? null : table.snapshot(snapshot.parentId());
    if (parent == null && snapshot.parentId() != null) {
      throw new HistoryException(
          "Cannot read the changes of table %s in snapshot %d: its parent, snapshot %d, has expired, and the oldest one left is %d.%s"
              .formatted(
                  table.name(),
                  snapshot.snapshotId(),
                  snapshot.parentId(),
                  snapshot.snapshotId(),
                  WAY_ON));
    }
    return parent;
  }

  /** Returns the retained ancestors of a snapshot and itself, oldest first. */
  private Deque<Snapshot> lineage(@Nullable Snapshot head) {
    Deque<Snapshot> lineage = new ArrayDeque<>();
    if (head != null) {
      SnapshotUtil.ancestorsOf(head.snapshotId(), table::snapshot).forEach(lineage::addFirst);
    }
    return lineage;
  }

  private static Progress at(Phase phase, Snapshot snapshot) {
    return Progress.UNSTARTED.moveTo(phase, snapshot.snapshotId());
  }
}
