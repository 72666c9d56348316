package dev.frazil.vectorized.internal.read.decode;

import java.util.Arrays;

/** The levels of a column whose highest level is 0, which a page does not store. */
public final class ZeroLevels implements LevelDecoder {
  public static final ZeroLevels INSTANCE = new ZeroLevels();

  private ZeroLevels() {}

  @Override
  public void read(int[] out, int offset, int count) {
    Arrays.fill(out, offset, offset + count, 0);
  }

  @Override
  public boolean skipRunOf(int level, int count) {
    return level == 0;
  }
}
