package dev.frazil.flink.source.internal.changelog;

import dev.frazil.flink.internal.types.FlinkTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.core.memory.MemorySegmentFactory;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.table.data.binary.BinarySegmentUtils;
import org.apache.flink.table.data.utils.ProjectedRowData;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.types.RowKind;
import org.apache.iceberg.types.Types;

/** Rows and keys in Flink's binary form, in which equal values have equal bytes. For one thread. */
final class BinaryRows {
  private final int arity;
  private final int[] output;
  private final RowDataSerializer rows;
  private final RowDataSerializer keys;
  private final List<RowData.FieldGetter> keyFields = new ArrayList<>();
  private final GenericRowData key;

  BinaryRows(ChangeLayout layout) {
    this.arity = layout.read().columns().size();
    this.output = IntStream.range(0, layout.outputColumns()).toArray();
    this.rows = new RowDataSerializer(layout.readType());
    this.keys =
        new RowDataSerializer(
            layout.keyIds().stream()
                .map(id -> FlinkTypes.toFlink(layout.read().findField(id)))
                .toArray(LogicalType[]::new));
    layout.keyIds().forEach(id -> keyFields.add(getter(layout.read().asStruct(), id)));
    this.key = new GenericRowData(keyFields.size());
  }

  boolean hasKey() {
    return !keyFields.isEmpty();
  }

  /** Returns the binary form of an insert, until the next call. */
  BinaryRowData binary(RowData row) {
    return rows.toBinaryRow(row);
  }

  /** Returns a row's key, until the next call. */
  BinaryRowData key(RowData row) {
    for (int i = 0; i < keyFields.size(); i++) {
      key.setField(i, keyFields.get(i).getFieldOrNull(row));
    }
    return keys.toBinaryRow(key);
  }

  static byte[] bytes(BinaryRowData row) {
    return BinarySegmentUtils.copyToBytes(row.getSegments(), row.getOffset(), row.getSizeInBytes());
  }

  BinaryRowData over(byte[] bytes) {
    BinaryRowData row = new BinaryRowData(arity);
    row.pointTo(MemorySegmentFactory.wrap(bytes), 0, bytes.length);
    return row;
  }

  /** Returns the columns to emit. It takes the bytes over, since they hold the kind. */
  RowData output(byte[] bytes, RowKind kind) {
    BinaryRowData row = over(bytes);
    row.setRowKind(kind);
    return output.length == arity ? row : ProjectedRowData.from(output).replaceRow(row);
  }

  /** Identifier fields may lie in structs, which then are required. */
  private static RowData.FieldGetter getter(Types.StructType struct, int fieldId) {
    int position = 0;
    while (Types.StructType.of(struct.fields().get(position)).asSchema().findField(fieldId)
        == null) {
      position++;
    }
    Types.NestedField field = struct.fields().get(position);
    if (field.fieldId() == fieldId) {
      return RowData.createFieldGetter(FlinkTypes.toFlink(field), position);
    }
    int at = position;
    int width = field.type().asStructType().fields().size();
    RowData.FieldGetter within = getter(field.type().asStructType(), fieldId);
    return row -> within.getFieldOrNull(row.getRow(at, width));
  }
}
