package dev.frazil.vectorized.internal.read.column;

import dev.frazil.engine.batch.BooleanVector;
import dev.frazil.engine.batch.BytesVector;
import dev.frazil.engine.batch.DoubleVector;
import dev.frazil.engine.batch.FloatVector;
import dev.frazil.engine.batch.IntVector;
import dev.frazil.engine.batch.LongVector;
import dev.frazil.engine.batch.Vector;

/**
 * Makes room for nulls among values that were read densely. The loops run backwards and write null
 * slots too, which spares them a branch that cannot be predicted.
 */
final class Nulls {
  private Nulls() {}

  /** Moves the values at an offset out to the slots whose level is the highest. */
  static void spread(
      Vector out, int offset, int values, int slots, int[] levels, int firstLevel, int highest) {
    boolean[] nulls = out.nullsToFill();
    for (int slot = 0; slot < slots; slot++) {
      nulls[offset + slot] = levels[firstLevel + slot] != highest;
    }
    int lastValue = offset + values - 1;
    int lastSlot = offset + slots - 1;
    if (out instanceof LongVector longs) {
      move(longs.values(), nulls, lastValue, lastSlot);
    } else if (out instanceof IntVector ints) {
      move(ints.values(), nulls, lastValue, lastSlot);
    } else if (out instanceof BytesVector bytes) {
      move(bytes.starts(), nulls, lastValue, lastSlot);
      move(bytes.lengths(), nulls, lastValue, lastSlot);
    } else if (out instanceof DoubleVector doubles) {
      move(doubles.values(), nulls, lastValue, lastSlot);
    } else if (out instanceof FloatVector floats) {
      move(floats.values(), nulls, lastValue, lastSlot);
    } else {
      move(((BooleanVector) out).values(), nulls, lastValue, lastSlot);
    }
  }

  private static void move(long[] values, boolean[] nulls, int lastValue, int lastSlot) {
    int from = lastValue;
    for (int to = lastSlot; to > from && from >= 0; to--) {
      values[to] = values[from];
      from -= nulls[to] ? 0 : 1;
    }
  }

  private static void move(int[] values, boolean[] nulls, int lastValue, int lastSlot) {
    int from = lastValue;
    for (int to = lastSlot; to > from && from >= 0; to--) {
      values[to] = values[from];
      from -= nulls[to] ? 0 : 1;
    }
  }

  private static void move(double[] values, boolean[] nulls, int lastValue, int lastSlot) {
    int from = lastValue;
    for (int to = lastSlot; to > from && from >= 0; to--) {
      values[to] = values[from];
      from -= nulls[to] ? 0 : 1;
    }
  }

  private static void move(float[] values, boolean[] nulls, int lastValue, int lastSlot) {
    int from = lastValue;
    for (int to = lastSlot; to > from && from >= 0; to--) {
      values[to] = values[from];
      from -= nulls[to] ? 0 : 1;
    }
  }

  private static void move(boolean[] values, boolean[] nulls, int lastValue, int lastSlot) {
    int from = lastValue;
    for (int to = lastSlot; to > from && from >= 0; to--) {
      values[to] = values[from];
      from -= nulls[to] ? 0 : 1;
    }
  }
}
