package dev.frazil.vectorized.internal.read.column;

import static java.util.Objects.requireNonNull;

import dev.frazil.engine.batch.Vector;
import dev.frazil.engine.internal.VectorValues;
import dev.frazil.vectorized.internal.read.decode.StoredType;
import dev.frazil.vectorized.internal.read.decode.StoredType.Meaning;
import dev.frazil.vectorized.internal.read.file.UnreadableException;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.variants.PhysicalType;
import org.apache.iceberg.variants.VariantMetadata;
import org.apache.iceberg.variants.VariantValue;
import org.apache.iceberg.variants.Variants;
import org.jspecify.annotations.Nullable;

/** A variant's typed value that is one leaf column, and the variant type that it stands for. */
record ShreddedPrimitive(Type type, PhysicalType variantType) implements Shredding.Typed {
  static ShreddedPrimitive of(StoredType stored) {
    boolean nanos = stored.unitNanos() == 1;
    return switch (stored.meaning()) {
      case PLAIN -> ofPlain(stored);
      case STRING -> new ShreddedPrimitive(Types.StringType.get(), PhysicalType.STRING);
      case UUID -> new ShreddedPrimitive(Types.UUIDType.get(), PhysicalType.UUID);
      case DATE -> new ShreddedPrimitive(Types.DateType.get(), PhysicalType.DATE);
      case TIME -> new ShreddedPrimitive(Types.TimeType.get(), PhysicalType.TIME);
      case TIMESTAMP, TIMESTAMP_UTC ->
          ofTimestamp(stored.meaning() == Meaning.TIMESTAMP_UTC, nanos);
      case DECIMAL ->
          new ShreddedPrimitive(
              Types.DecimalType.of(stored.precision(), stored.scale()),
              switch (stored.physical()) {
                case INT32 -> PhysicalType.DECIMAL4;
                case INT64 -> PhysicalType.DECIMAL8;
                default -> PhysicalType.DECIMAL16;
              });
      default -> throw unsupported(stored);
    };
  }

  private static ShreddedPrimitive ofPlain(StoredType stored) {
    return switch (stored.physical()) {
      case BOOLEAN -> new ShreddedPrimitive(Types.BooleanType.get(), PhysicalType.BOOLEAN_TRUE);
      case INT32 ->
          new ShreddedPrimitive(
              Types.IntegerType.get(),
              switch (stored.bits()) {
                case Byte.SIZE -> PhysicalType.INT8;
                case Short.SIZE -> PhysicalType.INT16;
                default -> PhysicalType.INT32;
              });
      case INT64 -> new ShreddedPrimitive(Types.LongType.get(), PhysicalType.INT64);
      case FLOAT -> new ShreddedPrimitive(Types.FloatType.get(), PhysicalType.FLOAT);
      case DOUBLE -> new ShreddedPrimitive(Types.DoubleType.get(), PhysicalType.DOUBLE);
      case BYTE_ARRAY -> new ShreddedPrimitive(Types.BinaryType.get(), PhysicalType.BINARY);
      default -> throw unsupported(stored);
    };
  }

  private static ShreddedPrimitive ofTimestamp(boolean utc, boolean nanos) {
    return nanos
        ? new ShreddedPrimitive(
            Types.TimestampNanoType.withZone(),
            utc ? PhysicalType.TIMESTAMPTZ_NANOS : PhysicalType.TIMESTAMPNTZ_NANOS)
        : new ShreddedPrimitive(
            Types.TimestampType.withZone(),
            utc ? PhysicalType.TIMESTAMPTZ : PhysicalType.TIMESTAMPNTZ);
  }

  private static UnreadableException unsupported(StoredType stored) {
    return UnreadableException.unsupported("a variant shredded as " + stored);
  }

  @Override
  public VariantValue value(
      Vector vector, int row, @Nullable VariantValue rest, VariantMetadata metadata) {
    Object value = requireNonNull(VectorValues.get(vector, type, row));
    return switch (variantType) {
      case BOOLEAN_TRUE -> Variants.of((boolean) value);
      case INT8 -> Variants.of(((Integer) value).byteValue());
      case INT16 -> Variants.of(((Integer) value).shortValue());
      default -> Variants.of(variantType, value);
    };
  }
}
