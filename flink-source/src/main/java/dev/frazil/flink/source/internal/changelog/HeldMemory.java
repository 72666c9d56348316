package dev.frazil.flink.source.internal.changelog;

import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Counts the rows that one subtask holds in state, to fail before a JVM that has them all does. */
final class HeldMemory implements AutoCloseable {
  /** The objects around a row in Flink's state map. */
  private static final int BYTES_PER_ROW = 160;

  private static final AtomicLong USED_IN_JVM = new AtomicLong();

  private final String table;
  private final @Nullable Long limitBytes;
  private long usedBytes;
  private long rows;

  /**
   * Starts at no rows.
   *
   * @param limitBytes for all subtasks in this JVM together, or null if the rows are kept on disk
   */
  HeldMemory(String table, @Nullable Long limitBytes) {
    this.table = table;
    this.limitBytes = limitBytes;
  }

  void take(byte[] row) {
    long bytes = heapBytes(row);
    usedBytes += bytes;
    rows++;
    long usedInJvm = USED_IN_JVM.addAndGet(bytes);
    if (limitBytes != null && usedInJvm > limitBytes) {
      throw new IllegalStateException(
          ("Cannot read the changes of table %s: the rows that one snapshot replaced need more than the %,d bytes of heap"
                  + " that they may take. Set 'state.backend.type' to 'rocksdb', which keeps them on disk, or raise the heap.")
              .formatted(table, limitBytes));
    }
  }

  void release(byte[] row) {
    long bytes = heapBytes(row);
    rows--;
    usedBytes -= bytes;
    USED_IN_JVM.addAndGet(-bytes);
  }

  private long heapBytes(byte[] row) {
    return limitBytes == null ? 0 : (long) BYTES_PER_ROW + row.length;
  }

  long rows() {
    return rows;
  }

  @Override
  public void close() {
    USED_IN_JVM.addAndGet(-usedBytes);
    usedBytes = 0;
  }
}
