package dev.frazil.vectorized.internal.write.encoding;

import dev.frazil.vectorized.internal.LittleEndian;
import java.util.Arrays;

/**
 * A dictionary of values of any length. A short value is its own key, together with its length; a
 * longer one has a hash for a key, and is compared in full.
 */
public final class BytesDictionary extends Dictionary {
  private static final long HASHED = 0xFFL << 56;

  private final ByteSink plain = new ByteSink();
  private int[] offsets = new int[16];

  /** Returns the entries in the PLAIN encoding. */
  public byte[] data() {
    return plain.array();
  }

  public int start(int id) {
    return offsets[id] + Integer.BYTES;
  }

  public int length(int id) {
    return offsets[id + 1] - start(id);
  }

  /** Returns the id of a value, which is added if it is new. */
  public int encode(byte[] data, int start, int length) {
    boolean isShort = length < Long.BYTES;
    long key =
        isShort
            ? LittleEndian.prefixAt(data, start, length) | ((long) length << 56)
            : hash(data, start, length) | HASHED;
    int slot = slotOf(key, multiplier, shift);
    for (int id; (id = slots[slot] - 1) >= 0; slot = (slot + 1) & (slots.length - 1)) {
      if (keys[id] == key && (isShort || matches(id, data, start, length))) {
        return id;
      }
    }
    return add(slot, key, data, start, length);
  }

  private boolean matches(int id, byte[] data, int start, int length) {
    return Arrays.equals(plain.array(), start(id), offsets[id + 1], data, start, start + length);
  }

  private int add(int slot, long key, byte[] data, int start, int length) {
    plain.writeInt(length);
    plain.write(data, start, length);
    if (size + 1 == offsets.length) {
      offsets = Arrays.copyOf(offsets, offsets.length * 2);
    }
    offsets[size + 1] = plain.size();
    return insert(slot, key);
  }

  private static long hash(byte[] data, int start, int length) {
    int last = start + length - Long.BYTES;
    long hash = length;
    for (int position = start; position < last; position += Long.BYTES) {
      hash = Long.rotateLeft((hash ^ LittleEndian.longAt(data, position)) * MIXER, 29);
    }
    return Long.rotateLeft((hash ^ LittleEndian.longAt(data, last)) * MIXER, 29);
  }

  @Override
  public long plainBytes(int entries) {
    return offsets[entries];
  }

  @Override
  public void writePlain(int id, ByteSink out) {
    out.write(plain.array(), offsets[id], offsets[id + 1] - offsets[id]);
  }

  @Override
  public long retainedBytes() {
    return super.retainedBytes() + plain.array().length + (long) offsets.length * Integer.BYTES;
  }
}
