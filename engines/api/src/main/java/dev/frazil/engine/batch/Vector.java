package dev.frazil.engine.batch;

import java.util.Arrays;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/**
 * The values of one column, indexed by row. The value in a null row is unspecified. Arrays are
 * handed out for speed, and are replaced when the vector grows.
 */
public abstract sealed class Vector
    permits BooleanVector,
        IntVector,
        LongVector,
        FloatVector,
        DoubleVector,
        BytesVector,
        StructVector,
        RepeatedVector {
  /** Decimals of up to this many digits are held as unscaled longs. */
  public static final int MAX_LONG_DECIMAL_DIGITS = 18;

  private boolean[] nulls = new boolean[0];
  private boolean mayHaveNulls;

  Vector() {}

  /** Returns an empty vector of the kind that holds the type. */
  public static Vector of(Type type) {
    return switch (type.typeId()) {
      case BOOLEAN, UNKNOWN -> new BooleanVector();
      case INTEGER, DATE -> new IntVector();
      case LONG, TIME, TIMESTAMP, TIMESTAMP_NANO -> new LongVector();
      case FLOAT -> new FloatVector();
      case DOUBLE -> new DoubleVector();
      case STRING, BINARY, FIXED, UUID -> new BytesVector();
      case DECIMAL ->
          ((Types.DecimalType) type).precision() <= MAX_LONG_DECIMAL_DIGITS
              ? new LongVector()
              : new BytesVector();
      case STRUCT ->
          new StructVector(
              type.asStructType().fields().stream()
                  .map(field -> of(field.type()))
                  .toArray(Vector[]::new));
      case VARIANT -> new StructVector(new Vector[] {new BytesVector(), new BytesVector()});
      case LIST -> new RepeatedVector(new Vector[] {of(type.asListType().elementType())});
      case MAP ->
          new RepeatedVector(
              new Vector[] {of(type.asMapType().keyType()), of(type.asMapType().valueType())});
      default ->
          throw new UnsupportedOperationException("Columns of type " + type + " are not supported");
    };
  }

  public final int capacity() {
    return nulls.length;
  }

  /** Makes room for at least this many rows, and keeps the present ones. */
  public final void reserve(int rows) {
    if (rows > nulls.length) {
      int capacity = Math.max(rows, nulls.length + (nulls.length >> 1));
      nulls = Arrays.copyOf(nulls, capacity);
      grow(capacity);
    }
  }

  abstract void grow(int capacity);

  /** Forgets the rows and keeps the arrays. No row is null afterwards. */
  public void reset() {
    if (mayHaveNulls) {
      Arrays.fill(nulls, false);
      mayHaveNulls = false;
    }
  }

  /** Returns false only if no row is null. */
  public final boolean mayHaveNulls() {
    return mayHaveNulls;
  }

  public final boolean isNull(int row) {
    return nulls[row];
  }

  public final void setNull(int row) {
    nulls[row] = true;
    mayHaveNulls = true;
  }

  /** Returns the null mask, for reading only. */
  public final boolean[] nulls() {
    return nulls;
  }

  /** Returns the null mask for a caller that sets rows to null in bulk. */
  public final boolean[] nullsToFill() {
    mayHaveNulls = true;
    return nulls;
  }
}
