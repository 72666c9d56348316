package dev.frazil.flink.internal.filters;

import static org.apache.iceberg.expressions.Expressions.alwaysTrue;

import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import org.apache.flink.table.functions.BuiltInFunctionDefinitions;
import org.apache.flink.table.functions.FunctionDefinition;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expression.Operation;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Flink's comparisons of a column with a value, and what each tells about the column. */
enum Comparison {
  EQUAL(Operation.EQ),
  NOT_EQUAL(Operation.NOT_EQ),
  LESS(Operation.LT),
  AT_MOST(Operation.LT_EQ),
  GREATER(Operation.GT),
  AT_LEAST(Operation.GT_EQ);

  /** Flink's way from a DECIMAL or BIGINT literal to a float may round more than once. */
  private static final int ROUNDING_STEPS = 3;

  private final Operation operation;

  Comparison(Operation operation) {
    this.operation = operation;
  }

  static @Nullable Comparison forFunction(FunctionDefinition function) {
    for (Comparison comparison : values()) {
      if (comparison.function().equals(function)) {
        return comparison;
      }
    }
    return null;
  }

  /** Flink orders strings by UTF-16 or by UTF-8, depending on where they came from. */
  static boolean sortsAlikeInAllEncodings(String text) {
    return text.chars().allMatch(c -> c < Character.MIN_SURROGATE);
  }

  /** Returns the comparison that means the same with its operands swapped. */
  Comparison mirrored() {
    return withOperation(operation.flipLR());
  }

  /** Returns what holds where the comparison is true. */
  Expression of(FilterColumn column, Object value) {
    if (isFloatingPoint(column)) {
      return value instanceof Number number ? floatRange(column, number) : alwaysTrue();
    }
    if (value instanceof LocalDateTime local && column.isInstant()) {
      return instantRange(column, local);
    }
    if (column.unitNanos() > 0) {
      return value instanceof Temporal time ? roundedRange(column, time) : alwaysTrue();
    }
    Literal<?> literal = column.exactly(value);
    return literal == null || !(this == EQUAL || this == NOT_EQUAL || sortsAlike(value))
        ? alwaysTrue()
        : predicate(column, literal);
  }

  /** Returns what holds where the comparison is false, as it may be for NaN either way round. */
  Expression failureOf(FilterColumn column, Object value) {
    Expression opposite = withOperation(operation.negate()).of(column, value);
    return isFloatingPoint(column) && (this == GREATER || this == AT_LEAST)
        ? Expressions.or(opposite, Expressions.isNaN(column.name()))
        : opposite;
  }

  private <T> Expression predicate(FilterColumn column, Literal<T> literal) {
    return Expressions.predicate(operation, column.name(), literal);
  }

  /**
   * Flink compares floats with Java's operators or with {@link Double#compare}, by the literal's
   * type. A slightly wider range covers both, and both zeros. Iceberg's bounds leave NaN out, which
   * {@code compare} puts above every number.
   */
  private Expression floatRange(FilterColumn column, Number value) {
    boolean single = column.type() instanceof Types.FloatType;
    double low = single ? value.floatValue() : value.doubleValue();
    double high = low;
    for (int step = 0; step < ROUNDING_STEPS; step++) {
      low = single ? Math.nextDown((float) low) : Math.nextDown(low);
      high = single ? Math.nextUp((float) high) : Math.nextUp(high);
    }
    if (!Double.isFinite(low) || !Double.isFinite(high)) {
      return alwaysTrue();
    }
    Expression fromLow = AT_LEAST.predicate(column, Literal.of(low));
    Expression toHigh = AT_MOST.predicate(column, Literal.of(high));
    return switch (this) {
      case EQUAL -> Expressions.and(fromLow, toHigh);
      case NOT_EQUAL -> alwaysTrue();
      case LESS, AT_MOST -> toHigh;
      case GREATER, AT_LEAST -> Expressions.or(fromLow, Expressions.isNaN(column.name()));
    };
  }

  /** Flink reads a local time in the session's zone or in UTC, so this allows for any zone. */
  private Expression instantRange(FilterColumn column, LocalDateTime local) {
    return switch (this) {
      case EQUAL, NOT_EQUAL -> alwaysTrue();
      case LESS, AT_MOST -> AT_MOST.of(column, local.toInstant(ZoneOffset.MIN));
      case GREATER, AT_LEAST -> AT_LEAST.of(column, local.toInstant(ZoneOffset.MAX));
    };
  }

  /** A stored time is at or after the rounded one that Flink compares, by less than a unit. */
  private Expression roundedRange(FilterColumn column, Temporal time) {
    if (!time.isSupported(ChronoField.NANO_OF_SECOND)) {
      return alwaysTrue();
    }
    FilterColumn whole = new FilterColumn(column.name(), column.type());
    long beyond = time.getLong(ChronoField.NANO_OF_SECOND) % column.unitNanos();
    Temporal next = time.plus(column.unitNanos() - beyond, ChronoUnit.NANOS);
    return switch (this) {
      case EQUAL -> Expressions.and(AT_LEAST.of(whole, time), LESS.of(whole, next));
      case NOT_EQUAL -> alwaysTrue();
      case LESS -> LESS.of(whole, beyond == 0 ? time : next);
      case AT_MOST -> LESS.of(whole, next);
      case GREATER, AT_LEAST -> of(whole, time);
    };
  }

  private FunctionDefinition function() {
    return switch (this) {
      case EQUAL -> BuiltInFunctionDefinitions.EQUALS;
      case NOT_EQUAL -> BuiltInFunctionDefinitions.NOT_EQUALS;
      case LESS -> BuiltInFunctionDefinitions.LESS_THAN;
      case AT_MOST -> BuiltInFunctionDefinitions.LESS_THAN_OR_EQUAL;
      case GREATER -> BuiltInFunctionDefinitions.GREATER_THAN;
      case AT_LEAST -> BuiltInFunctionDefinitions.GREATER_THAN_OR_EQUAL;
    };
  }

  private static Comparison withOperation(Operation operation) {
    for (Comparison comparison : values()) {
      if (comparison.operation == operation) {
        return comparison;
      }
    }
    throw new IllegalArgumentException("Not a comparison: " + operation);
  }

  private static boolean isFloatingPoint(FilterColumn column) {
    return column.type() instanceof Types.FloatType || column.type() instanceof Types.DoubleType;
  }

  /** Flink's bytes are signed and Iceberg's are not. */
  private static boolean sortsAlike(Object value) {
    return value instanceof String text
        ? sortsAlikeInAllEncodings(text)
        : !(value instanceof byte[]);
  }
}
