package dev.frazil.flink.sink.internal.keys;

import static dev.frazil.flink.sink.internal.keys.KeyIndex.SLOT_BYTES;

import dev.frazil.flink.sink.internal.disk.MappedFile;
import java.io.Closeable;
import java.io.IOException;

/**
 * Fills an empty index whose size is roughly known, with no disk beside its own. Each row first
 * waits in the region of slots that it belongs to. Then one region after another is put in order,
 * within the processor's caches. Nothing else may use the index until then.
 */
public final class FirstFill implements Closeable {
  private static final int MIN_REGION_BITS = 18;

  /** The rows of two regions are held in the heap. */
  private static final int MAX_REGION_BITS = 22;

  /** Each region has a page that is being written, and all of those should stay cached. */
  private static final int REGION_COUNT_BITS = 10;

  private static final int SLOTS_PER_CACHE_LINE = 4;

  private final KeyIndex index;
  private final MappedFile slots;
  private final int regionBits;

  /** For each region: where its first row waits, its next one will, and none may any more. */
  private final long[] firsts;

  private final long[] next;
  private final long[] limits;
  private boolean finished;

  public FirstFill(KeyIndex index, long expectedRows) throws IOException {
    if (index.size() > 0) {
      throw new IllegalStateException("The key index is not empty");
    }
    index.reserve(expectedRows);
    this.index = index;
    this.slots = index.slots();
    int sizeBits = Long.SIZE - Long.numberOfLeadingZeros(slots.size() - 1);
    this.regionBits =
        Math.min(MAX_REGION_BITS, Math.max(MIN_REGION_BITS, sizeBits - REGION_COUNT_BITS));
    this.firsts = new long[(int) ((slots.size() - 1) >>> regionBits) + 1];
    this.limits = new long[firsts.length];
    for (int region = 0; region < firsts.length; region++) {
      long slotCount = bytes(region) / SLOT_BYTES;
      long room = (long) (slotCount * KeyIndex.MAX_LOAD);
      // Writes at one offset of all regions would fight for a few sets of the cache.
      long stagger = (long) region * SLOTS_PER_CACHE_LINE % (slotCount - room);
      firsts[region] = start(region) + stagger * SLOT_BYTES;
      limits[region] = firsts[region] + room * SLOT_BYTES;
    }
    this.next = firsts.clone();
  }

  /** Takes a row, or returns false if its region is full. */
  public boolean offer(Keys keys, int key, long address) throws IOException {
    long hash = keys.hash(key);
    int region = (int) (index.home(hash) >>> regionBits);
    long slot = next[region];
    if (slot == limits[region]) {
      return false;
    }
    slots.putLong(slot, hash);
    slots.putLong(slot + Long.BYTES, index.newValue(keys, key, address));
    next[region] = slot + SLOT_BYTES;
    return true;
  }

  /** Moves the rows to their slots. */
  public void finish() throws IOException {
    long[] rows = new long[(int) (limits[0] / Long.BYTES)];
    long[] following = new long[rows.length];
    take(0, rows);
    for (int region = 0; region < next.length; region++) {
      // Keys may run over into the next region, but as none is full, never through it.
      if (region + 1 < next.length) {
        take(region + 1, following);
      }
      add(rows, waitingLongs(region));
      long[] spare = rows;
      rows = following;
      following = spare;
    }
    finished = true;
  }

  private void take(int region, long[] rows) {
    slots.getLongs(firsts[region], rows, waitingLongs(region));
    // All of it, which also brings it into the cache.
    slots.clear(start(region), bytes(region));
  }

  private void add(long[] rows, int longs) throws IOException {
    for (int at = 0; at < longs; at += 2) {
      index.add(rows[at], rows[at + 1]);
    }
  }

  private long start(int region) {
    return (long) region << regionBits;
  }

  private long bytes(int region) {
    return Math.min(1L << regionBits, slots.size() - start(region));
  }

  private int waitingLongs(int region) {
    return (int) ((next[region] - firsts[region]) / Long.BYTES);
  }

  /** Leaves the index empty again, unless the fill has finished. */
  @Override
  public void close() throws IOException {
    if (!finished) {
      finished = true;
      index.clear();
    }
  }
}
