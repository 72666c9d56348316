package dev.frazil.vectorized.internal.write.column;

import dev.frazil.vectorized.internal.LittleEndian;
import java.util.Arrays;

/** Finds the least and greatest of values in one array. Their first eight bytes mostly decide. */
final class BytesRange {
  private final byte[] data;
  private final long signFlip;
  private long minPrefix = Long.MAX_VALUE;
  private long maxPrefix = Long.MIN_VALUE;
  private int minFrom = -1;
  private int minTo;
  private int maxFrom = -1;
  private int maxTo;

  /** Signed values are big-endian numbers of one length; others compare as unsigned bytes. */
  BytesRange(byte[] data, boolean signed) {
    this.data = data;
    this.signFlip = signed ? 0 : Long.MIN_VALUE;
  }

  void add(int from, int length) {
    long prefix = Long.reverseBytes(LittleEndian.prefixAt(data, from, length)) ^ signFlip;
    if (prefix <= minPrefix || prefix >= maxPrefix) {
      widen(prefix, from, from + length);
    }
  }

  private void widen(long prefix, int from, int to) {
    if (minFrom < 0
        || prefix < minPrefix
        || (prefix == minPrefix
            && Arrays.compareUnsigned(data, from, to, data, minFrom, minTo) < 0)) {
      minPrefix = prefix;
      minFrom = from;
      minTo = to;
    }
    if (maxFrom < 0
        || prefix > maxPrefix
        || (prefix == maxPrefix
            && Arrays.compareUnsigned(data, from, to, data, maxFrom, maxTo) > 0)) {
      maxPrefix = prefix;
      maxFrom = from;
      maxTo = to;
    }
  }

  byte[] min() {
    return Arrays.copyOfRange(data, minFrom, minTo);
  }

  byte[] max() {
    return Arrays.copyOfRange(data, maxFrom, maxTo);
  }
}
