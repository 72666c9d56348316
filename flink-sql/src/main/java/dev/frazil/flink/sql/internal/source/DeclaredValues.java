package dev.frazil.flink.sql.internal.source;

import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericMapData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.ArrayType;
import org.apache.flink.table.types.logical.IntType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.MapType;
import org.apache.flink.table.types.logical.MultisetType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.jspecify.annotations.Nullable;

/**
 * Turns stored values into those of the type that a table's definition declares, which Iceberg may
 * not have: TIMESTAMP(3) under a watermark, or TINYINT in a connector table.
 */
final class DeclaredValues {
  /** The conversion of a value that needs none. */
  static final Conversion NONE = new Unchanged();

  private static final int NANO_DIGITS = 9;
  private static final int NANOS_PER_MILLI = 1_000_000;

  private DeclaredValues() {}

  /** One value's way from its stored to its declared type. */
  interface Conversion extends Serializable {
    @Nullable Object apply(@Nullable Object stored);
  }

  private interface OfValue extends Serializable {
    Object apply(Object stored);
  }

  private record Unchanged() implements Conversion {
    @Override
    public @Nullable Object apply(@Nullable Object stored) {
      return stored;
    }
  }

  /**
   * Returns {@link #NONE} where stored values will do.
   *
   * @param column how errors name the column
   * @throws IllegalArgumentException if the types do not go together
   */
  static Conversion conversion(LogicalType stored, LogicalType declared, String column) {
    OfValue change = change(stored, declared, column);
    boolean required = stored.isNullable() && !declared.isNullable();
    if (change == null && !required) {
      return NONE;
    }
    return value -> {
      if (value == null && required) {
        throw new IllegalStateException(
            "%s holds a NULL, but is declared NOT NULL. Declare it as the table has it."
                .formatted(column));
      }
      return value == null || change == null ? value : change.apply(value);
    };
  }

  private static @Nullable OfValue change(LogicalType stored, LogicalType declared, String column) {
    LogicalTypeRoot root = declared.getTypeRoot();
    if (stored.is(LogicalTypeRoot.INTEGER)
        && declared.isAnyOf(LogicalTypeRoot.TINYINT, LogicalTypeRoot.SMALLINT)) {
      return value -> smallNumber((Integer) value, root, column);
    }
    if (stored instanceof MapType map && declared instanceof MultisetType multiset) {
      return map(map, new MapType(multiset.getElementType(), new IntType()), column);
    }
    if (stored instanceof MapType from && declared instanceof MapType to) {
      return map(from, to, column);
    }
    if (stored instanceof ArrayType from && declared instanceof ArrayType to) {
      Elements elements = Elements.of(from.getElementType(), to.getElementType(), column);
      return elements.isUnchanged()
          ? null
          : value -> new GenericArrayData(elements.convert((ArrayData) value));
    }
    if (stored instanceof RowType from && declared instanceof RowType to) {
      return row(from, to, column);
    }
    if (stored.is(root) && stored.is(LogicalTypeFamily.TIMESTAMP)) {
      int digits = LogicalTypeChecks.getPrecision(declared);
      long unitNanos = (long) Math.pow(10, NANO_DIGITS - digits);
      return digits >= LogicalTypeChecks.getPrecision(stored)
          ? null
          : value -> cut((TimestampData) value, unitNanos);
    }
    if (stored.copy(true).equals(declared.copy(true))
        || List.of(
                LogicalTypeFamily.CHARACTER_STRING,
                LogicalTypeFamily.BINARY_STRING,
                LogicalTypeFamily.TIME)
            .stream()
            .anyMatch(family -> stored.is(family) && declared.is(family))) {
      return null;
    }
    throw mismatch(stored, declared);
  }

  private static IllegalArgumentException mismatch(LogicalType stored, LogicalType declared) {
    return new IllegalArgumentException(
        "%s cannot be read as %s".formatted(stored.asSummaryString(), declared.asSummaryString()));
  }

  private static Object smallNumber(int value, LogicalTypeRoot type, String column) {
    if (type == LogicalTypeRoot.TINYINT && value == (byte) value) {
      return (byte) value;
    }
    if (type == LogicalTypeRoot.SMALLINT && value == (short) value) {
      return (short) value;
    }
    throw new IllegalStateException(
        "%s holds %d, which is no %s. Declare it as INT.".formatted(column, value, type));
  }

  private static TimestampData cut(TimestampData time, long unitNanos) {
    long millis = time.getMillisecond();
    int nanos = time.getNanoOfMillisecond();
    return unitNanos < NANOS_PER_MILLI
        ? TimestampData.fromEpochMillis(millis, (int) (nanos - nanos % unitNanos))
        : TimestampData.fromEpochMillis(
            millis - Math.floorMod(millis, unitNanos / NANOS_PER_MILLI));
  }

  /** Filters and projections name fields by position, so only the last ones may be left out. */
  private static @Nullable OfValue row(RowType stored, RowType declared, String column) {
    int count = declared.getFieldCount();
    if (count > stored.getFieldCount()
        || !stored.getFieldNames().subList(0, count).equals(declared.getFieldNames())) {
      throw mismatch(stored, declared);
    }
    Conversion[] fields = new Conversion[count];
    RowData.FieldGetter[] getters = new RowData.FieldGetter[count];
    for (int i = 0; i < count; i++) {
      fields[i] = conversion(stored.getTypeAt(i), declared.getTypeAt(i), column);
      getters[i] = RowData.createFieldGetter(stored.getTypeAt(i), i);
    }
    if (count == stored.getFieldCount() && List.of(fields).stream().allMatch(NONE::equals)) {
      return null;
    }
    return value ->
        GenericRowData.of(
            IntStream.range(0, count)
                .mapToObj(i -> fields[i].apply(getters[i].getFieldOrNull((RowData) value)))
                .toArray());
  }

  private static @Nullable OfValue map(MapType stored, MapType declared, String column) {
    Elements keys = Elements.of(stored.getKeyType(), declared.getKeyType(), column);
    Elements values = Elements.of(stored.getValueType(), declared.getValueType(), column);
    if (keys.isUnchanged() && values.isUnchanged()) {
      return null;
    }
    return value -> {
      @Nullable Object[] newKeys = keys.convert(((MapData) value).keyArray());
      @Nullable Object[] newValues = values.convert(((MapData) value).valueArray());
      Map<Object, @Nullable Object> entries = new LinkedHashMap<>();
      for (int i = 0; i < newKeys.length; i++) {
        entries.put(Objects.requireNonNull(newKeys[i]), newValues[i]);
      }
      if (entries.size() < newKeys.length) {
        throw new IllegalStateException(
            "%s has keys that differ only beyond their declared precision. Declare more digits."
                .formatted(column));
      }
      return new GenericMapData(entries);
    };
  }

  private record Elements(ArrayData.ElementGetter getter, Conversion conversion)
      implements Serializable {
    static Elements of(LogicalType stored, LogicalType declared, String column) {
      return new Elements(
          ArrayData.createElementGetter(stored),
          DeclaredValues.conversion(stored, declared, column));
    }

    boolean isUnchanged() {
      return conversion.equals(NONE);
    }

    @Nullable Object[] convert(ArrayData array) {
      @Nullable Object[] elements = new Object[array.size()];
      for (int i = 0; i < elements.length; i++) {
        elements[i] = conversion.apply(getter.getElementOrNull(array, i));
      }
      return elements;
    }
  }
}
