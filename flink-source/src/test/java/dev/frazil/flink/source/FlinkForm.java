package dev.frazil.flink.source;

import dev.frazil.flink.internal.types.FlinkTypes;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.types.variant.BinaryVariant;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.UUIDUtil;
import org.apache.iceberg.variants.Variant;
import org.apache.iceberg.variants.VariantMetadata;
import org.apache.iceberg.variants.VariantValue;

/** Spells rows of Flink and of Iceberg in one way, so that they can be compared. */
final class FlinkForm {
  private FlinkForm() {}

  static String ofFlink(Type type, Object value) {
    if (value == null) {
      return "null";
    }
    return switch (type.typeId()) {
      case STRUCT -> {
        List<String> fields = new ArrayList<>();
        for (Types.NestedField field : type.asStructType().fields()) {
          Object child =
              RowData.createFieldGetter(FlinkTypes.toFlink(field).copy(true), fields.size())
                  .getFieldOrNull((RowData) value);
          fields.add(ofFlink(field.type(), child));
        }
        yield fields.toString();
      }
      case LIST -> elements(type, 0, (ArrayData) value).toString();
      case MAP ->
          elements(type, 0, ((MapData) value).keyArray())
              + "="
              + elements(type, 1, ((MapData) value).valueArray());
      case TIMESTAMP, TIMESTAMP_NANO -> ((TimestampData) value).toInstant().toString();
      case DECIMAL -> ((DecimalData) value).toBigDecimal().toString();
      case BINARY, FIXED, UUID -> Arrays.toString((byte[]) value);
      case VARIANT -> {
        VariantMetadata metadata =
            VariantMetadata.from(littleEndian(((BinaryVariant) value).getMetadata()));
        yield VariantValue.from(metadata, littleEndian(((BinaryVariant) value).getValue()))
            .toString();
      }
      default -> value.toString();
    };
  }

  private static ByteBuffer littleEndian(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  private static List<String> elements(Type parent, int child, ArrayData array) {
    Types.NestedField field = parent.asNestedType().fields().get(child);
    ArrayData.ElementGetter getter =
        ArrayData.createElementGetter(FlinkTypes.toFlink(field).copy(true));
    List<String> elements = new ArrayList<>();
    while (elements.size() < array.size()) {
      elements.add(ofFlink(field.type(), getter.getElementOrNull(array, elements.size())));
    }
    return elements;
  }

  static String ofGeneric(Type type, Object value) {
    if (value == null) {
      return "null";
    }
    return switch (type.typeId()) {
      case STRUCT -> {
        List<String> fields = new ArrayList<>();
        for (Types.NestedField field : type.asStructType().fields()) {
          fields.add(
              ofGeneric(field.type(), ((StructLike) value).get(fields.size(), Object.class)));
        }
        yield fields.toString();
      }
      case LIST -> all(type.asListType().elementType(), (List<?>) value);
      case MAP ->
          all(type.asMapType().keyType(), ((Map<?, ?>) value).keySet())
              + "="
              + all(type.asMapType().valueType(), ((Map<?, ?>) value).values());
      case DATE -> String.valueOf(((LocalDate) value).toEpochDay());
      case TIME -> String.valueOf(((LocalTime) value).toNanoOfDay() / 1_000_000);
      case TIMESTAMP, TIMESTAMP_NANO ->
          (value instanceof LocalDateTime local
                  ? local.toInstant(ZoneOffset.UTC)
                  : ((OffsetDateTime) value).toInstant())
              .toString();
      case BINARY -> Arrays.toString(ByteBuffers.toByteArray((ByteBuffer) value));
      case FIXED -> Arrays.toString((byte[]) value);
      case UUID -> Arrays.toString(UUIDUtil.convert((UUID) value));
      case VARIANT -> ((Variant) value).value().toString();
      default -> value.toString();
    };
  }

  private static String all(Type type, Collection<?> values) {
    return values.stream().map(value -> ofGeneric(type, value)).toList().toString();
  }
}
