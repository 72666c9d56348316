package dev.frazil.vectorized.internal.write.encoding;

import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * Gives each distinct value an id, in order of appearance, through an open-addressed table over a
 * 64-bit key for each entry.
 */
public abstract sealed class Dictionary permits NumberDictionary, BytesDictionary {
  static final long MIXER = 0x9E3779B97F4A7C15L;

  private static final int FIRST_SLOTS = 64;
  private static final int MAX_REDRAWS = 8;
  // A small table is kept sparse, since each collision costs a mispredicted branch.
  private static final int MAX_SPARSE_SLOTS = 1 << 14;

  /** An entry's id plus one, or zero where free. */
  int[] slots = new int[FIRST_SLOTS];

  long[] keys = new long[FIRST_SLOTS / 4];
  int shift = Long.numberOfLeadingZeros(FIRST_SLOTS - 1);
  int size;

  /**
   * The first one spreads consecutive numbers without collisions. Any one piles up on some strides,
   * so another is drawn when that happens.
   */
  long multiplier = MIXER;

  private long collisions;
  private int redraws;

  public final int size() {
    return size;
  }

  /** Returns the PLAIN length of the first entries. */
  public abstract long plainBytes(int entries);

  /** Appends an entry in the PLAIN encoding. */
  public abstract void writePlain(int id, ByteSink out);

  public long retainedBytes() {
    return (long) slots.length * Integer.BYTES + (long) keys.length * Long.BYTES;
  }

  /** Adds an entry in a free slot and returns its id. The table and its hashing may change. */
  final int insert(int slot, long key) {
    int id = size++;
    keys[id] = key;
    slots[slot] = id + 1;
    collisions += (slot - slotOf(key, multiplier, shift)) & (slots.length - 1);
    if (size == keys.length) {
      int slotCount = slots.length * (slots.length < MAX_SPARSE_SLOTS ? 4 : 2);
      keys = Arrays.copyOf(keys, slotCount / (slotCount <= MAX_SPARSE_SLOTS ? 4 : 2));
      rebuild(slotCount);
    } else if (collisions > 2L * size + FIRST_SLOTS && redraws < MAX_REDRAWS) {
      multiplier = new SplittableRandom(++redraws).nextLong() | 1;
      rebuild(slots.length);
    }
    return id;
  }

  private void rebuild(int slotCount) {
    slots = new int[slotCount];
    shift = Long.numberOfLeadingZeros(slotCount - 1);
    collisions = 0;
    for (int id = 0; id < size; id++) {
      int slot = slotOf(keys[id], multiplier, shift);
      for (; slots[slot] != 0; collisions++) {
        slot = (slot + 1) & (slotCount - 1);
      }
      slots[slot] = id + 1;
    }
  }

  static int slotOf(long key, long multiplier, int shift) {
    return (int) ((key * multiplier) >>> shift);
  }
}
