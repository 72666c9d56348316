package dev.frazil.vectorized.internal.read.decode;

import dev.frazil.engine.batch.Vector;

/** Turns values of a Parquet physical type into values of an Iceberg type. */
interface Conversion {
  /** Converts the first rows of one vector into the rows of another from an offset on. */
  void apply(Vector from, int count, Vector to, int offset);
}
