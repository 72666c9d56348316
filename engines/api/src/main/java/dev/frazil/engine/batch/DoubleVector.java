package dev.frazil.engine.batch;

import java.util.Arrays;

/** Holds double. */
public final class DoubleVector extends Vector {
  private double[] values = new double[0];

  public double[] values() {
    return values;
  }

  @Override
  void grow(int capacity) {
    values = Arrays.copyOf(values, capacity);
  }
}
