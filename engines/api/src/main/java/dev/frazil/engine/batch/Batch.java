package dev.frazil.engine.batch;

import org.apache.iceberg.Schema;

/**
 * Consecutive rows, as one vector for each top-level field of a schema, and a selection of the rows
 * that count. A batch is reused: its content lasts until the next {@link #reset}.
 */
public final class Batch {
  private final Schema schema;
  private final Vector[] columns;
  private final int[] selection;
  private int rowCount;
  private int selectedCount;
  private int identityPrefix;
  private long firstPosition;

  public Batch(Schema schema, int capacity) {
    this(
        schema,
        schema.columns().stream().map(field -> Vector.of(field.type())).toArray(Vector[]::new),
        capacity);
  }

  /** Makes a batch over vectors that fit the schema, which another batch may hold too. */
  public Batch(Schema schema, Vector[] columns, int capacity) {
    this.schema = schema;
    this.columns = columns;
    this.selection = new int[capacity];
    for (Vector column : columns) {
      column.reserve(capacity);
    }
  }

  public Schema schema() {
    return schema;
  }

  public int capacity() {
    return selection.length;
  }

  public int columnCount() {
    return columns.length;
  }

  public Vector column(int index) {
    return columns[index];
  }

  /** Returns how many rows the vectors hold, selected or not. */
  public int rowCount() {
    return rowCount;
  }

  /** Declares how many rows the vectors hold, and selects them all. */
  public void setRowCount(int rows) {
    for (int row = identityPrefix; row < rows; row++) {
      selection[row] = row;
    }
    identityPrefix = Math.max(identityPrefix, rows);
    rowCount = rows;
    selectedCount = rows;
  }

  public int selectedCount() {
    return selectedCount;
  }

  /** Returns the selected rows, ascending, in the first {@link #selectedCount} elements. */
  public int[] selection() {
    return selection;
  }

  /** Declares that the caller has written this many rows into {@link #selection}. */
  public void setSelectedCount(int count) {
    selectedCount = count;
    identityPrefix = 0;
  }

  /** Returns a row's position in the file that it was read from. */
  public long position(int row) {
    return firstPosition + row;
  }

  public void setFirstPosition(long position) {
    firstPosition = position;
  }

  public void reset() {
    for (Vector column : columns) {
      column.reset();
    }
    rowCount = 0;
    selectedCount = 0;
    firstPosition = 0;
  }
}
