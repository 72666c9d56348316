package dev.frazil.engine.internal.write;

import dev.frazil.engine.batch.Batch;
import dev.frazil.engine.batch.RepeatedVector;
import dev.frazil.engine.batch.StructVector;
import dev.frazil.engine.batch.Vector;
import java.util.List;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** Finds a null in a required field, at any depth, before a row of the batch is written. */
final class RequiredFields {
  private RequiredFields() {}

  /** Returns the first required field that is null in a selected row. */
  static @Nullable NestedField firstWithNull(Batch batch) {
    for (int column = 0; column < batch.columnCount(); column++) {
      NestedField field = batch.schema().columns().get(column);
      Vector vector = batch.column(column);
      if (mayHaveNull(field, vector)) {
        for (int index = 0; index < batch.selectedCount(); index++) {
          NestedField found = search(field, vector, batch.selection()[index]);
          if (found != null) {
            return found;
          }
        }
      }
    }
    return null;
  }

  private static boolean mayHaveNull(NestedField field, Vector vector) {
    if (field.isRequired() && vector.mayHaveNulls()) {
      return true;
    }
    List<NestedField> children = children(field);
    for (int index = 0; index < children.size(); index++) {
      if (mayHaveNull(children.get(index), child(vector, index))) {
        return true;
      }
    }
    return false;
  }

  private static @Nullable NestedField search(NestedField field, Vector vector, int row) {
    if (vector.isNull(row)) {
      return field.isRequired() ? field : null;
    }
    int from = row;
    int to = row + 1;
    if (vector instanceof RepeatedVector repeated) {
      from = repeated.starts()[row];
      to = from + repeated.lengths()[row];
    }
    List<NestedField> children = children(field);
    for (int index = 0; index < children.size(); index++) {
      for (int entry = from; entry < to; entry++) {
        NestedField found = search(children.get(index), child(vector, index), entry);
        if (found != null) {
          return found;
        }
      }
    }
    return null;
  }

  private static List<NestedField> children(NestedField field) {
    return field.type().isNestedType() ? field.type().asNestedType().fields() : List.of();
  }

  private static Vector child(Vector vector, int index) {
    return vector instanceof StructVector struct
        ? struct.child(index)
        : ((RepeatedVector) vector).child(index);
  }
}
