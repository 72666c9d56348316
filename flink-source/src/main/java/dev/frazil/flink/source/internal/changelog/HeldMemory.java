package dev.frazil.flink.source.internal.changelog;

import java.util.concurrent.atomic.AtomicLong;

/** Counts the rows that one subtask holds in state on the heap, to fail before the JVM does. */
final class HeldMemory implements AutoCloseable {
  /** The objects around a row in Flink's state map. */
  private static final int BYTES_PER_ROW = 160;

  private static final AtomicLong USED_IN_JVM = new AtomicLong();

  private final String table;
  private final long limitBytes;
  private long usedBytes;

  /** Takes the limit for all subtasks in this JVM together. */
  HeldMemory(String table, long limitBytes) {
    this.table = table;
    this.limitBytes = limitBytes;
  }

  void take(byte[] row) {
    long bytes = (long) BYTES_PER_ROW + row.length;
    usedBytes += bytes;
    if (USED_IN_JVM.addAndGet(bytes) > limitBytes) {
      throw new IllegalStateException(
          ("Cannot read the changes of table %s: the rows that one snapshot replaced need more than the %,d bytes of heap"
                  + " that they may take. Set 'state.backend.type' to 'rocksdb', which keeps them on disk, or raise the heap.")
              .formatted(table, limitBytes));
    }
  }

  /** Restored rows were never counted. */
  void release(byte[] row) {
    long bytes = Math.min(usedBytes, (long) BYTES_PER_ROW + row.length);
    usedBytes -= bytes;
    USED_IN_JVM.addAndGet(-bytes);
  }

  @Override
  public void close() {
    USED_IN_JVM.addAndGet(-usedBytes);
    usedBytes = 0;
  }
}
