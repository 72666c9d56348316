package dev.frazil.flink.sql.internal.source;

import dev.frazil.flink.internal.types.FlinkTypes;
import java.util.List;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * Lifts fields out of their structs, since Flink expects a nested projection as flat columns, and
 * gives them their declared types.
 */
final class FlattenFields implements MapFunction<RowData, RowData> {
  private static final long serialVersionUID = 1L;

  private final RowData.FieldGetter[] getters;
  private final DeclaredValues.Conversion[] conversions;

  FlattenFields(Schema read, OutputColumns columns) {
    List<Types.NestedField> output = columns.all();
    this.conversions = new DeclaredValues.Conversion[output.size()];
    this.getters = new RowData.FieldGetter[output.size()];
    for (int i = 0; i < getters.length; i++) {
      getters[i] = getter(read.asStruct(), output.get(i).fieldId());
      conversions[i] = columns.conversion(i);
    }
  }

  @Override
  public RowData map(RowData row) {
    GenericRowData flat = new GenericRowData(row.getRowKind(), getters.length);
    for (int i = 0; i < getters.length; i++) {
      flat.setField(i, conversions[i].apply(getters[i].getFieldOrNull(row)));
    }
    return flat;
  }

  private static RowData.FieldGetter getter(Types.StructType struct, int fieldId) {
    for (int position = 0; position < struct.fields().size(); position++) {
      Types.NestedField field = struct.fields().get(position);
      if (field.fieldId() == fieldId) {
        return RowData.createFieldGetter(FlinkTypes.toFlink(field), position);
      }
      if (field.type() instanceof Types.StructType child
          && child.asSchema().findField(fieldId) != null) {
        return new Within(position, child.fields().size(), getter(child, fieldId));
      }
    }
    throw new IllegalArgumentException("No field " + fieldId + " in " + struct);
  }

  private record Within(int position, int arity, RowData.FieldGetter child)
      implements RowData.FieldGetter {
    @Override
    public @Nullable Object getFieldOrNull(RowData row) {
      return row.isNullAt(position) ? null : child.getFieldOrNull(row.getRow(position, arity));
    }
  }
}
