package dev.frazil.engine.internal.write;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.iceberg.StructLike;
import org.jspecify.annotations.Nullable;

/** A partition's values in Iceberg's internal representation, fit to be a key in a map. */
final class PartitionTuple implements StructLike {
  private final @Nullable Object[] values;

  PartitionTuple(int size) {
    this.values = new Object[size];
  }

  PartitionTuple copy() {
    PartitionTuple copy = new PartitionTuple(values.length);
    System.arraycopy(values, 0, copy.values, 0, values.length);
    return copy;
  }

  @Override
  public int size() {
    return values.length;
  }

  @Override
  public <T> @Nullable T get(int position, Class<T> javaClass) {
    Object value = values[position];
    // Iceberg consumes a buffer when it prints it as part of a path.
    return javaClass.cast(value instanceof ByteBuffer bytes ? bytes.duplicate() : value);
  }

  @Override
  public <T> void set(int position, @Nullable T value) {
    values[position] = value;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof PartitionTuple tuple && Arrays.equals(values, tuple.values);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(values);
  }
}
