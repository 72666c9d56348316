package dev.frazil.vectorized.internal.read.decode;

import static org.apache.parquet.format.Type.BOOLEAN;
import static org.apache.parquet.format.Type.DOUBLE;
import static org.apache.parquet.format.Type.FIXED_LEN_BYTE_ARRAY;
import static org.apache.parquet.format.Type.FLOAT;
import static org.apache.parquet.format.Type.INT32;
import static org.apache.parquet.format.Type.INT64;
import static org.apache.parquet.format.Type.INT96;

import dev.frazil.engine.batch.BytesVector;
import dev.frazil.engine.batch.DoubleVector;
import dev.frazil.engine.batch.FloatVector;
import dev.frazil.engine.batch.IntVector;
import dev.frazil.engine.batch.LongVector;
import dev.frazil.engine.batch.Vector;
import dev.frazil.vectorized.internal.LittleEndian;
import dev.frazil.vectorized.internal.read.decode.StoredType.Meaning;
import dev.frazil.vectorized.internal.read.file.UnreadableException;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Which Parquet types can be read as which Iceberg types, and how. All keep the values' order. */
final class Conversions {
  private static final int UUID_BYTES = 16;
  private static final long DAY_NANOS = 86_400_000_000_000L;
  private static final long JULIAN_DAY_OF_EPOCH = 2_440_588;

  private Conversions() {}

  /** Returns the conversion, or null if the values are right as they are. */
  static @Nullable Conversion between(StoredType stored, Type type) {
    Meaning meaning = stored.meaning();
    boolean integer = meaning == Meaning.PLAIN || meaning == Meaning.UNSIGNED;
    return switch (type.typeId()) {
      case BOOLEAN -> asIs(stored.physical() == BOOLEAN, stored, type);
      case FLOAT -> asIs(stored.physical() == FLOAT, stored, type);
      case DOUBLE ->
          stored.physical() == FLOAT
              ? Conversions::floatToDouble
              : asIs(stored.physical() == DOUBLE, stored, type);
      case INTEGER, DATE -> {
        require(stored.physical() == INT32 && (integer || meaning == Meaning.DATE), stored, type);
        yield meaning == Meaning.UNSIGNED ? Conversions::unsignedToInt : null;
      }
      case LONG -> {
        require(meaning != Meaning.DECIMAL && meaning != Meaning.OTHER, stored, type);
        yield toLong(stored, type);
      }
      case TIME -> {
        require(meaning == Meaning.TIME || isPlainLong(stored), stored, type);
        yield toUnit(stored, type, stored.unitNanos(), StoredType.MICROS);
      }
      case TIMESTAMP -> toTimestamp(stored, type, StoredType.MICROS);
      case TIMESTAMP_NANO -> toTimestamp(stored, type, StoredType.NANOS);
      case STRING ->
          asIs(
              stored.isBytes() && meaning != Meaning.DECIMAL && meaning != Meaning.UUID,
              stored,
              type);
      case BINARY -> asIs(stored.isBytes(), stored, type);
      case FIXED -> asIs(isFixed(stored, ((Types.FixedType) type).length()), stored, type);
      case UUID -> asIs(isFixed(stored, UUID_BYTES), stored, type);
      case DECIMAL -> DecimalConversions.between(stored, (Types.DecimalType) type);
      default -> throw mismatch(stored, type);
    };
  }

  private static boolean isFixed(StoredType stored, int length) {
    return stored.physical() == FIXED_LEN_BYTE_ARRAY && stored.length() == length;
  }

  private static boolean isPlainLong(StoredType stored) {
    return stored.physical() == INT64 && stored.meaning() == Meaning.PLAIN;
  }

  private static @Nullable Conversion asIs(boolean fits, StoredType stored, Type type) {
    require(fits, stored, type);
    return null;
  }

  static void require(boolean fits, StoredType stored, Type type) {
    if (!fits) {
      throw mismatch(stored, type);
    }
  }

  private static UnreadableException mismatch(StoredType stored, Type type) {
    return UnreadableException.mismatch(
        "it is stored as %s, which cannot be read as %s".formatted(stored, type));
  }

  static @Nullable Conversion toLong(StoredType stored, Type type) {
    boolean unsigned = stored.meaning() == Meaning.UNSIGNED;
    if (stored.physical() == INT32) {
      long mask = unsigned ? 0xFFFF_FFFFL : -1L;
      return (from, count, to, offset) -> {
        int[] ints = ((IntVector) from).values();
        long[] longs = ((LongVector) to).values();
        for (int i = 0; i < count; i++) {
          longs[offset + i] = ints[i] & mask;
        }
      };
    }
    require(stored.physical() == INT64, stored, type);
    return unsigned ? Conversions::unsignedToLong : null;
  }

  private static @Nullable Conversion toTimestamp(StoredType stored, Type type, long unitNanos) {
    if (stored.physical() == INT96) {
      return (from, count, to, offset) -> int96(from, count, to, offset, unitNanos);
    }
    if (stored.meaning() == Meaning.DATE) {
      return toUnit(stored, type, DAY_NANOS, unitNanos);
    }
    require(
        stored.meaning() == Meaning.TIMESTAMP
            || stored.meaning() == Meaning.TIMESTAMP_UTC
            || isPlainLong(stored),
        stored,
        type);
    return toUnit(stored, type, stored.unitNanos(), unitNanos);
  }

  private static @Nullable Conversion toUnit(
      StoredType stored, Type type, long fromNanos, long toNanos) {
    Conversion widen = toLong(stored, type);
    if (fromNanos == 0 || fromNanos == toNanos) {
      return widen;
    }
    long factor = Math.max(1, fromNanos / toNanos);
    long divisor = Math.max(1, toNanos / fromNanos);
    long largest = Long.MAX_VALUE / factor;
    return (from, count, to, offset) -> {
      long[] values = ((LongVector) to).values();
      if (widen == null) {
        System.arraycopy(((LongVector) from).values(), 0, values, offset, count);
      } else {
        widen.apply(from, count, to, offset);
      }
      for (int row = offset; row < offset + count; row++) {
        if (divisor > 1) {
          values[row] = Math.floorDiv(values[row], divisor);
        } else if (values[row] > largest || values[row] < -largest) {
          throw outOfRange(type.toString());
        } else {
          values[row] *= factor;
        }
      }
    };
  }

  private static void int96(Vector from, int count, Vector to, int offset, long unitNanos) {
    BytesVector bytes = (BytesVector) from;
    long[] values = ((LongVector) to).values();
    long unitsPerDay = DAY_NANOS / unitNanos;
    for (int i = 0; i < count; i++) {
      int start = bytes.starts()[i];
      long days = LittleEndian.intAt(bytes.data(), start + Long.BYTES) - JULIAN_DAY_OF_EPOCH;
      long units = Math.floorDiv(LittleEndian.longAt(bytes.data(), start), unitNanos);
      long value = days * unitsPerDay + units;
      // Spark lets microseconds wrap around when it writes them, and wrapping undoes that.
      if (unitNanos == StoredType.NANOS
          && Math.floorDiv(value, unitsPerDay) != days + Math.floorDiv(units, unitsPerDay)) {
        throw outOfRange("timestamp_ns");
      }
      values[offset + i] = value;
    }
  }

  private static void floatToDouble(Vector from, int count, Vector to, int offset) {
    float[] floats = ((FloatVector) from).values();
    double[] doubles = ((DoubleVector) to).values();
    for (int i = 0; i < count; i++) {
      doubles[offset + i] = floats[i];
    }
  }

  private static void unsignedToInt(Vector from, int count, Vector to, int offset) {
    int[] values = ((IntVector) from).values();
    for (int i = 0; i < count; i++) {
      if (values[i] < 0) {
        throw outOfRange("int");
      }
    }
    System.arraycopy(values, 0, ((IntVector) to).values(), offset, count);
  }

  private static void unsignedToLong(Vector from, int count, Vector to, int offset) {
    long[] values = ((LongVector) from).values();
    for (int i = 0; i < count; i++) {
      if (values[i] < 0) {
        throw outOfRange("long");
      }
    }
    System.arraycopy(values, 0, ((LongVector) to).values(), offset, count);
  }

  static UnreadableException outOfRange(String type) {
    return UnreadableException.mismatch("it holds a value outside the range of " + type);
  }
}
