package dev.frazil.engine.internal;

import dev.frazil.engine.batch.Batch;
import dev.frazil.engine.batch.StructVector;
import dev.frazil.engine.batch.Vector;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;

/** The way from a batch to one field, at the top or inside structs, any of which may be null. */
public final class FieldPath {
  public static final int NOT_NULL = -1;

  private final int[] steps;

  private FieldPath(int[] steps) {
    this.steps = steps;
  }

  public static FieldPath of(Schema schema, int fieldId) {
    List<Integer> steps = new ArrayList<>();
    if (!find(schema.asStruct(), fieldId, steps)) {
      throw new IllegalArgumentException(
          "Field id %d is neither a column nor a field of a struct column".formatted(fieldId));
    }
    return new FieldPath(steps.stream().mapToInt(Integer::intValue).toArray());
  }

  private static boolean find(Types.StructType struct, int fieldId, List<Integer> steps) {
    for (int index = 0; index < struct.fields().size(); index++) {
      Types.NestedField field = struct.fields().get(index);
      if (field.fieldId() == fieldId
          || (field.type().isStructType() && find(field.type().asStructType(), fieldId, steps))) {
        steps.add(0, index);
        return true;
      }
    }
    return false;
  }

  public Vector vector(Batch batch) {
    return vectorAt(batch, steps.length - 1);
  }

  public boolean mayHaveNulls(Batch batch) {
    for (int depth = 0; depth < steps.length; depth++) {
      if (vectorAt(batch, depth).mayHaveNulls()) {
        return true;
      }
    }
    return false;
  }

  /** Returns the depth of the outermost null on the way, from 0, or {@link #NOT_NULL}. */
  public int nullDepth(Batch batch, int row) {
    for (int depth = 0; depth < steps.length; depth++) {
      if (vectorAt(batch, depth).isNull(row)) {
        return depth;
      }
    }
    return NOT_NULL;
  }

  /** Moves the rows in which the field has a value to the front, and returns their number. */
  public int dropNulls(Batch batch, int[] rows, int count) {
    int left = count;
    for (int depth = 0; depth < steps.length; depth++) {
      Vector vector = vectorAt(batch, depth);
      if (vector.mayHaveNulls()) {
        boolean[] nulls = vector.nulls();
        int kept = 0;
        for (int i = 0; i < left; i++) {
          int row = rows[i];
          rows[kept] = row;
          kept += nulls[row] ? 0 : 1;
        }
        left = kept;
      }
    }
    return left;
  }

  private Vector vectorAt(Batch batch, int depth) {
    Vector vector = batch.column(steps[0]);
    for (int level = 1; level <= depth; level++) {
      vector = ((StructVector) vector).child(steps[level]);
    }
    return vector;
  }
}
