package dev.frazil.vectorized.internal.read.decode;

import dev.frazil.engine.batch.BytesVector;
import dev.frazil.engine.batch.Vector;
import dev.frazil.vectorized.internal.read.file.UnreadableException;
import java.util.Arrays;

/** DELTA_BYTE_ARRAY: each value is a prefix of the one before it, and a suffix. */
final class DeltaPrefixDecoder implements ValueDecoder {
  private final PageBytes in;
  private final int fixedLength;
  private final int[] prefixes;
  private final int[] suffixes;
  private int next;
  private byte[] value = new byte[64];
  private int length;

  /** Takes a fixed length of 0 for values of any length. */
  DeltaPrefixDecoder(PageBytes in, int maxCount, int fixedLength) {
    this.in = in;
    this.fixedLength = fixedLength;
    this.prefixes = DeltaDecoder.lengths(in, maxCount);
    this.suffixes = DeltaDecoder.lengths(in, maxCount);
  }

  @Override
  public void read(Vector out, int offset, int count) {
    BytesVector bytes = (BytesVector) out;
    int[] starts = bytes.starts();
    int[] lengths = bytes.lengths();
    for (int row = offset; row < offset + count; row++) {
      // Repeats of a long value cost a page nothing, so they must cost a batch nothing either.
      boolean hasNewBytes = advance() || row == offset;
      starts[row] = hasNewBytes ? ByteValues.copy(value, 0, length, bytes) : starts[row - 1];
      lengths[row] = length;
    }
  }

  @Override
  public void skip(int count) {
    for (int skipped = 0; skipped < count; skipped++) {
      advance();
    }
  }

  /** Builds the next value, and returns whether it has a suffix. */
  private boolean advance() {
    if (next >= prefixes.length || next >= suffixes.length) {
      throw PageBytes.endsEarly();
    }
    int prefix = prefixes[next];
    int suffix = suffixes[next++];
    int start = in.take(suffix);
    if (prefix < 0 || prefix > length || (fixedLength > 0 && prefix + suffix != fixedLength)) {
      throw UnreadableException.damaged("a delta page holds a prefix of an impossible length");
    }
    length = prefix + suffix;
    if (length > value.length) {
      value = Arrays.copyOf(value, Math.max(length, value.length + value.length / 2));
    }
    System.arraycopy(in.array(), start, value, prefix, suffix);
    return suffix > 0;
  }
}
