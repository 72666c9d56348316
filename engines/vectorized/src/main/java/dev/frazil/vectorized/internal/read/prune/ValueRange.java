package dev.frazil.vectorized.internal.read.prune;

import org.jspecify.annotations.Nullable;

/** What statistics say about a chunk or a page. A bound is null if unknown, and ignores NaN. */
record ValueRange(
    boolean mayHaveNulls, boolean mayHaveValues, @Nullable Object min, @Nullable Object max) {
  static final ValueRange ALL_NULL = new ValueRange(true, false, null, null);
}
