package dev.frazil.vectorized.internal.write.column;

import org.jspecify.annotations.Nullable;

/**
 * Counts and exact bounds of a page, a chunk or a file. The count of values includes nulls and
 * NaNs. The bounds are PLAIN values without a length, and leave NaN out.
 *
 * @param uuidSigns a bit for each combination of signs that the two halves of a UUID have had
 */
public record ValueStats(
    long values,
    long nulls,
    long nans,
    byte @Nullable [] min,
    byte @Nullable [] max,
    int uuidSigns) {
  public static final ValueStats EMPTY = new ValueStats(0, 0, 0, null, null);

  ValueStats(long values, long nulls, long nans, byte @Nullable [] min, byte @Nullable [] max) {
    this(values, nulls, nans, min, max, 0);
  }

  /**
   * Returns false for UUIDs of mixed signs. The specifications order them as unsigned bytes, but
   * Iceberg's Java library as two signed longs, and by such bounds it skips rows that match.
   */
  public boolean hasAgreedOrder() {
    return Integer.bitCount(uuidSigns) <= 1;
  }

  public ValueStats plus(ValueStats other, Leaf leaf) {
    return new ValueStats(
        values + other.values,
        nulls + other.nulls,
        nans + other.nans,
        min == null || (other.min != null && leaf.compare(other.min, min) < 0) ? other.min : min,
        max == null || (other.max != null && leaf.compare(other.max, max) > 0) ? other.max : max,
        uuidSigns | other.uuidSigns);
  }
}
