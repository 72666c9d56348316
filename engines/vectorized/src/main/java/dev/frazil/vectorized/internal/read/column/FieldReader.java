package dev.frazil.vectorized.internal.read.column;

import dev.frazil.engine.batch.Vector;

/**
 * Fills the vector of a field that the file holds. A slot is one of that vector's rows: a row of
 * the file or, inside a list or map, one of its entries.
 */
non-sealed interface FieldReader extends FieldSource {
  /** Reads rows of the file into the slots from an offset on, and returns how many they took. */
  int read(Vector out, int offset, int rows);

  /** Returns the levels, for the last read, of one leaf at or below this field. */
  Levels levels();
}
