package dev.frazil.testing.data;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.UUIDUtil;
import org.apache.iceberg.variants.Variant;
import org.apache.iceberg.variants.VariantValue;
import org.jspecify.annotations.Nullable;

/**
 * Copies rows, generic or in Iceberg's internal representation, into values that {@code equals}
 * compares and that print well. Structs become lists, dates and times numbers, bytes hex and
 * variants text. NaN equals NaN, -0.0 differs from 0.0, and a map's order does not count.
 */
public final class NormalForm {
  private NormalForm() {}

  public static List<List<@Nullable Object>> rows(
      Schema schema, Iterable<? extends StructLike> rows) {
    List<List<@Nullable Object>> result = new ArrayList<>();
    rows.forEach(row -> result.add(row(schema.asStruct(), row)));
    return result;
  }

  /** Returns the rows in an order that depends on their values alone. */
  public static List<List<@Nullable Object>> sortedRows(
      Schema schema, Iterable<? extends StructLike> rows) {
    return sorted(rows(schema, rows));
  }

  /** Puts rows that are in normal form into the order of {@link #sortedRows}. */
  public static <T> List<T> sorted(List<T> rows) {
    return rows.stream()
        .map(row -> Map.entry(row.toString(), row))
        .sorted(Map.Entry.comparingByKey())
        .map(Map.Entry::getValue)
        .toList();
  }

  public static List<@Nullable Object> row(Types.StructType type, StructLike row) {
    List<@Nullable Object> values = new ArrayList<>();
    for (Types.NestedField field : type.fields()) {
      values.add(value(field.type(), row.get(values.size(), Object.class)));
    }
    return values;
  }

  public static @Nullable Object value(Type type, @Nullable Object value) {
    if (value == null) {
      return null;
    }
    return switch (type.typeId()) {
      case STRUCT -> row(type.asStructType(), (StructLike) value);
      case LIST ->
          ((List<?>) value)
              .stream().map(element -> value(type.asListType().elementType(), element)).toList();
      case MAP -> map(type.asMapType(), (Map<?, ?>) value);
      case STRING -> value.toString();
      case FIXED, BINARY -> "0x" + HexFormat.of().formatHex(bytes(value));
      case UUID -> value instanceof UUID ? value : UUIDUtil.convert(bytes(value));
      case VARIANT -> text(((Variant) value).value());
      default -> InternalValues.value(type, value);
    };
  }

  private static byte[] bytes(Object value) {
    return value instanceof byte[] bytes ? bytes : ByteBuffers.toByteArray((ByteBuffer) value);
  }

  private static Map<?, ?> map(Types.MapType type, Map<?, ?> map) {
    Map<@Nullable Object, @Nullable Object> result =
        new TreeMap<>(Comparator.comparing(String::valueOf));
    map.forEach(
        (key, mapped) -> result.put(value(type.keyType(), key), value(type.valueType(), mapped)));
    return result;
  }

  private static String text(VariantValue value) {
    return switch (value.type()) {
      case OBJECT -> {
        Map<String, String> fields = new TreeMap<>();
        for (String name : value.asObject().fieldNames()) {
          fields.put(name, text(value.asObject().get(name)));
        }
        yield fields.toString();
      }
      case ARRAY -> {
        List<String> elements = new ArrayList<>();
        for (int index = 0; index < value.asArray().numElements(); index++) {
          elements.add(text(value.asArray().get(index)));
        }
        yield elements.toString();
      }
      case BINARY -> "BINARY(" + HexFormat.of().formatHex(bytes(value.asPrimitive().get())) + ")";
      default -> value.type() + "(" + value.asPrimitive().get() + ")";
    };
  }
}
