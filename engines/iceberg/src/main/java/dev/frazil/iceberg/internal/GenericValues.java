package dev.frazil.iceberg.internal;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.data.GenericDataUtil;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.DateTimeUtil;
import org.jspecify.annotations.Nullable;

/** Converts between the values of generic records and Iceberg's internal representation. */
public final class GenericValues {
  private GenericValues() {}

  private interface Conversion {
    Object apply(Type type, Object value);
  }

  public static @Nullable Object toGeneric(Type type, @Nullable Object internal) {
    return convert(type, internal, GenericDataUtil::internalToGeneric, Map.of());
  }

  /** Struct fields that are among the constants get that value instead. */
  public static @Nullable Object toInternal(
      Type type, @Nullable Object generic, Map<Integer, @Nullable Object> constants) {
    return convert(type, generic, GenericValues::primitiveToInternal, constants);
  }

  private static @Nullable Object convert(
      Type type,
      @Nullable Object value,
      Conversion primitives,
      Map<Integer, @Nullable Object> constants) {
    if (value == null) {
      return null;
    } else if (type instanceof Types.StructType struct) {
      GenericRecord record = GenericRecord.create(struct);
      for (int index = 0; index < record.size(); index++) {
        Types.NestedField field = struct.fields().get(index);
        Object child = ((StructLike) value).get(index, Object.class);
        record.set(
            index,
            constants.containsKey(field.fieldId())
                ? constants.get(field.fieldId())
                : convert(field.type(), child, primitives, constants));
      }
      return record;
    } else if (type instanceof Types.ListType list) {
      List<@Nullable Object> elements = new ArrayList<>();
      for (Object element : (Collection<?>) value) {
        elements.add(convert(list.elementType(), element, primitives, constants));
      }
      return elements;
    } else if (type instanceof Types.MapType map) {
      Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
      for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
        entries.put(
            convert(map.keyType(), entry.getKey(), primitives, constants),
            convert(map.valueType(), entry.getValue(), primitives, constants));
      }
      return entries;
    }
    return primitives.apply(type, value);
  }

  private static Object primitiveToInternal(Type type, Object value) {
    if (value instanceof LocalDate date) {
      return type instanceof Types.DateType
          ? (Object) DateTimeUtil.daysFromDate(date)
          : primitiveToInternal(type, date.atStartOfDay());
    } else if (value instanceof LocalTime time) {
      return DateTimeUtil.microsFromTime(time);
    } else if (value instanceof LocalDateTime timestamp) {
      return sinceEpoch(type, timestamp.atOffset(ZoneOffset.UTC));
    } else if (value instanceof OffsetDateTime timestamp) {
      return sinceEpoch(type, timestamp);
    }
    return value;
  }

  /** Rounds down, and unlike Iceberg's conversions reaches the very ends of a long's range. */
  private static long sinceEpoch(Type type, OffsetDateTime timestamp) {
    TimeUnit unit =
        type instanceof Types.TimestampNanoType ? TimeUnit.NANOSECONDS : TimeUnit.MICROSECONDS;
    long perSecond = unit.convert(1, TimeUnit.SECONDS);
    long seconds = timestamp.toEpochSecond();
    long fraction = unit.convert(timestamp.getNano(), TimeUnit.NANOSECONDS);
    return seconds < 0
        ? Math.addExact(Math.multiplyExact(seconds + 1, perSecond), fraction - perSecond)
        : Math.addExact(Math.multiplyExact(seconds, perSecond), fraction);
  }
}
