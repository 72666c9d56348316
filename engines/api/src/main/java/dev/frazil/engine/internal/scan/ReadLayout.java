package dev.frazil.engine.internal.scan;

import dev.frazil.engine.batch.Batch;
import dev.frazil.engine.batch.StructVector;
import dev.frazil.engine.batch.Vector;
import dev.frazil.engine.internal.filter.BatchFilter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * The columns that an engine reads for some file, and how they relate to the projection. They may
 * be more, for the filter and the deletes, and fewer, where metadata is filled in afterwards. The
 * engine fills a batch that borrows the projection's vectors, so no value is copied.
 */
final class ReadLayout {
  private final Schema projection;
  private final Schema schema;
  private final boolean same;
  private final int[] outputIndexes;
  private final Map<Integer, Vector> unprojected = new HashMap<>();
  private @Nullable Expression lastExpression;
  private @Nullable BatchFilter lastFilter;

  ReadLayout(Schema projection, Types.StructType read) {
    this.projection = projection;
    this.same = read.equals(projection.asStruct());
    this.schema = same ? projection : new Schema(read.fields());
    List<Integer> ids = projection.columns().stream().map(Types.NestedField::fieldId).toList();
    this.outputIndexes =
        read.fields().stream().mapToInt(field -> ids.indexOf(field.fieldId())).toArray();
  }

  Schema schema() {
    return schema;
  }

  /** Compiles a filter for this layout. Files that follow each other mostly share theirs. */
  BatchFilter filter(Expression expression) {
    if (lastFilter == null || expression != lastExpression) {
      lastFilter = BatchFilter.of(expression, schema);
      lastExpression = expression;
    }
    return lastFilter;
  }

  /** Returns the batch to read into, in place of the output. */
  Batch borrow(Batch output) {
    if (same) {
      return output;
    }
    output.reset();
    Vector[] columns = new Vector[schema.columns().size()];
    for (int i = 0; i < columns.length; i++) {
      Types.NestedField field = schema.columns().get(i);
      int index = outputIndexes[i];
      columns[i] =
          index < 0
              ? unprojected(field)
              : widen(field, projection.columns().get(index), output.column(index));
    }
    return new Batch(schema, columns, output.capacity());
  }

  /** Completes the output from the batch that borrowed its vectors. */
  void giveBack(Batch read, Batch output) {
    if (same) {
      return;
    }
    for (int i = 0; i < outputIndexes.length; i++) {
      if (outputIndexes[i] >= 0) {
        copyStructNulls(read.column(i), output.column(outputIndexes[i]), read.rowCount());
      }
    }
    output.setFirstPosition(read.position(0));
    output.setRowCount(read.rowCount());
    if (read.selectedCount() < read.rowCount()) {
      System.arraycopy(read.selection(), 0, output.selection(), 0, read.selectedCount());
      output.setSelectedCount(read.selectedCount());
    }
  }

  private Vector unprojected(Types.NestedField field) {
    return unprojected.computeIfAbsent(field.fieldId(), id -> Vector.of(field.type()));
  }

  private Vector widen(Types.NestedField read, Types.NestedField projected, Vector vector) {
    if (!read.type().isStructType() || read.type().equals(projected.type())) {
      return vector;
    }
    List<Types.NestedField> fields = read.type().asStructType().fields();
    List<Types.NestedField> kept = projected.type().asStructType().fields();
    Vector[] children = new Vector[fields.size()];
    for (int i = 0; i < children.length; i++) {
      children[i] =
          i < kept.size()
              ? widen(fields.get(i), kept.get(i), ((StructVector) vector).child(i))
              : unprojected(fields.get(i));
    }
    return new StructVector(children);
  }

  private static void copyStructNulls(Vector wide, Vector narrow, int rows) {
    if (wide == narrow) {
      return;
    }
    if (wide.mayHaveNulls()) {
      System.arraycopy(wide.nulls(), 0, narrow.nullsToFill(), 0, rows);
    }
    StructVector struct = (StructVector) narrow;
    for (int i = 0; i < struct.childCount(); i++) {
      copyStructNulls(((StructVector) wide).child(i), struct.child(i), rows);
    }
  }
}
