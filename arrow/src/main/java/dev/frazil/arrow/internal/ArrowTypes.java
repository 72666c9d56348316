package dev.frazil.arrow.internal;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.complex.MapVector;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** The Arrow form of each Iceberg type. */
public final class ArrowTypes {
  public static final int UUID_BYTES = 16;
  public static final int DECIMAL_BYTES = 16;

  /** A variant is a struct of these fields in a batch and in Arrow alike. */
  public static final Types.StructType VARIANT_PARTS =
      Types.StructType.of(
          Types.NestedField.required(-1, "metadata", Types.BinaryType.get()),
          Types.NestedField.required(-2, "value", Types.BinaryType.get()));

  private static final String FIELD_ID = "PARQUET:field_id";
  private static final String EXTENSION = ArrowType.ExtensionType.EXTENSION_METADATA_KEY_NAME;

  private ArrowTypes() {}

  public static Schema schema(org.apache.iceberg.Schema schema) {
    return new Schema(fields(schema.columns()));
  }

  public static ArrowType type(Type type) {
    return switch (type.typeId()) {
      case UNKNOWN -> ArrowType.Null.INSTANCE;
      case BOOLEAN -> ArrowType.Bool.INSTANCE;
      case INTEGER -> new ArrowType.Int(Integer.SIZE, true);
      case LONG -> new ArrowType.Int(Long.SIZE, true);
      case FLOAT -> new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE);
      case DOUBLE -> new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE);
      case DATE -> new ArrowType.Date(DateUnit.DAY);
      case TIME -> new ArrowType.Time(TimeUnit.MICROSECOND, Long.SIZE);
      case TIMESTAMP ->
          timestamp(TimeUnit.MICROSECOND, ((Types.TimestampType) type).shouldAdjustToUTC());
      case TIMESTAMP_NANO ->
          timestamp(TimeUnit.NANOSECOND, ((Types.TimestampNanoType) type).shouldAdjustToUTC());
      case STRING -> ArrowType.Utf8.INSTANCE;
      case BINARY -> ArrowType.Binary.INSTANCE;
      case FIXED -> new ArrowType.FixedSizeBinary(((Types.FixedType) type).length());
      case UUID -> new ArrowType.FixedSizeBinary(UUID_BYTES);
      case DECIMAL -> {
        Types.DecimalType decimal = (Types.DecimalType) type;
        yield new ArrowType.Decimal(
            decimal.precision(), decimal.scale(), DECIMAL_BYTES * Byte.SIZE);
      }
      case STRUCT, VARIANT -> ArrowType.Struct.INSTANCE;
      case LIST -> ArrowType.List.INSTANCE;
      case MAP -> new ArrowType.Map(false);
      default ->
          throw new UnsupportedOperationException("Columns of type " + type + " are not supported");
    };
  }

  private static ArrowType timestamp(TimeUnit unit, boolean zoned) {
    return new ArrowType.Timestamp(unit, zoned ? "UTC" : null);
  }

  private static List<Field> fields(List<Types.NestedField> fields) {
    return fields.stream().map(ArrowTypes::field).toList();
  }

  private static Field field(Types.NestedField field) {
    Type type = field.type();
    Map<String, String> metadata = new HashMap<>();
    if (field.fieldId() >= 0) {
      metadata.put(FIELD_ID, Integer.toString(field.fieldId()));
    }
    if (type.typeId() == Type.TypeID.UUID) {
      metadata.put(EXTENSION, "arrow.uuid");
    } else if (type.isVariantType()) {
      metadata.put(EXTENSION, "arrow.parquet.variant");
    }
    return new Field(
        field.name(),
        new FieldType(field.isOptional(), type(type), null, metadata),
        children(type));
  }

  private static List<Field> children(Type type) {
    if (type.isMapType()) {
      return List.of(
          new Field(
              MapVector.DATA_VECTOR_NAME,
              FieldType.notNullable(ArrowType.Struct.INSTANCE),
              fields(type.asMapType().fields())));
    }
    if (type.isVariantType()) {
      return fields(VARIANT_PARTS.fields());
    }
    return type.isNestedType() ? fields(type.asNestedType().fields()) : List.of();
  }
}
