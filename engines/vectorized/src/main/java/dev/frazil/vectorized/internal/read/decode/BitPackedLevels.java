package dev.frazil.vectorized.internal.read.decode;

import dev.frazil.vectorized.internal.LittleEndian;

/** Levels in the deprecated BIT_PACKED encoding, whose highest bit comes first. */
public final class BitPackedLevels implements LevelDecoder {
  private final byte[] data;
  private final int width;
  private long bit;

  /** Takes the bytes of all the page's levels from the page. */
  public BitPackedLevels(PageBytes page, int width, int count) {
    this.data = page.array();
    this.width = width;
    this.bit = 8L * page.take(((long) width * count + 7) / 8);
  }

  @Override
  public void read(int[] out, int offset, int count) {
    for (int at = offset; at < offset + count; at++) {
      int word = Integer.reverseBytes(LittleEndian.intAt(data, (int) (bit >>> 3)));
      out[at] = (word << (int) (bit & 7)) >>> (Integer.SIZE - width);
      bit += width;
    }
  }

  @Override
  public boolean skipRunOf(int level, int count) {
    return false;
  }
}
