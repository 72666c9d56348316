package dev.frazil.engine.batch;

import java.util.Arrays;

/**
 * Holds string as UTF-8, binary, fixed, uuid, and long decimals unscaled in big-endian two's
 * complement of any length. Each row is a start and a length in one array, which is the vector's
 * own or a shared one, such as a dictionary's.
 */
public final class BytesVector extends Vector {
  /** The most bytes that the rows of one vector may have together. */
  public static final int MAX_BYTES = Integer.MAX_VALUE - 16;

  private byte[] owned = new byte[0];
  private byte[] data = owned;
  private int used;
  private int[] starts = new int[0];
  private int[] lengths = new int[0];

  public byte[] data() {
    return data;
  }

  public int[] starts() {
    return starts;
  }

  public int[] lengths() {
    return lengths;
  }

  /** Returns how many bytes of {@link #data} are taken. */
  public int usedBytes() {
    return used;
  }

  /**
   * Points an empty vector at bytes that nobody changes again; the caller then sets starts and
   * lengths. A later {@link #allocate} copies them first.
   */
  public void share(byte[] bytes, int length) {
    data = bytes;
    used = length;
  }

  /** Takes room for more bytes and returns where it starts in {@link #data}, which may be new. */
  public int allocate(int length) {
    if (data != owned || length > owned.length - used) {
      makeRoom(length);
    }
    int start = used;
    used += length;
    return start;
  }

  /** Copies a value into a row. */
  public void set(int row, byte[] bytes, int offset, int length) {
    int start = allocate(length);
    System.arraycopy(bytes, offset, data, start, length);
    starts[row] = start;
    lengths[row] = length;
  }

  private void makeRoom(int length) {
    long needed = (long) used + length;
    if (needed > MAX_BYTES) {
      throw new IllegalArgumentException(
          "One column of a batch holds at most %d bytes, got %d".formatted(MAX_BYTES, needed));
    }
    if (needed > owned.length) {
      owned = new byte[(int) Math.min(MAX_BYTES, Math.max(needed, 2L * owned.length))];
    }
    System.arraycopy(data, 0, owned, 0, used);
    data = owned;
  }

  @Override
  public void reset() {
    super.reset();
    data = owned;
    used = 0;
  }

  @Override
  void grow(int capacity) {
    starts = Arrays.copyOf(starts, capacity);
    lengths = Arrays.copyOf(lengths, capacity);
  }
}
