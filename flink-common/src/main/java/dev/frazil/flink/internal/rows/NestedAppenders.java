package dev.frazil.flink.internal.rows;

import dev.frazil.engine.batch.RepeatedVector;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RowData;

/** The appenders of structs, lists and maps. */
final class NestedAppenders {
  private NestedAppenders() {}

  private static void appendEntries(ArrayData array, ValueAppender appender, int first) {
    RowData entries = new ArrayAsRow(array);
    for (int i = 0; i < array.size(); i++) {
      if (array.isNullAt(i)) {
        appender.appendNull(first + i);
      } else {
        appender.append(entries, i, first + i);
      }
    }
  }

  static final class Structs extends ValueAppender {
    private final FieldsAppender fields;

    Structs(Target target, FieldsAppender fields) {
      super(target);
      this.fields = fields;
    }

    @Override
    void append(RowData from, int position, int row) {
      fields.append(from.getRow(position, fields.arity()), row);
    }
  }

  static final class Lists extends ValueAppender {
    private final RepeatedVector vector;
    private final ValueAppender elements;

    Lists(Target target, ValueAppender elements) {
      super(target);
      this.vector = (RepeatedVector) target.vector();
      this.elements = elements;
    }

    @Override
    void append(RowData from, int position, int row) {
      ArrayData array = from.getArray(position);
      appendEntries(array, elements, vector.startRow(row, array.size()));
    }
  }

  static final class Maps extends ValueAppender {
    private final RepeatedVector vector;
    private final ValueAppender keys;
    private final ValueAppender values;

    Maps(Target target, ValueAppender keys, ValueAppender values) {
      super(target);
      this.vector = (RepeatedVector) target.vector();
      this.keys = keys;
      this.values = values;
    }

    @Override
    void append(RowData from, int position, int row) {
      MapData map = from.getMap(position);
      int first = vector.startRow(row, map.size());
      appendEntries(map.keyArray(), keys, first);
      appendEntries(map.valueArray(), values, first);
    }
  }
}
