package dev.frazil.flink.internal.rows;

import dev.frazil.engine.batch.Vector;
import dev.frazil.engine.internal.VectorValues;
import java.util.List;
import org.apache.flink.table.data.RowData;
import org.apache.iceberg.types.Types;

/** Copies the fields of a row, or of a struct inside one, into their vectors. */
final class FieldsAppender {
  /** A field that the input lacks. */
  record Absent(Types.NestedField field, Vector vector) {}

  private final String path;
  private final int arity;
  private final int[] positions;
  private final ValueAppender[] appenders;
  private final Absent[] absent;

  FieldsAppender(
      String path,
      int arity,
      List<Integer> positions,
      List<ValueAppender> appenders,
      List<Absent> absent) {
    this.path = path;
    this.arity = arity;
    this.positions = positions.stream().mapToInt(Integer::intValue).toArray();
    this.appenders = appenders.toArray(ValueAppender[]::new);
    this.absent = absent.toArray(Absent[]::new);
  }

  int arity() {
    return arity;
  }

  void append(RowData from, int row) {
    if (from.getArity() != arity) {
      throw wrongArity(from);
    }
    for (int i = 0; i < appenders.length; i++) {
      int position = positions[i];
      if (from.isNullAt(position)) {
        appenders[i].appendNull(row);
      } else {
        appenders[i].append(from, position, row);
      }
    }
    for (Absent missing : absent) {
      VectorValues.set(
          missing.vector(), missing.field().type(), row, missing.field().writeDefault());
    }
  }

  private IllegalArgumentException wrongArity(RowData from) {
    return new IllegalArgumentException(
        "%s has %d fields, but the input's schema declares %d"
            .formatted(path.isEmpty() ? "A row" : "A value of " + path, from.getArity(), arity));
  }
}
