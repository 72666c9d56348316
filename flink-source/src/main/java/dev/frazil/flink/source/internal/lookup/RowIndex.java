package dev.frazil.flink.source.internal.lookup;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import org.apache.flink.core.memory.MemorySegmentFactory;
import org.apache.flink.table.runtime.util.MurmurHashUtil;

/**
 * A hash table of rows that may outgrow the heap. Only the buckets must fit there: each names the
 * newest entry in a log, and each entry the one before it.
 */
final class RowIndex implements Closeable {
  private static final long NO_ENTRY = -1;
  private static final int LEAST_BUCKETS = 1024;
  private static final int MOST_BUCKETS = 1 << 30;

  /** The previous entry, then the hash, the group, and the lengths of the key and of the row. */
  private static final int HEADER_BYTES = Long.BYTES + 4 * Integer.BYTES;

  private final long maxBuckets;
  private final long[] buckets;
  private final SpillingLog log;

  /** Takes three quarters of the memory budget, of which the buckets get up to a third. */
  RowIndex(long expectedRows, CacheSettings settings) {
    this.maxBuckets = Math.min(MOST_BUCKETS, settings.memoryBytes() / 4 / Long.BYTES);
    this.buckets = new long[(int) Math.min(maxBuckets, Math.max(LEAST_BUCKETS, 2 * expectedRows))];
    this.log =
        new SpillingLog(
            settings.memoryBytes() / 4 * 3 - (long) buckets.length * Long.BYTES,
            settings.diskBytes());
    Arrays.fill(buckets, NO_ENTRY);
  }

  /** Returns whether an index that is made for this many rows would find them faster. */
  boolean isTooSmallFor(long rows) {
    return buckets.length < maxBuckets && rows > 2L * buckets.length;
  }

  /** Adds a row to a group, or returns false if the budgets are used up. */
  boolean add(int group, byte[] key, byte[] row) throws IOException {
    if (!log.hasRoomFor((long) HEADER_BYTES + key.length + row.length)) {
      return false;
    }
    int hash = hash(key);
    int bucket = Math.floorMod(hash, buckets.length);
    ByteBuffer header = ByteBuffer.allocate(HEADER_BYTES);
    header
        .putLong(buckets[bucket])
        .putInt(hash)
        .putInt(group)
        .putInt(key.length)
        .putInt(row.length);
    buckets[bucket] = log.size();
    log.append(header.array());
    log.append(key);
    log.append(row);
    return true;
  }

  List<byte[]> find(byte[] key, IntPredicate isLiveGroup) throws IOException {
    List<byte[]> rows = new ArrayList<>(1);
    int hash = hash(key);
    long entry = buckets[Math.floorMod(hash, buckets.length)];
    while (entry != NO_ENTRY) {
      long keyOffset = entry + HEADER_BYTES;
      ByteBuffer header = ByteBuffer.wrap(log.read(entry, HEADER_BYTES));
      entry = header.getLong();
      if (header.getInt() == hash
          && isLiveGroup.test(header.getInt())
          && header.getInt() == key.length
          && Arrays.equals(log.read(keyOffset, key.length), key)) {
        rows.add(log.read(keyOffset + key.length, header.getInt()));
      }
    }
    return rows;
  }

  private static int hash(byte[] key) {
    return MurmurHashUtil.hashBytes(MemorySegmentFactory.wrap(key), 0, key.length);
  }

  @Override
  public void close() throws IOException {
    log.close();
  }
}
