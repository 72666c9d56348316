package dev.frazil.vectorized.internal.write.encoding;

import dev.frazil.vectorized.internal.BloomBlocks;
import dev.frazil.vectorized.internal.LittleEndian;
import dev.frazil.vectorized.internal.XxHash64;
import java.util.Arrays;

/**
 * Parquet's split-block bloom filter for one column chunk. Hashes wait in a list while that is
 * smaller than the filter, so that a small file takes little memory.
 */
public final class BloomFilter {
  private static final int BLOCK_BYTES = 32;
  private static final int BLOCK_WORDS = BloomBlocks.WORDS;
  private static final int MAX_BYTES = 128 << 20;

  private final Sizing sizing;
  private long[] hashes = new long[0];
  private int hashCount;
  private int[] words = new int[0];

  /**
   * How large filters are.
   *
   * @param adaptive whether a filter shrinks as far as the share of false positives allows
   */
  public record Sizing(int bytes, double falsePositiveShare, boolean adaptive) {
    public Sizing {
      bytes = Integer.highestOneBit(Math.max(BLOCK_BYTES, Math.min(bytes, MAX_BYTES)));
    }

    /** Returns the smallest size that keeps the share for so many distinct values. */
    public static int bytesFor(long distinctValues, double falsePositiveShare) {
      double bytes = -distinctValues / Math.log1p(-Math.pow(falsePositiveShare, 1.0 / BLOCK_WORDS));
      int bounded = (int) Math.max(BLOCK_BYTES, Math.min(Math.ceil(bytes), MAX_BYTES));
      return Integer.highestOneBit(bounded - 1) << 1;
    }
  }

  public BloomFilter(Sizing sizing) {
    this.sizing = sizing;
  }

  /** Adds PLAIN values, each of a fixed width, or led by its length where the width is zero. */
  public void addPlain(ByteSink plain, int width) {
    byte[] data = plain.array();
    for (int position = 0; position < plain.size(); ) {
      int length = width;
      if (width == 0) {
        length = LittleEndian.intAt(data, position);
        position += Integer.BYTES;
      }
      add(XxHash64.hash(data, position, length));
      position += length;
    }
  }

  public long retainedBytes() {
    return (long) hashes.length * Long.BYTES + (long) words.length * Integer.BYTES;
  }

  /** Returns the bit set, after which nothing more is added. */
  public byte[] finish() {
    if (words.length == 0) {
      int enough = Sizing.bytesFor(2L * hashCount, sizing.falsePositiveShare());
      build(sizing.adaptive() ? Math.min(enough, sizing.bytes()) : sizing.bytes());
    }
    while (sizing.adaptive() && words.length > BLOCK_WORDS) {
      int[] half = halved();
      if (falsePositiveShare(half) > sizing.falsePositiveShare()) {
        break;
      }
      words = half;
    }
    byte[] bytes = new byte[words.length * Integer.BYTES];
    for (int index = 0; index < words.length; index++) {
      LittleEndian.putInt(bytes, index * Integer.BYTES, words[index]);
    }
    return bytes;
  }

  private void add(long hash) {
    if (words.length > 0) {
      set(hash);
      return;
    }
    if (hashCount == hashes.length) {
      hashes = Arrays.copyOf(hashes, Math.max(4, 2 * hashCount));
    }
    hashes[hashCount++] = hash;
    if (hashCount >= sizing.bytes() / Long.BYTES) {
      build(sizing.bytes());
    }
  }

  private void build(int bytes) {
    words = new int[bytes / Integer.BYTES];
    for (int index = 0; index < hashCount; index++) {
      set(hashes[index]);
    }
    hashes = new long[0];
  }

  private void set(long hash) {
    int first = BloomBlocks.firstWord(hash, words.length);
    for (int word = 0; word < BLOCK_WORDS; word++) {
      words[first + word] |= BloomBlocks.bit(hash, word);
    }
  }

  /**
   * A hash's top bits pick its block, so two neighbours merge into one of a filter half as large.
   */
  private int[] halved() {
    int[] half = new int[words.length / 2];
    for (int index = 0; index < half.length; index++) {
      int left = 2 * index - index % BLOCK_WORDS;
      half[index] = words[left] | words[left + BLOCK_WORDS];
    }
    return half;
  }

  private static double falsePositiveShare(int[] words) {
    double sum = 0;
    for (int first = 0; first < words.length; first += BLOCK_WORDS) {
      double allSet = 1;
      for (int word = 0; word < BLOCK_WORDS; word++) {
        allSet *= Integer.bitCount(words[first + word]) / (double) Integer.SIZE;
      }
      sum += allSet;
    }
    return sum * BLOCK_WORDS / words.length;
  }
}
