package dev.frazil.engine.internal.filter;

import dev.frazil.engine.batch.BooleanVector;
import dev.frazil.engine.batch.DoubleVector;
import dev.frazil.engine.batch.FloatVector;
import dev.frazil.engine.batch.IntVector;
import dev.frazil.engine.batch.LongVector;
import dev.frazil.engine.batch.Vector;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Arrays;
import org.apache.iceberg.expressions.BoundPredicate;
import org.apache.iceberg.expressions.Expression.Operation;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * Filters values of fixed width. Each maps to a long key that sorts as the value does, so every
 * predicate is a range or a set of keys, or the opposite of one.
 */
final class NumberFilter implements ValueFilter {
  private static final BigDecimal LOWEST = BigDecimal.valueOf(Long.MIN_VALUE);
  private static final BigDecimal HIGHEST = BigDecimal.valueOf(Long.MAX_VALUE);

  private final boolean negated;
  private final Range range;
  private final long @Nullable [] sortedSet;
  private long[] converted = new long[0];

  NumberFilter(BoundPredicate<?> predicate) {
    Operation op = predicate.op();
    Type type = predicate.ref().type();
    this.negated = op == Operation.NOT_EQ || op == Operation.NOT_IN || op == Operation.NOT_NAN;
    if (predicate.isSetPredicate()) {
      this.range = Range.EMPTY;
      this.sortedSet =
          predicate.asSetPredicate().literalSet().stream()
              .filter(value -> canEqual(type, value))
              .mapToLong(value -> literalKey(type, value).longValueExact())
              .sorted()
              .toArray();
    } else {
      Object literal =
          predicate.isLiteralPredicate()
              ? predicate.asLiteralPredicate().literal().value()
              : Double.NaN;
      this.range = Range.of(op, literalKey(type, literal));
      this.sortedSet = null;
    }
  }

  @Override
  public int select(Vector vector, int[] rows, int count) {
    long[] keys = keys(vector, rows, count);
    return sortedSet == null
        ? selectInRange(keys, rows, count)
        : selectInSet(keys, sortedSet, rows, count);
  }

  private int selectInRange(long[] keys, int[] rows, int count) {
    long low = range.low();
    long high = range.high();
    int flip = negated ? 1 : 0;
    int kept = 0;
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      rows[kept] = row;
      kept += ((keys[row] < low ? 0 : 1) & (keys[row] > high ? 0 : 1)) ^ flip;
    }
    return kept;
  }

  private int selectInSet(long[] keys, long[] set, int[] rows, int count) {
    int kept = 0;
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      rows[kept] = row;
      kept += (Arrays.binarySearch(set, keys[row]) < 0) == negated ? 1 : 0;
    }
    return kept;
  }

  /** Returns the keys of the given rows, indexed by row. */
  private long[] keys(Vector vector, int[] rows, int count) {
    if (vector instanceof LongVector longs) {
      return longs.values();
    }
    if (converted.length < vector.capacity()) {
      converted = new long[vector.capacity()];
    }
    long[] keys = converted;
    if (vector instanceof IntVector ints) {
      int[] values = ints.values();
      for (int i = 0; i < count; i++) {
        keys[rows[i]] = values[rows[i]];
      }
    } else if (vector instanceof DoubleVector doubles) {
      double[] values = doubles.values();
      for (int i = 0; i < count; i++) {
        keys[rows[i]] = key(values[rows[i]]);
      }
    } else if (vector instanceof FloatVector floats) {
      float[] values = floats.values();
      for (int i = 0; i < count; i++) {
        keys[rows[i]] = key(values[rows[i]]);
      }
    } else {
      boolean[] values = ((BooleanVector) vector).values();
      for (int i = 0; i < count; i++) {
        keys[rows[i]] = values[rows[i]] ? 1 : 0;
      }
    }
    return keys;
  }

  /** Orders as {@link Double#compare} does, with one key for all NaNs. */
  private static long key(double value) {
    long bits = Double.doubleToLongBits(value);
    return bits ^ ((bits >> 63) >>> 1);
  }

  /** Iceberg tests membership with equals, which tells decimals of different scales apart. */
  private static boolean canEqual(Type type, Object literal) {
    return !(literal instanceof BigDecimal decimal)
        || (decimal.scale() == ((Types.DecimalType) type).scale()
            && decimal.precision() <= Vector.MAX_LONG_DECIMAL_DIGITS);
  }

  /** Returns a literal's key, which for a decimal may lie between two longs, or beyond all. */
  private static BigDecimal literalKey(Type type, Object literal) {
    return switch (type.typeId()) {
      case BOOLEAN -> (Boolean) literal ? BigDecimal.ONE : BigDecimal.ZERO;
      case FLOAT, DOUBLE -> BigDecimal.valueOf(key(((Number) literal).doubleValue()));
      case DECIMAL -> ((BigDecimal) literal).scaleByPowerOfTen(((Types.DecimalType) type).scale());
      default -> BigDecimal.valueOf(((Number) literal).longValue());
    };
  }

  /** The keys from low to high, both included. */
  private record Range(long low, long high) {
    static final Range EMPTY = new Range(1, 0);

    static Range of(Operation op, BigDecimal key) {
      BigDecimal floor = key.setScale(0, RoundingMode.FLOOR);
      BigDecimal ceiling = key.setScale(0, RoundingMode.CEILING);
      return switch (op) {
        case LT -> between(LOWEST, ceiling.subtract(BigDecimal.ONE));
        case LT_EQ -> between(LOWEST, floor);
        case GT -> between(floor.add(BigDecimal.ONE), HIGHEST);
        case GT_EQ -> between(ceiling, HIGHEST);
        case EQ, NOT_EQ, IS_NAN, NOT_NAN -> between(ceiling, floor);
        default -> throw new UnsupportedOperationException("Cannot filter numbers with " + op);
      };
    }

    private static Range between(BigDecimal low, BigDecimal high) {
      BigDecimal from = low.max(LOWEST);
      BigDecimal to = high.min(HIGHEST);
      return from.compareTo(to) > 0 ? EMPTY : new Range(from.longValueExact(), to.longValueExact());
    }
  }
}
