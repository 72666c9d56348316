package dev.frazil.arrow.internal.append;

import dev.frazil.arrow.internal.ArrowTypes;
import dev.frazil.engine.batch.BooleanVector;
import dev.frazil.engine.batch.BytesVector;
import dev.frazil.engine.batch.DoubleVector;
import dev.frazil.engine.batch.FloatVector;
import dev.frazil.engine.batch.IntVector;
import dev.frazil.engine.batch.LongVector;
import dev.frazil.engine.internal.VectorValues;
import java.math.BigDecimal;
import org.apache.arrow.memory.util.ArrowBufPointer;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.BaseVariableWidthViewVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.ElementAddressableVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.FloatingPointVector;
import org.apache.arrow.vector.TimeMicroVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** The Arrow types that each primitive Iceberg type takes: its own, and those that fit into it. */
final class PrimitiveCopies {
  private static final long MICROS_PER_DAY = 86_400_000_000L;

  private PrimitiveCopies() {}

  /** Returns a copy for values that are not null, or null if the types do not fit. */
  static @Nullable ValueCopy of(Type type, FieldVector source, String name) {
    ArrowType given = source.getField().getType();
    return switch (type.typeId()) {
      case BOOLEAN ->
          source instanceof BitVector bits
              ? (index, target, row) ->
                  ((BooleanVector) target).values()[row] = bits.get(index) != 0
              : null;
      case INTEGER ->
          source instanceof BaseIntVector ints && fits(given, Integer.SIZE)
              ? (index, target, row) ->
                  ((IntVector) target).values()[row] = (int) ints.getValueAsLong(index)
              : null;
      case LONG ->
          source instanceof BaseIntVector ints && fits(given, Long.SIZE)
              ? (index, target, row) ->
                  ((LongVector) target).values()[row] = ints.getValueAsLong(index)
              : null;
      case FLOAT ->
          source instanceof Float4Vector floats
              ? (index, target, row) -> ((FloatVector) target).values()[row] = floats.get(index)
              : null;
      case DOUBLE ->
          source instanceof FloatingPointVector floats
              ? (index, target, row) ->
                  ((DoubleVector) target).values()[row] = floats.getValueAsDouble(index)
              : null;
      case DATE ->
          source instanceof DateDayVector days
              ? (index, target, row) -> ((IntVector) target).values()[row] = days.get(index)
              : null;
      case TIME -> source instanceof TimeMicroVector times ? time(times, name) : null;
      case TIMESTAMP, TIMESTAMP_NANO ->
          source instanceof TimeStampVector stamps ? timestamp(type, stamps, name) : null;
      case DECIMAL ->
          source instanceof DecimalVector decimals
              ? decimal((Types.DecimalType) type, decimals, name)
              : null;
      case STRING, BINARY, FIXED, UUID -> holdsBytesOf(type, given) ? bytes(source) : null;
      default -> null;
    };
  }

  private static boolean fits(ArrowType given, int bits) {
    return given instanceof ArrowType.Int integer
        && (integer.getIsSigned() ? integer.getBitWidth() <= bits : integer.getBitWidth() < bits);
  }

  private static boolean holdsBytesOf(Type type, ArrowType given) {
    return switch (given.getTypeID()) {
      case Utf8, LargeUtf8, Utf8View -> type.typeId() == Type.TypeID.STRING;
      case Binary, LargeBinary, BinaryView -> type.typeId() == Type.TypeID.BINARY;
      default -> given.equals(ArrowTypes.type(type));
    };
  }

  private static ValueCopy bytes(FieldVector source) {
    if (source instanceof BaseVariableWidthViewVector views) {
      // Arrow's pointer to a view of 12 bytes or more leads to the start of its buffer instead.
      return (index, target, row) -> {
        byte[] value = views.get(index);
        ((BytesVector) target).set(row, value, 0, value.length);
      };
    }
    ElementAddressableVector addressable = (ElementAddressableVector) source;
    ArrowBufPointer pointer = new ArrowBufPointer();
    return (index, target, row) -> {
      BytesVector bytes = (BytesVector) target;
      addressable.getDataPointer(index, pointer);
      int length = Math.toIntExact(pointer.getLength());
      int start = bytes.allocate(length);
      pointer.getBuf().getBytes(pointer.getOffset(), bytes.data(), start, length);
      bytes.starts()[row] = start;
      bytes.lengths()[row] = length;
    };
  }

  private static ValueCopy time(TimeMicroVector source, String name) {
    return (index, target, row) -> {
      long micros = source.get(index);
      if (micros < 0 || micros >= MICROS_PER_DAY) {
        throw outOfRange(name, Types.TimeType.get(), index);
      }
      ((LongVector) target).values()[row] = micros;
    };
  }

  private static @Nullable ValueCopy timestamp(Type type, TimeStampVector source, String name) {
    ArrowType.Timestamp wanted = (ArrowType.Timestamp) ArrowTypes.type(type);
    ArrowType.Timestamp given = (ArrowType.Timestamp) source.getField().getType();
    long factor = nanosIn(given.getUnit()) / nanosIn(wanted.getUnit());
    if (factor == 0 || isZoned(given) != isZoned(wanted)) {
      return null;
    }
    long lowest = Long.MIN_VALUE / factor;
    long highest = Long.MAX_VALUE / factor;
    return (index, target, row) -> {
      long value = source.get(index);
      if (value < lowest || value > highest) {
        throw outOfRange(name, type, index);
      }
      ((LongVector) target).values()[row] = value * factor;
    };
  }

  private static boolean isZoned(ArrowType.Timestamp type) {
    return type.getTimezone() != null && !type.getTimezone().isEmpty();
  }

  private static long nanosIn(TimeUnit unit) {
    return switch (unit) {
      case SECOND -> 1_000_000_000;
      case MILLISECOND -> 1_000_000;
      case MICROSECOND -> 1_000;
      case NANOSECOND -> 1;
    };
  }

  private static @Nullable ValueCopy decimal(
      Types.DecimalType type, DecimalVector source, String name) {
    if (source.getScale() > type.scale()) {
      return null;
    }
    return (index, target, row) -> {
      BigDecimal value = source.getObject(index).setScale(type.scale());
      if (value.precision() > type.precision()) {
        throw outOfRange(name, type, index);
      }
      VectorValues.set(target, type, row, value);
    };
  }

  private static IllegalArgumentException outOfRange(String name, Type type, int index) {
    return new IllegalArgumentException(
        "value %d of column %s is out of the range of %s".formatted(index, name, type));
  }
}
