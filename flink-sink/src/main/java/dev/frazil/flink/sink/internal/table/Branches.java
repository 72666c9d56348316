package dev.frazil.flink.sink.internal.table;

import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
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

  public static long idOf(@Nullable Snapshot head) {
    return head == null ? NO_SNAPSHOT : head.snapshotId();
  }
}
