package dev.frazil.engine.batch;

import java.util.Arrays;

/** Holds float. */
public final class FloatVector extends Vector {
  private float[] values = new float[0];

  public float[] values() {
    return values;
  }

  @Override
  void grow(int capacity) {
    values = Arrays.copyOf(values, capacity);
  }
}
