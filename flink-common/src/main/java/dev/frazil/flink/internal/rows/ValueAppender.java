package dev.frazil.flink.internal.rows;

import dev.frazil.engine.batch.Vector;
import org.apache.flink.table.data.RowData;
import org.apache.iceberg.types.Type;

/** Copies values of one Flink type into one vector. */
abstract class ValueAppender {
  /** Where values go: a column, or a field, element, key or value inside one. */
  record Target(String path, Type type, boolean required, Vector vector) {}

  private final Target target;

  ValueAppender(Target target) {
    this.target = target;
  }

  /** Copies a value that is not null. */
  abstract void append(RowData from, int position, int row);

  final void appendNull(int row) {
    if (target.required()) {
      throw new IllegalArgumentException(
          "Column %s is required, but a row holds null there".formatted(target.path()));
    }
    target.vector().setNull(row);
  }

  final IllegalArgumentException cannotHold(Object value) {
    return new IllegalArgumentException(
        "Column %s of type %s cannot hold %s".formatted(target.path(), target.type(), value));
  }
}
