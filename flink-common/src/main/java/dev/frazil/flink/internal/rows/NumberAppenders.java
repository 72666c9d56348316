package dev.frazil.flink.internal.rows;

import dev.frazil.engine.batch.BooleanVector;
import dev.frazil.engine.batch.DoubleVector;
import dev.frazil.engine.batch.FloatVector;
import dev.frazil.engine.batch.IntVector;
import dev.frazil.engine.batch.LongVector;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.LogicalTypeRoot;

/** The appenders of values that are stored as one primitive. */
final class NumberAppenders {
  private NumberAppenders() {}

  private static int readInt(RowData from, int position, LogicalTypeRoot input) {
    if (input == LogicalTypeRoot.TINYINT) {
      return from.getByte(position);
    }
    return input == LogicalTypeRoot.SMALLINT ? from.getShort(position) : from.getInt(position);
  }

  static final class Nulls extends ValueAppender {
    Nulls(Target target) {
      super(target);
    }

    @Override
    void append(RowData from, int position, int row) {
      throw cannotHold("a value where the input's schema declares the type NULL");
    }
  }

  static final class Booleans extends ValueAppender {
    private final BooleanVector vector;

    Booleans(Target target) {
      super(target);
      this.vector = (BooleanVector) target.vector();
    }

    @Override
    void append(RowData from, int position, int row) {
      vector.values()[row] = from.getBoolean(position);
    }
  }

  static final class Ints extends ValueAppender {
    private final IntVector vector;
    private final LogicalTypeRoot input;

    Ints(Target target, LogicalTypeRoot input) {
      super(target);
      this.vector = (IntVector) target.vector();
      this.input = input;
    }

    @Override
    void append(RowData from, int position, int row) {
      vector.values()[row] = readInt(from, position, input);
    }
  }

  static final class Longs extends ValueAppender {
    private final LongVector vector;
    private final LogicalTypeRoot input;

    Longs(Target target, LogicalTypeRoot input) {
      super(target);
      this.vector = (LongVector) target.vector();
      this.input = input;
    }

    @Override
    void append(RowData from, int position, int row) {
      vector.values()[row] =
          input == LogicalTypeRoot.BIGINT ? from.getLong(position) : readInt(from, position, input);
    }
  }

  static final class Floats extends ValueAppender {
    private final FloatVector vector;

    Floats(Target target) {
      super(target);
      this.vector = (FloatVector) target.vector();
    }

    @Override
    void append(RowData from, int position, int row) {
      vector.values()[row] = from.getFloat(position);
    }
  }

  static final class Doubles extends ValueAppender {
    private final DoubleVector vector;
    private final boolean widens;

    Doubles(Target target, LogicalTypeRoot input) {
      super(target);
      this.vector = (DoubleVector) target.vector();
      this.widens = input == LogicalTypeRoot.FLOAT;
    }

    @Override
    void append(RowData from, int position, int row) {
      vector.values()[row] = widens ? from.getFloat(position) : from.getDouble(position);
    }
  }

  static final class Times extends ValueAppender {
    private static final int MILLIS_PER_DAY = 86_400_000;

    private final LongVector vector;

    Times(Target target) {
      super(target);
      this.vector = (LongVector) target.vector();
    }

    @Override
    void append(RowData from, int position, int row) {
      int millis = from.getInt(position);
      if (millis < 0 || millis >= MILLIS_PER_DAY) {
        throw cannotHold(millis + " ms after midnight");
      }
      vector.values()[row] = millis * 1_000L;
    }
  }

  static final class Timestamps extends ValueAppender {
    private final LongVector vector;
    private final int precision;
    private final boolean nanos;

    Timestamps(Target target, int precision, boolean nanos) {
      super(target);
      this.vector = (LongVector) target.vector();
      this.precision = precision;
      this.nanos = nanos;
    }

    @Override
    void append(RowData from, int position, int row) {
      TimestampData value = from.getTimestamp(position, precision);
      long millis = value.getMillisecond();
      long perMilli = nanos ? 1_000_000 : 1_000;
      long fraction = nanos ? value.getNanoOfMillisecond() : value.getNanoOfMillisecond() / 1_000;
      try {
        // In the range's first millisecond the product alone would overflow.
        vector.values()[row] =
            millis < 0
                ? Math.addExact(Math.multiplyExact(millis + 1, perMilli), fraction - perMilli)
                : Math.addExact(Math.multiplyExact(millis, perMilli), fraction);
      } catch (ArithmeticException e) {
        throw cannotHold(TimestampData.fromEpochMillis(millis));
      }
    }
  }
}
