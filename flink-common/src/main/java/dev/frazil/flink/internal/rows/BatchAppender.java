package dev.frazil.flink.internal.rows;

import dev.frazil.engine.batch.Batch;
import dev.frazil.engine.batch.BytesVector;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;
import org.apache.iceberg.Schema;

/**
 * Copies rows into one batch, matching columns by name. A row is done with when {@link #append}
 * returns, so the caller may reuse it. After a refused row the batch is unusable until {@link
 * #reset}.
 */
public final class BatchAppender {
  /** Strings and binaries beyond this size fill a batch early, so wide rows need little heap. */
  private static final long FULL_BYTES = 4L << 20;

  private final Batch batch;
  private final FieldsAppender fields;
  private final BytesVector[] byteVectors;
  private int rows;

  private BatchAppender(RowType input, Batch batch, AppenderChoice choice) {
    this.batch = batch;
    this.fields = choice.fields("", input, batch.schema().asStruct(), batch::column);
    this.byteVectors = choice.byteVectors();
  }

  /**
   * Returns an appender that stores every column of the input. A column that the input lacks gets
   * its write default, or null.
   *
   * @throws IllegalArgumentException if the batch's schema cannot hold the input without loss
   */
  public static BatchAppender of(RowType input, Batch batch) {
    return new BatchAppender(input, batch, new AppenderChoice(false));
  }

  /** Returns an appender for a batch that holds just some of the input's columns. */
  public static BatchAppender projecting(RowType input, Batch batch) {
    return new BatchAppender(input, batch, new AppenderChoice(true));
  }

  /** Throws what {@link #of} would throw for a batch of this schema. */
  public static void check(RowType input, Schema schema) {
    of(input, new Batch(schema, 0));
  }

  /**
   * Copies a row, whatever its kind.
   *
   * @throws IllegalArgumentException if a value does not fit its column
   */
  public void append(RowData row) {
    fields.append(row, rows);
    rows++;
  }

  public boolean isEmpty() {
    return rows == 0;
  }

  public boolean isFull() {
    if (rows == batch.capacity()) {
      return true;
    }
    long bytes = 0;
    for (BytesVector vector : byteVectors) {
      bytes += vector.usedBytes();
    }
    return bytes >= FULL_BYTES;
  }

  /** Returns the batch with the rows appended so far, all selected. */
  public Batch batch() {
    batch.setRowCount(rows);
    return batch;
  }

  public void reset() {
    batch.reset();
    rows = 0;
  }
}
