package dev.frazil.flink.internal.rows;

import dev.frazil.engine.batch.BytesVector;
import dev.frazil.engine.batch.LongVector;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.iceberg.types.Types;

/** The appenders of decimals. A generic row may hold any scale, whatever its type declares. */
final class DecimalAppenders {
  private DecimalAppenders() {}

  private static int digits(ValueAppender.Target target) {
    return ((Types.DecimalType) target.type()).precision();
  }

  private static BigInteger unscaled(
      ValueAppender appender, DecimalData value, int scale, int digits) {
    BigDecimal number = value.toBigDecimal();
    BigDecimal scaled;
    try {
      scaled = number.setScale(scale);
    } catch (ArithmeticException e) {
      throw appender.cannotHold(number);
    }
    if (scaled.precision() > digits) {
      throw appender.cannotHold(number);
    }
    return scaled.unscaledValue();
  }

  /** For columns whose unscaled values fit a long. */
  static final class Narrow extends ValueAppender {
    private final LongVector vector;
    private final int inputPrecision;
    private final int scale;
    private final int digits;
    private final long bound;

    Narrow(Target target, DecimalType input) {
      super(target);
      this.vector = (LongVector) target.vector();
      this.inputPrecision = input.getPrecision();
      this.scale = input.getScale();
      this.digits = digits(target);
      this.bound = BigInteger.TEN.pow(digits).longValueExact();
    }

    @Override
    void append(RowData from, int position, int row) {
      DecimalData value = from.getDecimal(position, inputPrecision, scale);
      long unscaled =
          value.isCompact() && value.scale() == scale
              ? value.toUnscaledLong()
              : unscaled(this, value, scale, digits).longValue();
      if (unscaled >= bound || unscaled <= -bound) {
        throw cannotHold(BigDecimal.valueOf(unscaled, scale));
      }
      vector.values()[row] = unscaled;
    }
  }

  static final class Wide extends ValueAppender {
    private final BytesVector vector;
    private final int inputPrecision;
    private final int scale;
    private final int digits;

    Wide(Target target, DecimalType input) {
      super(target);
      this.vector = (BytesVector) target.vector();
      this.inputPrecision = input.getPrecision();
      this.scale = input.getScale();
      this.digits = digits(target);
    }

    @Override
    void append(RowData from, int position, int row) {
      DecimalData value = from.getDecimal(position, inputPrecision, scale);
      byte[] bytes = unscaled(this, value, scale, digits).toByteArray();
      vector.set(row, bytes, 0, bytes.length);
    }
  }
}
