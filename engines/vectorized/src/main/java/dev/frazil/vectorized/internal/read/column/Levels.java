package dev.frazil.vectorized.internal.read.column;

import dev.frazil.vectorized.internal.read.file.Limits;
import java.util.Arrays;

/** The levels of the values that a leaf has just read, from which its groups get their shape. */
final class Levels {
  int[] repetitions = new int[0];
  int[] definitions = new int[0];
  int count;

  void reserve(long values) {
    if (values > definitions.length) {
      Limits.checkBytes(2 * Long.BYTES * values, "one column of a batch");
      int capacity = (int) Math.max(values, 2L * definitions.length);
      repetitions = Arrays.copyOf(repetitions, capacity);
      definitions = Arrays.copyOf(definitions, capacity);
    }
  }
}
