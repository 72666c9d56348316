package dev.frazil.vectorized.internal;

/** Where a hash's bits lie in Parquet's split-block bloom filter: one in each word of one block. */
public final class BloomBlocks {
  public static final int WORDS = 8;

  private static final int[] SALTS = {
    0x47b6137b, 0x44974d91, 0x8824ad5b, 0xa2b7289d, 0x705495c7, 0x2df1424b, 0x9efc4947, 0x5c6bfb31
  };

  private BloomBlocks() {}

  public static int firstWord(long hash, int wordCount) {
    return (int) (((hash >>> 32) * (wordCount / WORDS)) >>> 32) * WORDS;
  }

  /** Returns the mask of the hash's bit in one of its block's words. */
  public static int bit(long hash, int word) {
    return 1 << (((int) hash * SALTS[word]) >>> 27);
  }
}
