package dev.frazil.engine.batch;

import java.util.Arrays;

/** Holds int, and date as days since 1970-01-01. */
public final class IntVector extends Vector {
  private int[] values = new int[0];

  public int[] values() {
    return values;
  }

  @Override
  void grow(int capacity) {
    values = Arrays.copyOf(values, capacity);
  }
}
