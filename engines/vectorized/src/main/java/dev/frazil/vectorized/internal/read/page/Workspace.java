package dev.frazil.vectorized.internal.read.page;

import java.util.ArrayDeque;
import java.util.Queue;

/** What the files of one scanner share, so that opening one allocates little. */
public final class Workspace implements AutoCloseable {
  static final byte[] NO_BUFFER = new byte[0];

  private static final int BLOCK_VALUES = 2048;
  private static final long MAX_IDLE_BYTES = 32 << 20;

  private final Decompressor decompressor = new Decompressor();
  private final int[] block = new int[BLOCK_VALUES];

  /** First in, first out: the next chunk of a column gets the buffer that the last one had. */
  private final Queue<byte[]> idle = new ArrayDeque<>();

  private long idleBytes;
  private byte[] seam = NO_BUFFER;

  Decompressor decompressor() {
    return decompressor;
  }

  /** Returns room for numbers, which lasts until the caller calls another decoder. */
  public int[] block() {
    return block;
  }

  /** Returns room to join the parts of a page that spans windows. */
  byte[] seam(int length) {
    seam = atLeast(seam, length);
    return seam;
  }

  /** Returns a buffer of at least this length, and takes the place of one that was borrowed. */
  byte[] borrow(byte[] current, int length) {
    if (current == NO_BUFFER && !idle.isEmpty()) {
      byte[] buffer = idle.remove();
      idleBytes -= buffer.length;
      return atLeast(buffer, length);
    }
    return atLeast(current, length);
  }

  void giveBack(byte[] buffer) {
    if (buffer != NO_BUFFER && idleBytes + buffer.length <= MAX_IDLE_BYTES) {
      idle.add(buffer);
      idleBytes += buffer.length;
    }
  }

  /** Grows with some to spare, since the next page is often a little larger. */
  private static byte[] atLeast(byte[] buffer, int length) {
    return buffer.length >= length ? buffer : new byte[length + length / 8];
  }

  @Override
  public void close() {
    decompressor.close();
    idle.clear();
    idleBytes = 0;
    seam = NO_BUFFER;
  }
}
