package dev.frazil.testing.data;

import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.DateTimeUtil;
import org.jspecify.annotations.Nullable;

/**
 * Turns the values of generic records into Iceberg's internal representation: numbers for dates and
 * times, and a ByteBuffer for fixed. Values that are internal already stay as they are.
 */
public final class InternalValues {
  private InternalValues() {}

  public static Record row(Types.StructType type, StructLike row) {
    Record record = GenericRecord.create(type);
    for (int index = 0; index < record.size(); index++) {
      record.set(index, value(type.fields().get(index).type(), row.get(index, Object.class)));
    }
    return record;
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
      default -> primitive(type, value);
    };
  }

  private static Map<?, ?> map(Types.MapType type, Map<?, ?> map) {
    Map<@Nullable Object, @Nullable Object> result = new LinkedHashMap<>();
    map.forEach(
        (key, mapped) -> result.put(value(type.keyType(), key), value(type.valueType(), mapped)));
    return result;
  }

  private static Object primitive(Type type, Object value) {
    if (value instanceof LocalDate date) {
      return DateTimeUtil.daysFromDate(date);
    } else if (value instanceof LocalTime time) {
      return DateTimeUtil.microsFromTime(time);
    } else if (value instanceof LocalDateTime timestamp) {
      return primitive(type, timestamp.atOffset(ZoneOffset.UTC));
    } else if (value instanceof OffsetDateTime timestamp) {
      return type instanceof Types.TimestampNanoType
          ? DateTimeUtil.nanosFromTimestamptz(timestamp)
          : DateTimeUtil.microsFromTimestamptz(timestamp);
    } else if (value instanceof byte[] bytes) {
      return ByteBuffer.wrap(bytes);
    }
    return value;
  }
}
