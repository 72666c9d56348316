package dev.frazil.engine.batch;

import java.util.Arrays;

/** Holds long, time and timestamps in their type's unit, and short decimals unscaled. */
public final class LongVector extends Vector {
  private long[] values = new long[0];

  public long[] values() {
    return values;
  }

  @Override
  void grow(int capacity) {
    values = Arrays.copyOf(values, capacity);
  }
}
