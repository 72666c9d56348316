package dev.frazil.flink.sink.internal.shuffle;

import dev.frazil.engine.batch.Batch;
import dev.frazil.engine.batch.StructVector;
import dev.frazil.engine.batch.Vector;
import dev.frazil.engine.internal.VectorValues;
import dev.frazil.flink.internal.rows.BatchAppender;
import java.io.Serializable;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;
import org.apache.iceberg.Schema;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Computes a row's partition or sort values, by the same conversions as the writer's. */
final class RowKeys {
  /** A transform of one column. */
  record Field(int sourceId, Transform<?, ?> transform) implements Serializable {}

  /** What a task needs to make its own {@link RowKeys}. */
  record Definition(RowType input, Schema schema, List<Field> fields) implements Serializable {}

  /** The vector of a source column, last, after those of the structs around it. */
  private record Source(Vector[] path, Type type, Function<Object, Object> transform) {}

  private final BatchAppender appender;
  private final Source[] sources;
  private final @Nullable Object[] values;

  RowKeys(Definition definition) {
    Schema columns =
        TypeUtil.select(
            definition.schema(),
            definition.fields().stream().map(Field::sourceId).collect(Collectors.toSet()));
    Batch batch = new Batch(columns, 1);
    this.appender = BatchAppender.projecting(definition.input(), batch);
    this.sources =
        definition.fields().stream()
            .map(field -> source(field, columns.asStruct(), batch::column, 0))
            .toArray(Source[]::new);
    this.values = new Object[sources.length];
  }

  @SuppressWarnings("unchecked")
  private static Source source(
      Field field, Types.StructType struct, IntFunction<Vector> vectors, int depth) {
    for (int i = 0; i < struct.fields().size(); i++) {
      Types.NestedField column = struct.fields().get(i);
      Source found = null;
      if (column.fieldId() == field.sourceId()) {
        found =
            new Source(
                new Vector[depth + 1],
                column.type(),
                (Function<Object, Object>) field.transform().bind(column.type()));
      } else if (column.type() instanceof Types.StructType inner
          && TypeUtil.indexById(inner).containsKey(field.sourceId())) {
        found = source(field, inner, ((StructVector) vectors.apply(i))::child, depth + 1);
      }
      if (found != null) {
        found.path()[depth] = vectors.apply(i);
        return found;
      }
    }
    throw new IllegalArgumentException("The table has no column with the id " + field.sourceId());
  }

  /**
   * Returns the values in an array that the next call reuses. A row that the table cannot hold gets
   * nulls, and so reaches a writer, which refuses it in full words.
   */
  @Nullable Object[] of(RowData row) {
    appender.reset();
    boolean fits = true;
    try {
      appender.append(row);
    } catch (IllegalArgumentException | ClassCastException e) {
      fits = false;
    }
    for (int i = 0; i < sources.length; i++) {
      values[i] = fits ? value(sources[i]) : null;
    }
    return values;
  }

  private static @Nullable Object value(Source source) {
    for (Vector vector : source.path()) {
      if (vector.isNull(0)) {
        return null;
      }
    }
    Vector leaf = source.path()[source.path().length - 1];
    return source.transform().apply(VectorValues.get(leaf, source.type(), 0));
  }
}
