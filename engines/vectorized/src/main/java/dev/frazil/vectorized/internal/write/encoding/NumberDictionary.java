package dev.frazil.vectorized.internal.write.encoding;

import dev.frazil.vectorized.internal.LittleEndian;

/** A dictionary of four- or eight-byte values, each of which is its own key. */
public final class NumberDictionary extends Dictionary {
  private final int width;

  public NumberDictionary(int width) {
    this.width = width;
  }

  /** Stores the id of each value from an offset on, and adds the values that are new. */
  public void encode(long[] values, int count, int[] ids, int offset) {
    int next = 0;
    while ((next = encodeKnown(values, next, count, ids, offset)) < count) {
      ids[offset + next] = add(values[next]);
      next++;
    }
  }

  /** Stops at the first new value, so that the table stays the same throughout the loop. */
  private int encodeKnown(long[] values, int from, int to, int[] ids, int offset) {
    int[] table = slots;
    long[] entries = keys;
    long tableMultiplier = multiplier;
    int tableShift = shift;
    for (int index = from; index < to; index++) {
      long value = values[index];
      int slot = slotOf(value, tableMultiplier, tableShift);
      int id = table[slot] - 1;
      while (id >= 0 && entries[id] != value) {
        slot = (slot + 1) & (table.length - 1);
        id = table[slot] - 1;
      }
      if (id < 0) {
        return index;
      }
      ids[offset + index] = id;
    }
    return to;
  }

  private int add(long value) {
    int slot = slotOf(value, multiplier, shift);
    while (slots[slot] != 0) {
      slot = (slot + 1) & (slots.length - 1);
    }
    return insert(slot, value);
  }

  @Override
  public long plainBytes(int entries) {
    return (long) entries * width;
  }

  @Override
  public void writePlain(int id, ByteSink out) {
    LittleEndian.putLong(out.reserve(Long.BYTES), out.size(), keys[id]);
    out.setSize(out.size() + width);
  }
}
