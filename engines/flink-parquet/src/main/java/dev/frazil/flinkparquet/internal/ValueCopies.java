package dev.frazil.flinkparquet.internal;

import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BINARY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BOOLEAN;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.DOUBLE;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.FLOAT;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT32;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT64;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT96;

import dev.frazil.engine.batch.BooleanVector;
import dev.frazil.engine.batch.BytesVector;
import dev.frazil.engine.batch.DoubleVector;
import dev.frazil.engine.batch.FloatVector;
import dev.frazil.engine.batch.IntVector;
import dev.frazil.engine.batch.LongVector;
import dev.frazil.engine.batch.Vector;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.concurrent.TimeUnit;
import org.apache.flink.table.data.columnar.vector.BooleanColumnVector;
import org.apache.flink.table.data.columnar.vector.BytesColumnVector;
import org.apache.flink.table.data.columnar.vector.ColumnVector;
import org.apache.flink.table.data.columnar.vector.DoubleColumnVector;
import org.apache.flink.table.data.columnar.vector.FloatColumnVector;
import org.apache.flink.table.data.columnar.vector.IntColumnVector;
import org.apache.flink.table.data.columnar.vector.LongColumnVector;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DateLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.UUIDLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/** Which Parquet types can be read as which Iceberg types, and how. */
final class ValueCopies {
  private static final int UUID_BYTES = 16;
  private static final long JULIAN_DAY_OF_EPOCH = 2_440_588;

  private ValueCopies() {}

  private interface Longs {
    long at(ColumnVector from, int row);
  }

  /** Returns null if the stored type cannot be read as the wanted one. */
  static @Nullable ValueCopy between(PrimitiveType stored, Type type) {
    PrimitiveTypeName physical = stored.getPrimitiveTypeName();
    LogicalTypeAnnotation meaning = stored.getLogicalTypeAnnotation();
    boolean isInteger = meaning == null || meaning instanceof IntLogicalTypeAnnotation;
    boolean isBytes = physical == BINARY || physical == FIXED_LEN_BYTE_ARRAY;
    int fixedLength = physical == FIXED_LEN_BYTE_ARRAY ? stored.getTypeLength() : -1;
    return switch (type.typeId()) {
      case BOOLEAN -> physical == BOOLEAN ? ValueCopies::copyBoolean : null;
      case INTEGER, DATE ->
          physical == INT32 && (isInteger || meaning instanceof DateLogicalTypeAnnotation)
              ? toInts(integers(stored))
              : null;
      case LONG ->
          (physical == INT32 || physical == INT64) && isInteger ? toLongs(integers(stored)) : null;
      case FLOAT -> physical == FLOAT ? ValueCopies::copyFloat : null;
      case DOUBLE -> doubles(physical);
      case TIME ->
          meaning instanceof TimeLogicalTypeAnnotation time
              ? rescale(stored, unitOf(time.getUnit()), TimeUnit.MICROSECONDS)
              : plainLongs(stored);
      case TIMESTAMP -> timestamps(stored, TimeUnit.MICROSECONDS);
      case TIMESTAMP_NANO -> timestamps(stored, TimeUnit.NANOSECONDS);
      case STRING ->
          bytesIf(
              isBytes
                  && !(meaning instanceof DecimalLogicalTypeAnnotation)
                  && !(meaning instanceof UUIDLogicalTypeAnnotation));
      case BINARY -> bytesIf(isBytes);
      case FIXED -> bytesIf(fixedLength == ((Types.FixedType) type).length());
      case UUID -> bytesIf(fixedLength == UUID_BYTES);
      case DECIMAL -> decimals(stored, isBytes, (Types.DecimalType) type);
      default -> null;
    };
  }

  private static @Nullable ValueCopy doubles(PrimitiveTypeName physical) {
    if (physical == FLOAT) {
      return ValueCopies::widenFloat;
    }
    return physical == DOUBLE ? ValueCopies::copyDouble : null;
  }

  private static void copyBoolean(ColumnVector from, Vector to, int row) {
    ((BooleanVector) to).values()[row] = ((BooleanColumnVector) from).getBoolean(row);
  }

  private static void copyFloat(ColumnVector from, Vector to, int row) {
    ((FloatVector) to).values()[row] = ((FloatColumnVector) from).getFloat(row);
  }

  private static void widenFloat(ColumnVector from, Vector to, int row) {
    ((DoubleVector) to).values()[row] = ((FloatColumnVector) from).getFloat(row);
  }

  private static void copyDouble(ColumnVector from, Vector to, int row) {
    ((DoubleVector) to).values()[row] = ((DoubleColumnVector) from).getDouble(row);
  }

  private static void copyBytes(ColumnVector from, Vector to, int row) {
    BytesColumnVector.Bytes bytes = ((BytesColumnVector) from).getBytes(row);
    ((BytesVector) to).set(row, bytes.data, bytes.offset, bytes.len);
  }

  private static @Nullable ValueCopy bytesIf(boolean fits) {
    return fits ? ValueCopies::copyBytes : null;
  }

  private static ValueCopy toInts(Longs values) {
    return (from, to, row) ->
        ((IntVector) to).values()[row] = Math.toIntExact(values.at(from, row));
  }

  private static ValueCopy toLongs(Longs values) {
    return (from, to, row) -> ((LongVector) to).values()[row] = values.at(from, row);
  }

  /** Reads INT32 or INT64. */
  private static Longs integers(PrimitiveType stored) {
    boolean unsigned =
        stored.getLogicalTypeAnnotation() instanceof IntLogicalTypeAnnotation integer
            && !integer.isSigned();
    if (stored.getPrimitiveTypeName() == INT32) {
      long mask = unsigned ? 0xFFFF_FFFFL : -1L;
      return (from, row) -> ((IntColumnVector) from).getInt(row) & mask;
    }
    return (from, row) -> {
      long value = ((LongColumnVector) from).getLong(row);
      if (unsigned && value < 0) {
        throw new ArithmeticException("unsigned long overflow");
      }
      return value;
    };
  }

  private static @Nullable ValueCopy plainLongs(PrimitiveType stored) {
    return stored.getPrimitiveTypeName() == INT64 && stored.getLogicalTypeAnnotation() == null
        ? toLongs(integers(stored))
        : null;
  }

  private static @Nullable ValueCopy timestamps(PrimitiveType stored, TimeUnit unit) {
    LogicalTypeAnnotation meaning = stored.getLogicalTypeAnnotation();
    if (stored.getPrimitiveTypeName() == INT96) {
      return toLongs((from, row) -> int96(((BytesColumnVector) from).getBytes(row), unit));
    }
    if (meaning instanceof DateLogicalTypeAnnotation) {
      return rescale(stored, TimeUnit.DAYS, unit);
    }
    return meaning instanceof TimestampLogicalTypeAnnotation timestamp
        ? rescale(stored, unitOf(timestamp.getUnit()), unit)
        : plainLongs(stored);
  }

  private static long int96(BytesColumnVector.Bytes bytes, TimeUnit unit) {
    ByteBuffer value =
        ByteBuffer.wrap(bytes.data, bytes.offset, bytes.len).order(ByteOrder.LITTLE_ENDIAN);
    long ofDay = Math.floorDiv(value.getLong(), unit.toNanos(1));
    long days = value.getInt() - JULIAN_DAY_OF_EPOCH;
    return Math.addExact(Math.multiplyExact(days, unit.convert(1, TimeUnit.DAYS)), ofDay);
  }

  private static TimeUnit unitOf(LogicalTypeAnnotation.TimeUnit unit) {
    return switch (unit) {
      case MILLIS -> TimeUnit.MILLISECONDS;
      case MICROS -> TimeUnit.MICROSECONDS;
      case NANOS -> TimeUnit.NANOSECONDS;
    };
  }

  private static ValueCopy rescale(PrimitiveType stored, TimeUnit storedUnit, TimeUnit unit) {
    Longs values = integers(stored);
    long factor = unit.convert(1, storedUnit);
    if (factor > 0) {
      return toLongs((from, row) -> Math.multiplyExact(values.at(from, row), factor));
    }
    long divisor = storedUnit.convert(1, unit);
    return toLongs((from, row) -> Math.floorDiv(values.at(from, row), divisor));
  }

  private static @Nullable ValueCopy decimals(
      PrimitiveType stored, boolean isBytes, Types.DecimalType type) {
    if (!(stored.getLogicalTypeAnnotation() instanceof DecimalLogicalTypeAnnotation decimal)
        || decimal.getScale() != type.scale()
        || decimal.getPrecision() > type.precision()) {
      return null;
    }
    if (type.precision() <= Vector.MAX_LONG_DECIMAL_DIGITS) {
      return toLongs(isBytes ? ValueCopies::unscaled : integers(stored));
    }
    if (isBytes) {
      return ValueCopies::copyBytes;
    }
    Longs values = integers(stored);
    return (from, to, row) -> {
      byte[] bytes = BigInteger.valueOf(values.at(from, row)).toByteArray();
      ((BytesVector) to).set(row, bytes, 0, bytes.length);
    };
  }

  private static long unscaled(ColumnVector from, int row) {
    BytesColumnVector.Bytes bytes = ((BytesColumnVector) from).getBytes(row);
    return new BigInteger(bytes.data, bytes.offset, bytes.len).longValueExact();
  }
}
