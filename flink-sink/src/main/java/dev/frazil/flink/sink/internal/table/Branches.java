package dev.frazil.flink.sink.internal.table;

import dev.frazil.flink.internal.tables.OpenTable;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableScan;
import org.jspecify.annotations.Nullable;

/** Finds where a commit to a branch would go. */
public final class Branches {
  /** Stands for the head of a branch without snapshots. Iceberg gives no snapshot this id. */
  public static final long NO_SNAPSHOT = -1;

  private Branches() {}

  /** Returns the branch's last snapshot. A new branch starts from the main one. */
  public static @Nullable Snapshot head(TableMetadata metadata, String branch) {
    SnapshotRef ref = metadata.ref(branch);
    return ref == null ? metadata.currentSnapshot() : metadata.snapshot(ref.snapshotId());
  }

  /** Scans a branch by the table's present schema, which a scan of a snapshot would not. */
  public static TableScan scan(OpenTable open, String branch) {
    Table table = open.table();
    TableScan scan = table.newScan().planWith(open.planningPool());
    return table.refs().containsKey(branch) ? scan.useRef(branch) : scan;
  }

  /**
   * Returns whether a snapshot has expired since the table was as given. That may be why a read of
   * its files has failed, and then a read of the table as it is now will not.
   */
  public static boolean expiredSince(TableMetadata before, TableOperations operations) {
    if (Thread.currentThread().isInterrupted()) {
      return false;
    }
    TableMetadata now = operations.refresh();
    return before.snapshots().stream()
        .anyMatch(snapshot -> now.snapshot(snapshot.snapshotId()) == null);
  }

  public static long idOf(@Nullable Snapshot head) {
    return head == null ? NO_SNAPSHOT : head.snapshotId();
  }
}
