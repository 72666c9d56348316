package dev.frazil.vectorized.internal.write.column;

import dev.frazil.engine.batch.DoubleVector;
import dev.frazil.engine.batch.FloatVector;
import dev.frazil.engine.batch.IntVector;
import dev.frazil.engine.batch.LongVector;
import dev.frazil.engine.batch.Vector;
import dev.frazil.vectorized.internal.LittleEndian;
import dev.frazil.vectorized.internal.write.encoding.NumberDictionary;
import java.math.BigInteger;
import java.util.Arrays;
import org.apache.parquet.format.Type;

/** Encodes integers and floating-point numbers, all of which it first widens to their bits. */
final class NumberEncoder extends ValueEncoder<NumberDictionary> {
  private final boolean floatingPoint;
  private long min = Long.MAX_VALUE;
  private long max = Long.MIN_VALUE;
  private int nans;

  NumberEncoder(Leaf leaf, Workspace workspace) {
    super(leaf, workspace, leaf.options().dictionary() ? new NumberDictionary(leaf.width()) : null);
    Type type = leaf.element().getType();
    this.floatingPoint = type == Type.FLOAT || type == Type.DOUBLE;
  }

  @Override
  void encode(Vector vector, int[] rows, int from, int to) {
    int length = to - from;
    long[] numbers = workspace.numbers(length);
    if (vector instanceof LongVector longs) {
      gather(longs.values(), rows, from, length, numbers);
    } else if (vector instanceof IntVector ints) {
      gather(ints.values(), rows, from, length, numbers);
    } else if (vector instanceof DoubleVector doubles) {
      gather(doubles.values(), rows, from, length, numbers);
    } else {
      gather(((FloatVector) vector).values(), rows, from, length, numbers);
    }
    if (dictionary == null) {
      writePlain(numbers, length);
    } else {
      dictionary.encode(numbers, length, ids, count);
    }
  }

  private void gather(long[] values, int[] rows, int from, int length, long[] out) {
    for (int index = 0; index < length; index++) {
      long value = values[rows[from + index]];
      out[index] = value;
      bound(value);
    }
  }

  private void gather(int[] values, int[] rows, int from, int length, long[] out) {
    for (int index = 0; index < length; index++) {
      long value = values[rows[from + index]];
      out[index] = value;
      bound(value);
    }
  }

  private void gather(double[] values, int[] rows, int from, int length, long[] out) {
    for (int index = 0; index < length; index++) {
      double value = values[rows[from + index]];
      long bits = Double.doubleToLongBits(value);
      out[index] = bits;
      if (Double.isNaN(value)) {
        nans++;
      } else {
        bound(flipNegative(bits));
      }
    }
  }

  private void gather(float[] values, int[] rows, int from, int length, long[] out) {
    for (int index = 0; index < length; index++) {
      float value = values[rows[from + index]];
      long bits = Float.floatToIntBits(value);
      out[index] = bits;
      if (Float.isNaN(value)) {
        nans++;
      } else {
        bound(flipNegative(bits));
      }
    }
  }

  private void bound(long value) {
    if (value < min) {
      min = value;
    }
    if (value > max) {
      max = value;
    }
  }

  /** Maps floating-point bits to an integer that sorts as the number does, and back again. */
  private long flipNegative(long bits) {
    return bits ^ ((bits >> 63) & (width == Long.BYTES ? Long.MAX_VALUE : Integer.MAX_VALUE));
  }

  private void writePlain(long[] numbers, int length) {
    byte[] bytes = plain.reserve((long) length * width);
    int start = plain.size();
    if (width == Long.BYTES) {
      for (int index = 0; index < length; index++) {
        LittleEndian.putLong(bytes, start + index * Long.BYTES, numbers[index]);
      }
    } else {
      for (int index = 0; index < length; index++) {
        LittleEndian.putInt(bytes, start + index * Integer.BYTES, (int) numbers[index]);
      }
    }
    plain.setSize(start + length * width);
  }

  @Override
  ValueStats takeStats(int nulls) {
    boolean bounded = count > nans;
    ValueStats stats =
        new ValueStats(
            (long) count + nulls,
            nulls,
            nans,
            bounded ? toPlain(min) : null,
            bounded ? toPlain(max) : null);
    min = Long.MAX_VALUE;
    max = Long.MIN_VALUE;
    nans = 0;
    return stats;
  }

  private byte[] toPlain(long bound) {
    if (leaf.isDecimal()) {
      Decimals.checkPrecision(leaf, BigInteger.valueOf(bound));
    }
    byte[] bytes = new byte[Long.BYTES];
    LittleEndian.putLong(bytes, 0, floatingPoint ? flipNegative(bound) : bound);
    return Arrays.copyOf(bytes, width);
  }
}
