package dev.frazil.vectorized.internal.read.decode;

/** The repetition or definition levels of one page. */
public interface LevelDecoder {
  void read(int[] out, int offset, int count);

  /** Moves past the levels if it is cheap to see that they all have this value. */
  boolean skipRunOf(int level, int count);
}
