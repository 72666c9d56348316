package dev.frazil.vectorized.internal.write.encoding;

import dev.frazil.vectorized.internal.LittleEndian;
import java.io.OutputStream;
import java.util.Arrays;

/** A growing byte array that inner loops write to directly. It starts without one. */
public final class ByteSink extends OutputStream {
  private static final int MAX_BYTES = Integer.MAX_VALUE - 16;
  private static final byte[] EMPTY = {};

  private byte[] bytes = EMPTY;
  private int size;

  public byte[] array() {
    return bytes;
  }

  public int size() {
    return size;
  }

  public void setSize(int size) {
    this.size = size;
  }

  /** Empties the sink and lets go of its array. */
  public void release() {
    bytes = EMPTY;
    size = 0;
  }

  /** Makes room for more bytes after {@link #size}, and returns the array. */
  public byte[] reserve(long more) {
    if (more > bytes.length - size) {
      grow(size + more);
    }
    return bytes;
  }

  private void grow(long needed) {
    if (needed > MAX_BYTES) {
      throw new IllegalArgumentException(
          "a Parquet page holds at most %d bytes, but a row needs %d".formatted(MAX_BYTES, needed));
    }
    long capacity = Math.max(needed, bytes.length + bytes.length / 2L + 32);
    bytes = Arrays.copyOf(bytes, (int) Math.min(MAX_BYTES, capacity));
  }

  @Override
  public void write(int value) {
    reserve(1)[size++] = (byte) value;
  }

  @Override
  public void write(byte[] source, int offset, int length) {
    System.arraycopy(source, offset, reserve(length), size, length);
    size += length;
  }

  public void write(ByteSink source) {
    write(source.bytes, 0, source.size);
  }

  public void writeInt(int value) {
    LittleEndian.putInt(reserve(Integer.BYTES), size, value);
    size += Integer.BYTES;
  }

  public byte[] toByteArray() {
    return Arrays.copyOf(bytes, size);
  }
}
