package dev.frazil.flink.sink.internal.commit;

import java.io.Closeable;
import java.io.IOException;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** One commit on its way into the table, with what is worth keeping from attempt to attempt. */
public interface Landing extends Closeable {
  /**
   * Returns an update of the table, which the committer labels and commits to the branch.
   *
   * @param head the snapshot in {@code base} that the new one will follow, if there is one
   * @throws org.apache.iceberg.exceptions.ValidationException if the commit can never land
   */
  SnapshotUpdate<?> prepare(Table table, TableMetadata base, @Nullable Snapshot head)
      throws IOException;

  /** Returns whether an update is right only on its head, and is prepared again if that moves. */
  default boolean dependsOnHead() {
    return false;
  }

  /** Removes what was written for the last update, which has not landed and never will. */
  default void discard() {}

  @Override
  default void close() throws IOException {}
}
