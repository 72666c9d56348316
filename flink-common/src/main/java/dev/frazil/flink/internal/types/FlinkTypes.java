package dev.frazil.flink.internal.types;

import java.util.List;
import org.apache.flink.table.types.logical.ArrayType;
import org.apache.flink.table.types.logical.BigIntType;
import org.apache.flink.table.types.logical.BinaryType;
import org.apache.flink.table.types.logical.BooleanType;
import org.apache.flink.table.types.logical.DateType;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.logical.DoubleType;
import org.apache.flink.table.types.logical.FloatType;
import org.apache.flink.table.types.logical.IntType;
import org.apache.flink.table.types.logical.LocalZonedTimestampType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.MapType;
import org.apache.flink.table.types.logical.NullType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.TimeType;
import org.apache.flink.table.types.logical.TimestampType;
import org.apache.flink.table.types.logical.VarBinaryType;
import org.apache.flink.table.types.logical.VarCharType;
import org.apache.flink.table.types.logical.VariantType;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Iceberg's types as Flink sees them. {@link IcebergTypes} goes the other way. */
public final class FlinkTypes {
  private static final int MICRO_DIGITS = 6;
  private static final int NANO_DIGITS = 9;
  private static final int UUID_BYTES = 16;

  private FlinkTypes() {}

  public static RowType toFlink(Schema schema) {
    return row(schema.columns(), false);
  }

  public static LogicalType toFlink(Types.NestedField field) {
    boolean nullable = field.isOptional();
    Type type = field.type();
    return switch (type.typeId()) {
      case BOOLEAN -> new BooleanType(nullable);
      case INTEGER -> new IntType(nullable);
      case LONG -> new BigIntType(nullable);
      case FLOAT -> new FloatType(nullable);
      case DOUBLE -> new DoubleType(nullable);
      case DATE -> new DateType(nullable);
      case TIME -> new TimeType(nullable, TimeType.DEFAULT_PRECISION);
      case TIMESTAMP ->
          timestamp(nullable, MICRO_DIGITS, ((Types.TimestampType) type).shouldAdjustToUTC());
      case TIMESTAMP_NANO ->
          timestamp(nullable, NANO_DIGITS, ((Types.TimestampNanoType) type).shouldAdjustToUTC());
      case STRING -> new VarCharType(nullable, VarCharType.MAX_LENGTH);
      case UUID -> new BinaryType(nullable, UUID_BYTES);
      case FIXED -> new BinaryType(nullable, ((Types.FixedType) type).length());
      case BINARY -> new VarBinaryType(nullable, VarBinaryType.MAX_LENGTH);
      case DECIMAL ->
          new DecimalType(
              nullable, ((Types.DecimalType) type).precision(), ((Types.DecimalType) type).scale());
      case STRUCT -> row(type.asStructType().fields(), nullable);
      case LIST -> new ArrayType(nullable, child(type, 0));
      case MAP -> new MapType(nullable, child(type, 0), child(type, 1));
      case VARIANT -> new VariantType(nullable);
      case UNKNOWN -> new NullType();
      default ->
          throw new UnsupportedOperationException(
              "Column %s has the Iceberg type %s, which Flink has no type for"
                  .formatted(field.name(), type));
    };
  }

  private static LogicalType child(Type nested, int index) {
    return toFlink(nested.asNestedType().fields().get(index));
  }

  private static LogicalType timestamp(boolean nullable, int digits, boolean isInstant) {
    return isInstant
        ? new LocalZonedTimestampType(nullable, digits)
        : new TimestampType(nullable, digits);
  }

  private static RowType row(List<Types.NestedField> fields, boolean nullable) {
    return new RowType(
        nullable,
        fields.stream()
            .map(field -> new RowType.RowField(field.name(), toFlink(field), field.doc()))
            .toList());
  }
}
