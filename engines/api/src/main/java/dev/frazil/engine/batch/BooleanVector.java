package dev.frazil.engine.batch;

import java.util.Arrays;

/** Holds boolean, and the type unknown, all of whose rows are null. */
public final class BooleanVector extends Vector {
  private boolean[] values = new boolean[0];

  public boolean[] values() {
    return values;
  }

  @Override
  void grow(int capacity) {
    values = Arrays.copyOf(values, capacity);
  }
}
