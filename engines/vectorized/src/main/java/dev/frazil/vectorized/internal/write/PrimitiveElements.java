package dev.frazil.vectorized.internal.write;

import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.LogicalTypes;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.NanoSeconds;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TimeType;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.Type;

/** The Parquet type that Iceberg's specification gives each primitive type. */
final class PrimitiveElements {
  private static final int MAX_INT_DECIMAL_DIGITS = 9;
  private static final int MAX_LONG_DECIMAL_DIGITS = 18;

  private PrimitiveElements() {}

  static SchemaElement of(org.apache.iceberg.types.Type type) {
    return switch (type.typeId()) {
      case BOOLEAN -> plain(Type.BOOLEAN);
      case INTEGER -> plain(Type.INT32);
      case LONG -> plain(Type.INT64);
      case FLOAT -> plain(Type.FLOAT);
      case DOUBLE -> plain(Type.DOUBLE);
      case BINARY -> plain(Type.BYTE_ARRAY);
      case STRING -> annotated(Type.BYTE_ARRAY, LogicalTypes.UTF8, ConvertedType.UTF8);
      case DATE -> annotated(Type.INT32, LogicalTypes.DATE, ConvertedType.DATE);
      case TIME ->
          annotated(
              Type.INT64,
              LogicalType.TIME(new TimeType(false, micros())),
              ConvertedType.TIME_MICROS);
      case TIMESTAMP ->
          timestamp(((Types.TimestampType) type).shouldAdjustToUTC(), micros())
              .setConverted_type(ConvertedType.TIMESTAMP_MICROS);
      case TIMESTAMP_NANO ->
          timestamp(
              ((Types.TimestampNanoType) type).shouldAdjustToUTC(),
              TimeUnit.NANOS(new NanoSeconds()));
      case FIXED -> fixed(((Types.FixedType) type).length());
      case UUID -> fixed(16).setLogicalType(LogicalTypes.UUID);
      case DECIMAL -> decimal((Types.DecimalType) type);
      default -> throw new UnsupportedOperationException("it cannot write the type " + type);
    };
  }

  private static SchemaElement plain(Type type) {
    return new SchemaElement().setType(type);
  }

  private static SchemaElement annotated(Type type, LogicalType logical, ConvertedType converted) {
    return plain(type).setLogicalType(logical).setConverted_type(converted);
  }

  private static SchemaElement fixed(int length) {
    if (length <= 0) {
      throw new UnsupportedOperationException("Parquet has no fixed type of length " + length);
    }
    return plain(Type.FIXED_LEN_BYTE_ARRAY).setType_length(length);
  }

  private static TimeUnit micros() {
    return TimeUnit.MICROS(new MicroSeconds());
  }

  private static SchemaElement timestamp(boolean adjusted, TimeUnit unit) {
    return plain(Type.INT64)
        .setLogicalType(LogicalType.TIMESTAMP(new TimestampType(adjusted, unit)));
  }

  private static SchemaElement decimal(Types.DecimalType type) {
    int precision = type.precision();
    SchemaElement element =
        precision > MAX_LONG_DECIMAL_DIGITS
            ? fixed(TypeUtil.decimalRequiredBytes(precision))
            : plain(precision > MAX_INT_DECIMAL_DIGITS ? Type.INT64 : Type.INT32);
    return element
        .setLogicalType(LogicalTypes.DECIMAL(type.scale(), precision))
        .setConverted_type(ConvertedType.DECIMAL)
        .setPrecision(precision)
        .setScale(type.scale());
  }
}
