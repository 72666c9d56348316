package dev.frazil.vectorized.internal.read.decode;

import dev.frazil.engine.batch.IntVector;
import dev.frazil.engine.batch.LongVector;
import dev.frazil.engine.batch.Vector;
import dev.frazil.vectorized.internal.LittleEndian;
import dev.frazil.vectorized.internal.read.file.Limits;
import dev.frazil.vectorized.internal.read.file.UnreadableException;

/** DELTA_BINARY_PACKED. Sums wrap around, so 32-bit values are the low half of 64-bit ones. */
final class DeltaDecoder implements ValueDecoder {
  private static final int MAX_BLOCK_VALUES = 1 << 24;

  private final PageBytes in;
  private final int miniblocksPerBlock;
  private final int miniblockValues;
  private long valuesLeft;
  private long last;
  private long minDelta;
  private int miniblocksLeft;
  private int nextWidthAt;
  private int width;
  private long mask;
  private long bit;

  /** The header's value comes first, as a miniblock of one value with no delta. */
  private int leftInMiniblock = 1;

  DeltaDecoder(PageBytes in) {
    this.in = in;
    long blockValues = in.varint();
    long miniblocks = in.varint();
    if (miniblocks <= 0
        || miniblocks > blockValues
        || blockValues > MAX_BLOCK_VALUES
        || blockValues % (8 * miniblocks) != 0) {
      throw UnreadableException.damaged(
          "a delta page has blocks of %d values in %d parts".formatted(blockValues, miniblocks));
    }
    miniblocksPerBlock = (int) miniblocks;
    miniblockValues = (int) (blockValues / miniblocks);
    valuesLeft = in.varint();
    last = in.zigzag();
  }

  /** Decodes a whole run of lengths, and leaves the cursor just after it. */
  static int[] lengths(PageBytes in, int maxCount) {
    DeltaDecoder decoder = new DeltaDecoder(in);
    long count = decoder.valuesLeft;
    if (count < 0 || count > maxCount) {
      throw UnreadableException.damaged(
          "a page of %d values holds %d lengths".formatted(maxCount, count));
    }
    Limits.checkBytes(Integer.BYTES * count, "the lengths of a page");
    int[] lengths = new int[(int) count];
    decoder.read(lengths, 0, lengths.length);
    return lengths;
  }

  @Override
  public void read(Vector out, int offset, int count) {
    if (out instanceof LongVector longs) {
      claim(count);
      long[] values = longs.values();
      for (int row = offset; row < offset + count; row++) {
        values[row] = next();
      }
    } else {
      read(((IntVector) out).values(), offset, count);
    }
  }

  private void read(int[] values, int offset, int count) {
    claim(count);
    for (int row = offset; row < offset + count; row++) {
      values[row] = (int) next();
    }
  }

  @Override
  public void skip(int count) {
    claim(count);
    for (int value = 0; value < count; value++) {
      next();
    }
  }

  private void claim(int count) {
    if (count > valuesLeft) {
      throw PageBytes.endsEarly();
    }
    valuesLeft -= count;
  }

  private long next() {
    if (leftInMiniblock == 0) {
      startMiniblock();
    }
    leftInMiniblock--;
    byte[] data = in.array();
    int at = (int) (bit >>> 3);
    int shift = (int) (bit & 7);
    long delta = LittleEndian.longAt(data, at) >>> shift;
    if (shift + width > Long.SIZE) {
      delta |= (long) data[at + Long.BYTES] << (Long.SIZE - shift);
    }
    bit += width;
    last += minDelta + (delta & mask);
    return last;
  }

  private void startMiniblock() {
    if (miniblocksLeft == 0) {
      minDelta = in.zigzag();
      nextWidthAt = in.take(miniblocksPerBlock);
      miniblocksLeft = miniblocksPerBlock;
    }
    miniblocksLeft--;
    width = in.array()[nextWidthAt++] & 0xFF;
    if (width > Long.SIZE) {
      throw UnreadableException.damaged("a page declares deltas of " + width + " bits");
    }
    mask = width == Long.SIZE ? -1 : (1L << width) - 1;
    // Some writers cut the last miniblock short instead of padding it.
    long bytes = Math.min((long) width * miniblockValues / 8, in.remaining());
    bit = 8L * in.take(bytes);
    leftInMiniblock = width == 0 ? miniblockValues : (int) (8 * bytes / width);
    if (leftInMiniblock == 0) {
      throw PageBytes.endsEarly();
    }
  }
}
