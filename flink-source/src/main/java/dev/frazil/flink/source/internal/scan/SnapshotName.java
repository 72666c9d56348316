package dev.frazil.flink.source.internal.scan;

import java.io.Serializable;
import java.time.Instant;
import java.util.TreeSet;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Table;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/** A way in which users name a snapshot. */
public sealed interface SnapshotName extends Serializable {
  /** Returns the snapshot, or null for the main branch of an empty table. */
  @Nullable Snapshot resolve(Table table);

  default boolean isBranch(Table table) {
    return false;
  }

  record Id(long snapshotId) implements SnapshotName {
    @Override
    public Snapshot resolve(Table table) {
      Snapshot snapshot = table.snapshot(snapshotId);
      if (snapshot == null) {
        throw new IllegalArgumentException(
            "Table %s has no snapshot %d. It may have expired."
                .formatted(table.name(), snapshotId));
      }
      return snapshot;
    }
  }

  /** A branch or a tag. */
  record Ref(String name) implements SnapshotName {
    @Override
    public @Nullable Snapshot resolve(Table table) {
      Snapshot snapshot = table.snapshot(name);
      if (snapshot == null && !name.equals(SnapshotRef.MAIN_BRANCH)) {
        throw new IllegalArgumentException(
            "Table %s has no branch or tag '%s'. It has %s"
                .formatted(table.name(), name, new TreeSet<>(table.refs().keySet())));
      }
      return snapshot;
    }

    @Override
    public boolean isBranch(Table table) {
      SnapshotRef ref = table.refs().get(name);
      return ref == null || ref.isBranch();
    }
  }

  record AsOf(long epochMillis) implements SnapshotName {
    @Override
    public Snapshot resolve(Table table) {
      Long snapshotId = SnapshotUtil.nullableSnapshotIdAsOfTime(table, epochMillis);
      if (snapshotId == null) {
        throw new IllegalArgumentException(
            "Table %s has no snapshot from %s or before. as-of-timestamp is in epoch milliseconds."
                .formatted(table.name(), Instant.ofEpochMilli(epochMillis)));
      }
      return new Id(snapshotId).resolve(table);
    }
  }
}
