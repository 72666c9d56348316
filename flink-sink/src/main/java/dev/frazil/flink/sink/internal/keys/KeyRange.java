package dev.frazil.flink.sink.internal.keys;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/** The least and greatest value of each column in some keys, to rule out files by. */
public final class KeyRange {
  /** The types whose encoded number Iceberg takes for a literal as it is. */
  private static final Set<Type.TypeID> NUMBERS =
      Set.of(Type.TypeID.INTEGER, Type.TypeID.LONG, Type.TypeID.DATE, Type.TypeID.TIMESTAMP);

  private final List<Integer> fieldIds;
  private final Column[] columns;

  private static final class Column implements KeyEncoder.Values {
    long least = Long.MAX_VALUE;
    long greatest = Long.MIN_VALUE;
    byte @Nullable [] first;
    byte @Nullable [] last;
    boolean hasNull;

    @Override
    public void number(long value) {
      least = Math.min(least, value);
      greatest = Math.max(greatest, value);
    }

    @Override
    public void bytes(byte[] data, int from, int to) {
      if (first == null || Arrays.compareUnsigned(data, from, to, first, 0, first.length) < 0) {
        first = Arrays.copyOfRange(data, from, to);
      }
      if (last == null || Arrays.compareUnsigned(data, from, to, last, 0, last.length) > 0) {
        last = Arrays.copyOfRange(data, from, to);
      }
    }

    @Override
    public void absent() {
      hasNull = true;
    }

    Expression filter(String name, Type.TypeID type) {
      if (hasNull) {
        return Expressions.alwaysTrue();
      }
      if (NUMBERS.contains(type)) {
        return between(name, least, greatest);
      }
      return type == Type.TypeID.STRING
              && first != null
              && last != null
              && isText(first)
              && isText(last)
          ? between(name, new String(first, UTF_8), new String(last, UTF_8))
          : Expressions.alwaysTrue();
    }
  }

  public KeyRange(List<Integer> fieldIds) {
    this.fieldIds = fieldIds;
    this.columns = fieldIds.stream().map(id -> new Column()).toArray(Column[]::new);
  }

  public void add(Keys keys) {
    for (int key = 0; key < keys.count(); key++) {
      KeyEncoder.decode(keys, key, columns);
    }
  }

  /** Returns a filter that every row with one of the keys passes. */
  public Expression filter(Schema schema) {
    Expression filter = Expressions.alwaysTrue();
    for (int field = 0; field < columns.length; field++) {
      int id = fieldIds.get(field);
      if (schema.findField(id) != null) {
        filter =
            Expressions.and(
                filter,
                columns[field].filter(schema.findColumnName(id), schema.findType(id).typeId()));
      }
    }
    return filter;
  }

  /** Only an equality rules out buckets. */
  private static <T> Expression between(String name, T least, T greatest) {
    return least.equals(greatest)
        ? Expressions.equal(name, least)
        : Expressions.and(
            Expressions.greaterThanOrEqual(name, least),
            Expressions.lessThanOrEqual(name, greatest));
  }

  private static boolean isText(byte[] bytes) {
    return Arrays.equals(new String(bytes, UTF_8).getBytes(UTF_8), bytes);
  }
}
