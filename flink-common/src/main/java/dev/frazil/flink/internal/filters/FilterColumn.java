package dev.frazil.flink.internal.filters;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * A primitive column, under its full name in the schema that a filter will be bound to.
 *
 * @param unitNanos to what Flink rounds a timestamp down before it compares; 0 if it sees it whole
 */
record FilterColumn(String name, Type type, long unitNanos) {
  private static final int MICRO_DIGITS = 6;
  private static final int NANO_DIGITS = 9;

  FilterColumn(String name, Type type) {
    this(name, type, 0);
  }

  /** Returns the column as Flink sees it if it is declared with so many digits of a second. */
  FilterColumn withDigits(int digits) {
    int stored = type instanceof Types.TimestampNanoType ? NANO_DIGITS : MICRO_DIGITS;
    return new FilterColumn(
        name, type, digits < stored ? (long) Math.pow(10, NANO_DIGITS - digits) : 0);
  }

  /**
   * Returns the column's value that equals a Flink literal. It is null if there is none, or if
   * Flink and Iceberg compare the type differently: Flink cuts TIME to milliseconds and sees a uuid
   * as bytes.
   */
  @Nullable Literal<?> exactly(Object value) {
    try {
      return switch (type.typeId()) {
        case BOOLEAN -> value instanceof Boolean flag ? Literal.of(flag) : null;
        case INTEGER, LONG, DECIMAL -> number(value);
        case DATE ->
            value instanceof LocalDate date ? Literal.of(Math.toIntExact(date.toEpochDay())) : null;
        case TIMESTAMP -> {
          Long micros = ticks(value, MICRO_DIGITS);
          yield micros == null ? null : Expressions.micros(micros);
        }
        case TIMESTAMP_NANO -> {
          Long nanos = ticks(value, NANO_DIGITS);
          yield nanos == null ? null : Expressions.nanos(nanos);
        }
        case STRING ->
            value instanceof String text && StandardCharsets.UTF_8.newEncoder().canEncode(text)
                ? Literal.of(text)
                : null;
        case BINARY -> value instanceof byte[] bytes ? Literal.of(ByteBuffer.wrap(bytes)) : null;
        case FIXED ->
            value instanceof byte[] bytes && bytes.length == ((Types.FixedType) type).length()
                ? Literal.of(bytes)
                : null;
        default -> null;
      };
    } catch (ArithmeticException outOfRangeOrTooPrecise) {
      return null;
    }
  }

  boolean isInstant() {
    return type.equals(Types.TimestampType.withZone())
        || type.equals(Types.TimestampNanoType.withZone());
  }

  private @Nullable Literal<?> number(Object value) {
    // Against a floating-point literal Flink rounds the column's value.
    if (!(value instanceof Number) || value instanceof Double || value instanceof Float) {
      return null;
    }
    BigDecimal number = new BigDecimal(value.toString());
    if (type instanceof Types.DecimalType decimal) {
      BigDecimal scaled = number.setScale(decimal.scale(), RoundingMode.UNNECESSARY);
      return scaled.precision() <= decimal.precision() ? Literal.of(scaled) : null;
    }
    return type instanceof Types.IntegerType
        ? Literal.of(number.intValueExact())
        : Literal.of(number.longValueExact());
  }

  private @Nullable Long ticks(Object value, int digits) {
    Instant time;
    if (isInstant() && value instanceof Instant instant) {
      time = instant;
    } else if (!isInstant() && value instanceof LocalDateTime local) {
      time = local.toInstant(ZoneOffset.UTC);
    } else {
      return null;
    }
    return BigDecimal.valueOf(time.getEpochSecond())
        .add(BigDecimal.valueOf(time.getNano(), NANO_DIGITS))
        .movePointRight(digits)
        .longValueExact();
  }
}
