package dev.frazil.vectorized.internal.write.column;

import java.util.Arrays;
import org.apache.iceberg.types.Types;
import org.apache.parquet.format.Statistics;

/** Turns exact bounds into those that Parquet stores: of limited length, and safe around zero. */
final class StoredBounds {
  // Long enough for the paths in a position delete file.
  private static final int MAX_CHUNK_BOUND_BYTES = 1024;

  private StoredBounds() {}

  static Statistics ofChunk(Leaf leaf, ValueStats stats) {
    Statistics stored = new Statistics().setNull_count(stats.nulls());
    // Engines disagree on where NaN sorts, so bounds beside one would mislead some of them.
    if (stats.min() != null && stats.max() != null && stats.nans() == 0 && stats.hasAgreedOrder()) {
      byte[] min = lower(leaf, stats.min(), MAX_CHUNK_BOUND_BYTES);
      byte[] max = upper(leaf, stats.max(), MAX_CHUNK_BOUND_BYTES);
      stored
          .setMin_value(min)
          .setMax_value(max)
          .setIs_min_value_exact(Arrays.equals(min, stats.min()))
          .setIs_max_value_exact(Arrays.equals(max, stats.max()));
    }
    return stored;
  }

  static byte[] lower(Leaf leaf, byte[] min, int maxBytes) {
    if (isZero(leaf, min)) {
      byte[] negativeZero = new byte[min.length];
      negativeZero[min.length - 1] = (byte) 0x80;
      return negativeZero;
    }
    if (leaf.width() > 0 || min.length <= maxBytes) {
      return min;
    }
    int length = maxBytes;
    while (length > 0 && continuesCharacter(leaf, min[length])) {
      length--;
    }
    return Arrays.copyOf(min, length);
  }

  static byte[] upper(Leaf leaf, byte[] max, int maxBytes) {
    if (isZero(leaf, max)) {
      return new byte[max.length];
    }
    if (leaf.width() > 0 || max.length <= maxBytes) {
      return max;
    }
    for (int last = maxBytes - 1; last >= 0; last--) {
      if (!continuesCharacter(leaf, max[last + 1]) && canIncrement(leaf, max[last] & 0xFF)) {
        byte[] bound = Arrays.copyOf(max, last + 1);
        bound[last]++;
        return bound;
      }
    }
    return max;
  }

  private static boolean isZero(Leaf leaf, byte[] plain) {
    return (leaf.type() instanceof Types.FloatType || leaf.type() instanceof Types.DoubleType)
        && Leaf.floatingPoint(plain) == 0;
  }

  private static boolean continuesCharacter(Leaf leaf, byte value) {
    return leaf.type() instanceof Types.StringType && (value & 0xC0) == 0x80;
  }

  /** For text, tells whether the last byte of a character stays one that UTF-8 allows there. */
  private static boolean canIncrement(Leaf leaf, int value) {
    return leaf.type() instanceof Types.StringType ? value != 0x7F && value < 0xBF : value < 0xFF;
  }
}
