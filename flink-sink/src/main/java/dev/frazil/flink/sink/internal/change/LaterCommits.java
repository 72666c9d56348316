package dev.frazil.flink.sink.internal.change;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ExecutorService;
import java.util.function.Predicate;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotChanges;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.io.CloseableIterable;

/** Checks a statement against what others have committed since the snapshot that it read. */
final class LaterCommits {
  private final Table table;
  private final ChangeRows change;
  private final Snapshot head;
  private final ExecutorService pool;
  private final Expression filter;
  private final List<Snapshot> newestFirst = new ArrayList<>();

  LaterCommits(Table table, ChangeRows change, Snapshot head, ExecutorService pool) {
    this.table = table;
    this.change = change;
    this.head = head;
    this.pool = pool;
    this.filter = change.filter().in(table, head);
    for (Long id = head.snapshotId(); id == null || id != change.snapshotId(); ) {
      Snapshot snapshot = id == null ? null : table.snapshot(id);
      if (snapshot == null) {
        throw lostHistory(table, change);
      }
      newestFirst.add(snapshot);
      id = snapshot.parentId();
    }
  }

  static RefusedChangeException lostHistory(Table table, ChangeRows change) {
    return RefusedChangeException.conflict(
        table,
        change.rules(),
        "after a rollback, a replacement or an expiry, the branch no longer leads back to snapshot %d, which it read"
            .formatted(change.snapshotId()));
  }

  /** Throws if the statement is serializable, and might have matched rows that have come since. */
  void refuseNewRows() {
    if (!change.rules().serializable()) {
      return;
    }
    Predicate<DataFile> mayMatch = FileFilter.mayMatch(table, filter);
    for (Snapshot snapshot : newestFirst) {
      if (DataOperations.REPLACE.equals(snapshot.operation())) {
        continue;
      }
      for (DataFile file :
          SnapshotChanges.builderFor(table)
              .snapshot(snapshot)
              .executeWith(pool)
              .build()
              .addedDataFiles()) {
        if (mayMatch.test(file)) {
          throw conflict(
              "snapshot %d added %s, whose rows may match (set %s to 'snapshot' to leave such rows alone)"
                  .formatted(
                      snapshot.snapshotId(), file.location(), change.rules().isolationProperty()));
        }
      }
    }
  }

  /**
   * Returns the changed files as they are now, with all their deletes. Throws if one has gone, or
   * if an equality delete may have hit it since.
   */
  List<FileScanTask> find(Set<String> locations) throws IOException {
    Map<String, FileScanTask> found = new TreeMap<>();
    try (CloseableIterable<FileScanTask> tasks =
        table
            .newScan()
            .useSnapshot(head.snapshotId())
            .filter(filter)
            .ignoreResiduals()
            .planWith(pool)
            .planFiles()) {
      for (FileScanTask task : tasks) {
        if (locations.contains(task.file().location())
            && found.put(task.file().location(), task) != null) {
          throw new RefusedChangeException(
              table,
              change.rules(),
              "the table lists %s twice, so that a position does not name one row. Compact the table first."
                  .formatted(task.file().location()));
        }
      }
    }
    for (String location : locations) {
      FileScanTask task = found.get(location);
      if (task == null) {
        throw conflict("data file %s has been removed or compacted".formatted(location));
      }
      if (task.deletes().stream().anyMatch(this::isLaterEqualityDelete)) {
        throw conflict("an equality delete may have hit its rows in " + location);
      }
    }
    return List.copyOf(found.values());
  }

  private boolean isLaterEqualityDelete(DeleteFile file) {
    return file.content() == FileContent.EQUALITY_DELETES
        && !newestFirst.isEmpty()
        && file.dataSequenceNumber() >= newestFirst.get(newestFirst.size() - 1).sequenceNumber();
  }

  private RefusedChangeException conflict(String what) {
    return RefusedChangeException.conflict(table, change.rules(), what);
  }
}
