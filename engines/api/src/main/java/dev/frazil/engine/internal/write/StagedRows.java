package dev.frazil.engine.internal.write;

import dev.frazil.engine.batch.Batch;
import dev.frazil.engine.batch.StructVector;
import dev.frazil.engine.batch.Vector;
import org.apache.iceberg.Schema;

/** The rows of a partition that is still too small to be worth an open file's buffers. */
final class StagedRows {
  private static final int FIRST_CAPACITY = 8;

  private final StructVector columns;
  private int count;

  StagedRows(Schema schema) {
    this.columns = (StructVector) Vector.of(schema.asStruct());
  }

  int count() {
    return count;
  }

  long retainedBytes() {
    return VectorCopy.retainedBytes(columns);
  }

  void add(Batch batch, int[] rows, int from, int to) {
    columns.reserve(Math.max(FIRST_CAPACITY, count + to - from));
    for (int column = 0; column < batch.columnCount(); column++) {
      Vector source = batch.column(column);
      Vector target = columns.child(column);
      for (int index = from; index < to; index++) {
        VectorCopy.row(source, rows[index], target, count + index - from);
      }
    }
    count += to - from;
  }

  /** Fills the batch with as many rows as it holds, starting with the given one. */
  void copyTo(Batch batch, int firstRow) {
    int rows = Math.min(batch.capacity(), count - firstRow);
    batch.reset();
    for (int column = 0; column < batch.columnCount(); column++) {
      Vector source = columns.child(column);
      Vector target = batch.column(column);
      for (int row = 0; row < rows; row++) {
        VectorCopy.row(source, firstRow + row, target, row);
      }
    }
    batch.setRowCount(rows);
  }
}
