package dev.frazil.vectorized.internal.read.decode;

import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.Type;

/**
 * What a leaf's values mean, from its logical type or else the older converted type.
 *
 * @param length the bytes of a fixed-length value
 * @param unitNanos the nanoseconds in one unit of a time or timestamp
 * @param bits the width of an annotated integer, or 0
 */
public record StoredType(
    Type physical,
    int length,
    Meaning meaning,
    long unitNanos,
    int precision,
    int scale,
    int bits) {
  static final long MILLIS = 1_000_000;
  static final long MICROS = 1_000;
  static final long NANOS = 1;

  /** The annotations that change how values are read or ordered. */
  public enum Meaning {
    /** Signed numbers, or bytes in unsigned order. */
    PLAIN,
    STRING,
    UUID,
    UNSIGNED,
    DECIMAL,
    DATE,
    TIME,
    TIMESTAMP,
    TIMESTAMP_UTC,
    ALWAYS_NULL,
    /** Outside Iceberg's types, with an order that is not known. */
    OTHER
  }

  public static StoredType of(SchemaElement leaf) {
    LogicalType logical = leaf.logicalType;
    if (logical == null) {
      return ofConvertedType(leaf);
    }
    if (logical.getSetField() == null) {
      return leaf.converted_type == null ? of(leaf, Meaning.OTHER) : ofConvertedType(leaf);
    }
    return switch (logical.getSetField()) {
      case STRING, ENUM, JSON -> of(leaf, Meaning.STRING);
      case BSON -> of(leaf, Meaning.PLAIN);
      case UUID -> of(leaf, Meaning.UUID);
      case DATE -> of(leaf, Meaning.DATE);
      case UNKNOWN -> of(leaf, Meaning.ALWAYS_NULL);
      case DECIMAL -> decimal(leaf, logical.getDECIMAL().precision, logical.getDECIMAL().scale);
      case INTEGER -> integer(leaf, logical.getINTEGER().isSigned, logical.getINTEGER().bitWidth);
      case TIME -> temporal(leaf, Meaning.TIME, logical.getTIME().unit);
      case TIMESTAMP ->
          temporal(
              leaf,
              logical.getTIMESTAMP().isAdjustedToUTC ? Meaning.TIMESTAMP_UTC : Meaning.TIMESTAMP,
              logical.getTIMESTAMP().unit);
      default -> of(leaf, Meaning.OTHER);
    };
  }

  private static StoredType ofConvertedType(SchemaElement leaf) {
    if (leaf.converted_type == null) {
      return of(leaf, Meaning.PLAIN);
    }
    return switch (leaf.converted_type) {
      case UTF8, ENUM, JSON -> of(leaf, Meaning.STRING);
      case BSON, INT_32, INT_64 -> of(leaf, Meaning.PLAIN);
      case INT_8 -> integer(leaf, true, Byte.SIZE);
      case INT_16 -> integer(leaf, true, Short.SIZE);
      case UINT_8, UINT_16, UINT_32, UINT_64 -> of(leaf, Meaning.UNSIGNED);
      case DECIMAL -> decimal(leaf, leaf.precision, leaf.scale);
      case DATE -> of(leaf, Meaning.DATE);
      case TIME_MILLIS -> temporal(leaf, Meaning.TIME, MILLIS);
      case TIME_MICROS -> temporal(leaf, Meaning.TIME, MICROS);
      case TIMESTAMP_MILLIS -> temporal(leaf, Meaning.TIMESTAMP_UTC, MILLIS);
      case TIMESTAMP_MICROS -> temporal(leaf, Meaning.TIMESTAMP_UTC, MICROS);
      default -> of(leaf, Meaning.OTHER);
    };
  }

  private static StoredType of(SchemaElement leaf, Meaning meaning) {
    return temporal(leaf, meaning, 0);
  }

  private static StoredType temporal(SchemaElement leaf, Meaning meaning, TimeUnit unit) {
    if (unit.isSetMILLIS()) {
      return temporal(leaf, meaning, MILLIS);
    }
    if (unit.isSetMICROS()) {
      return temporal(leaf, meaning, MICROS);
    }
    return unit.isSetNANOS() ? temporal(leaf, meaning, NANOS) : of(leaf, Meaning.OTHER);
  }

  private static StoredType temporal(SchemaElement leaf, Meaning meaning, long unitNanos) {
    return new StoredType(leaf.type, leaf.type_length, meaning, unitNanos, 0, 0, 0);
  }

  private static StoredType decimal(SchemaElement leaf, int precision, int scale) {
    return new StoredType(leaf.type, leaf.type_length, Meaning.DECIMAL, 0, precision, scale, 0);
  }

  private static StoredType integer(SchemaElement leaf, boolean signed, int bits) {
    return new StoredType(leaf.type, 0, signed ? Meaning.PLAIN : Meaning.UNSIGNED, 0, 0, 0, bits);
  }

  /** Returns the bytes of one PLAIN value, or 0 for booleans and byte arrays. */
  public int width() {
    return switch (physical) {
      case BOOLEAN, BYTE_ARRAY -> 0;
      case INT32, FLOAT -> Integer.BYTES;
      case INT64, DOUBLE -> Long.BYTES;
      case INT96 -> Long.BYTES + Integer.BYTES;
      case FIXED_LEN_BYTE_ARRAY -> length;
    };
  }

  public boolean isBytes() {
    return physical == Type.BYTE_ARRAY || physical == Type.FIXED_LEN_BYTE_ARRAY;
  }

  @Override
  public String toString() {
    String name =
        physical == Type.FIXED_LEN_BYTE_ARRAY ? physical + "(" + length + ")" : physical.name();
    return switch (meaning) {
      case PLAIN -> name;
      case DECIMAL -> "%s as DECIMAL(%d, %d)".formatted(name, precision, scale);
      case OTHER -> name + " of a logical type outside Iceberg's";
      default -> name + " as " + meaning;
    };
  }
}
