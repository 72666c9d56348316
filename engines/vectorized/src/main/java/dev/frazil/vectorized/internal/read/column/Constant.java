package dev.frazil.vectorized.internal.read.column;

import dev.frazil.engine.batch.Vector;
import dev.frazil.engine.internal.VectorValues;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/** A field that has one value in the whole file, in Iceberg's internal representation. */
public record Constant(Type type, @Nullable Object value) implements FieldSource {
  void fill(Vector out, int offset, int slots) {
    VectorValues.fill(out, type, offset, offset + slots, value);
  }
}
