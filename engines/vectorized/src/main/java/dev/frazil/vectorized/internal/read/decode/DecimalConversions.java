package dev.frazil.vectorized.internal.read.decode;

import static org.apache.parquet.format.Type.INT32;
import static org.apache.parquet.format.Type.INT64;

import dev.frazil.engine.batch.BytesVector;
import dev.frazil.engine.batch.IntVector;
import dev.frazil.engine.batch.LongVector;
import dev.frazil.engine.batch.Vector;
import dev.frazil.vectorized.internal.read.decode.StoredType.Meaning;
import dev.frazil.vectorized.internal.read.file.UnreadableException;
import java.nio.ByteBuffer;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Moves unscaled decimals between Parquet's integers and bytes and a vector's longs and bytes. */
final class DecimalConversions {
  private static final int UNSIGNED_LONG_DIGITS = 20;

  /** A byte for the sign, so that unsigned longs fit too. */
  private static final int WIDENED_BYTES = 1 + Long.BYTES;

  private DecimalConversions() {}

  static @Nullable Conversion between(StoredType stored, Types.DecimalType type) {
    // Spark presents unsigned longs as decimal(20, 0).
    boolean unsigned = stored.meaning() == Meaning.UNSIGNED;
    int precision = unsigned ? UNSIGNED_LONG_DIGITS : stored.precision();
    Conversions.require(
        (unsigned ? stored.physical() == INT64 : stored.meaning() == Meaning.DECIMAL)
            && stored.scale() == type.scale()
            && precision <= type.precision(),
        stored,
        type);
    boolean isLong = type.precision() <= Vector.MAX_LONG_DECIMAL_DIGITS;
    if (stored.isBytes()) {
      return isLong ? DecimalConversions::bytesToLong : null;
    }
    if (isLong) {
      return Conversions.toLong(stored, type);
    }
    Conversions.require(stored.physical() == INT32 || stored.physical() == INT64, stored, type);
    return (from, count, to, offset) -> toBytes(from, count, (BytesVector) to, offset, unsigned);
  }

  private static void bytesToLong(Vector from, int count, Vector to, int offset) {
    BytesVector bytes = (BytesVector) from;
    byte[] data = bytes.data();
    long[] values = ((LongVector) to).values();
    for (int i = 0; i < count; i++) {
      int start = bytes.starts()[i];
      int end = start + bytes.lengths()[i];
      if (start == end) {
        throw UnreadableException.damaged("a decimal has no bytes");
      }
      long value = data[start];
      for (int at = start + 1; at < end; at++) {
        if ((value << 8) >> 8 != value) {
          throw Conversions.outOfRange("its decimal type");
        }
        value = (value << 8) | (data[at] & 0xFF);
      }
      values[offset + i] = value;
    }
  }

  private static void toBytes(
      Vector from, int count, BytesVector to, int offset, boolean unsigned) {
    int base = to.allocate(Math.multiplyExact(count, WIDENED_BYTES));
    ByteBuffer out = ByteBuffer.wrap(to.data()).position(base);
    for (int i = 0; i < count; i++) {
      long value =
          from instanceof IntVector ints ? ints.values()[i] : ((LongVector) from).values()[i];
      to.starts()[offset + i] = out.position();
      to.lengths()[offset + i] = WIDENED_BYTES;
      out.put((byte) (value < 0 && !unsigned ? -1 : 0)).putLong(value);
    }
  }
}
