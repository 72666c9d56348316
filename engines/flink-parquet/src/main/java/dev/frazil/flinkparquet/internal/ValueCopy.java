package dev.frazil.flinkparquet.internal;

import dev.frazil.engine.batch.Vector;
import org.apache.flink.table.data.columnar.vector.ColumnVector;

/** Moves a value that is not null from Flink's vector to the same row of a batch's. */
@FunctionalInterface
interface ValueCopy {
  /** Throws an {@link ArithmeticException} if the value does not fit. */
  void apply(ColumnVector from, Vector to, int row);
}
