package dev.frazil.vectorized.internal.read.decode;

import dev.frazil.vectorized.internal.LittleEndian;
import dev.frazil.vectorized.internal.read.file.UnreadableException;
import java.util.Arrays;

/** Parquet's mix of repeated and bit-packed runs, which holds levels, ids and booleans. */
public final class HybridDecoder implements LevelDecoder {
  /** Four values of this width fit in a word, wherever in its first byte they start. */
  private static final int MAX_WIDTH_OF_FOUR = 14;

  private final PageBytes in;
  private final int width;
  private int leftInRun;
  private boolean packed;
  private int repeated;
  private long bitPosition;

  public HybridDecoder(PageBytes in, int width) {
    if (width > Integer.SIZE) {
      throw UnreadableException.damaged("a page declares values of " + width + " bits");
    }
    this.in = in;
    this.width = width;
  }

  @Override
  public void read(int[] out, int offset, int count) {
    int end = offset + count;
    int at = offset;
    while (at < end) {
      int step = step(end - at);
      if (packed) {
        unpack(out, at, at + step);
      } else {
        Arrays.fill(out, at, at + step, repeated);
      }
      at += step;
    }
  }

  void skip(int count) {
    int left = count;
    while (left > 0) {
      int step = step(left);
      bitPosition += (long) step * width;
      left -= step;
    }
  }

  @Override
  public boolean skipRunOf(int level, int count) {
    while (leftInRun == 0) {
      startRun();
    }
    if (packed || repeated != level || leftInRun < count) {
      return false;
    }
    leftInRun -= count;
    return true;
  }

  private int step(int wanted) {
    while (leftInRun == 0) {
      startRun();
    }
    int step = Math.min(wanted, leftInRun);
    leftInRun -= step;
    return step;
  }

  private void startRun() {
    long header = in.varint();
    long length = Math.min(header >>> 1, Integer.MAX_VALUE);
    packed = (header & 1) == 1;
    if (packed) {
      // Some writers cut the last run short instead of padding it.
      long bytes = Math.min(length * width, in.remaining());
      bitPosition = 8L * in.take(bytes);
      leftInRun = (int) Math.min(width == 0 ? 8 * length : 8 * bytes / width, Integer.MAX_VALUE);
    } else {
      int bytes = (width + 7) / 8;
      repeated =
          (int) (LittleEndian.longAt(in.array(), in.take(bytes)) & ((1L << (8 * bytes)) - 1));
      leftInRun = (int) length;
    }
  }

  private void unpack(int[] out, int from, int to) {
    byte[] data = in.array();
    int bits = width;
    int mask = (int) ((1L << bits) - 1);
    long bit = bitPosition;
    int at = from;
    if (bits <= MAX_WIDTH_OF_FOUR) {
      for (; at < to - 3; at += 4) {
        long word = LittleEndian.longAt(data, (int) (bit >>> 3)) >>> (bit & 7);
        out[at] = (int) word & mask;
        out[at + 1] = (int) (word >>> bits) & mask;
        out[at + 2] = (int) (word >>> (2 * bits)) & mask;
        out[at + 3] = (int) (word >>> (3 * bits)) & mask;
        bit += 4L * bits;
      }
    }
    for (; at < to; at++) {
      out[at] = (int) (LittleEndian.longAt(data, (int) (bit >>> 3)) >>> (bit & 7)) & mask;
      bit += bits;
    }
    bitPosition = bit;
  }
}
