package dev.frazil.engine.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.frazil.engine.batch.BooleanVector;
import dev.frazil.engine.batch.BytesVector;
import dev.frazil.engine.batch.DoubleVector;
import dev.frazil.engine.batch.FloatVector;
import dev.frazil.engine.batch.IntVector;
import dev.frazil.engine.batch.LongVector;
import dev.frazil.engine.batch.RepeatedVector;
import dev.frazil.engine.batch.StructVector;
import dev.frazil.engine.batch.Vector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.UUIDUtil;
import org.apache.iceberg.variants.Variant;
import org.apache.iceberg.variants.VariantMetadata;
import org.apache.iceberg.variants.VariantValue;
import org.jspecify.annotations.Nullable;

/**
 * Moves single values between vectors and Iceberg's internal representation (dates and times as
 * numbers, bytes as ByteBuffer). It boxes, so it is not for hot loops.
 */
public final class VectorValues {
  private VectorValues() {}

  /** Returns a row's value, which shares nothing with the vector. */
  public static @Nullable Object get(Vector vector, Type type, int row) {
    if (vector.isNull(row)) {
      return null;
    }
    return switch (type.typeId()) {
      case BOOLEAN -> ((BooleanVector) vector).values()[row];
      case INTEGER, DATE -> ((IntVector) vector).values()[row];
      case LONG, TIME, TIMESTAMP, TIMESTAMP_NANO -> ((LongVector) vector).values()[row];
      case FLOAT -> ((FloatVector) vector).values()[row];
      case DOUBLE -> ((DoubleVector) vector).values()[row];
      case STRING -> new String(bytes(vector, row), UTF_8);
      case BINARY, FIXED -> ByteBuffer.wrap(bytes(vector, row));
      case UUID -> UUIDUtil.convert(bytes(vector, row));
      case DECIMAL -> decimal(vector, ((Types.DecimalType) type).scale(), row);
      case STRUCT -> struct((StructVector) vector, type.asStructType(), row);
      case LIST -> list((RepeatedVector) vector, type.asListType(), row);
      case MAP -> map((RepeatedVector) vector, type.asMapType(), row);
      case VARIANT -> variant((StructVector) vector, row);
      default -> throw noValuesOf(type);
    };
  }

  /** Sets a row that has not been set since the vector's reset. Numbers may be narrower. */
  public static void set(Vector vector, Type type, int row, @Nullable Object value) {
    if (value == null) {
      vector.setNull(row);
      return;
    }
    switch (type.typeId()) {
      case BOOLEAN -> ((BooleanVector) vector).values()[row] = (Boolean) value;
      case INTEGER, DATE -> ((IntVector) vector).values()[row] = (Integer) value;
      case LONG, TIME, TIMESTAMP, TIMESTAMP_NANO ->
          ((LongVector) vector).values()[row] = ((Number) value).longValue();
      case FLOAT -> ((FloatVector) vector).values()[row] = (Float) value;
      case DOUBLE -> ((DoubleVector) vector).values()[row] = ((Number) value).doubleValue();
      case STRING -> setBytes(vector, row, value.toString().getBytes(UTF_8));
      case BINARY, FIXED, UUID -> setBytes(vector, row, toBytes(value));
      case DECIMAL ->
          setDecimal(vector, ((Types.DecimalType) type).scale(), row, (BigDecimal) value);
      case STRUCT -> setStruct((StructVector) vector, type.asStructType(), row, (StructLike) value);
      case LIST -> setList((RepeatedVector) vector, type.asListType(), row, (Collection<?>) value);
      case MAP -> setMap((RepeatedVector) vector, type.asMapType(), row, (Map<?, ?>) value);
      case VARIANT -> setVariant((StructVector) vector, row, (Variant) value);
      default -> throw noValuesOf(type);
    }
  }

  /** Sets the rows from one up to, and without, another to the same value. */
  public static void fill(Vector vector, Type type, int from, int to, @Nullable Object value) {
    if (from >= to) {
      return;
    }
    if (value == null) {
      Arrays.fill(vector.nullsToFill(), from, to, true);
      return;
    }
    set(vector, type, from, value);
    if (vector instanceof IntVector ints) {
      Arrays.fill(ints.values(), from, to, ints.values()[from]);
    } else if (vector instanceof LongVector longs) {
      Arrays.fill(longs.values(), from, to, longs.values()[from]);
    } else if (vector instanceof BytesVector bytes) {
      Arrays.fill(bytes.starts(), from, to, bytes.starts()[from]);
      Arrays.fill(bytes.lengths(), from, to, bytes.lengths()[from]);
    } else {
      for (int row = from + 1; row < to; row++) {
        set(vector, type, row, value);
      }
    }
  }

  /** Returns a copy of the bytes in a row of a {@link BytesVector}. */
  public static byte[] bytes(Vector vector, int row) {
    BytesVector bytes = (BytesVector) vector;
    int start = bytes.starts()[row];
    return Arrays.copyOfRange(bytes.data(), start, start + bytes.lengths()[row]);
  }

  private static BigDecimal decimal(Vector vector, int scale, int row) {
    return vector instanceof LongVector longs
        ? BigDecimal.valueOf(longs.values()[row], scale)
        : new BigDecimal(new BigInteger(bytes(vector, row)), scale);
  }

  private static StructLike struct(StructVector vector, Types.StructType type, int row) {
    GenericRecord record = GenericRecord.create(type);
    for (int field = 0; field < vector.childCount(); field++) {
      record.set(field, get(vector.child(field), type.fields().get(field).type(), row));
    }
    return record;
  }

  private static List<@Nullable Object> list(RepeatedVector vector, Types.ListType type, int row) {
    List<@Nullable Object> elements = new ArrayList<>(vector.lengths()[row]);
    for (int i = 0; i < vector.lengths()[row]; i++) {
      elements.add(
          get(vector.child(RepeatedVector.ELEMENTS), type.elementType(), vector.starts()[row] + i));
    }
    return elements;
  }

  private static Map<@Nullable Object, @Nullable Object> map(
      RepeatedVector vector, Types.MapType type, int row) {
    Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
    for (int i = 0; i < vector.lengths()[row]; i++) {
      int entry = vector.starts()[row] + i;
      entries.put(
          get(vector.child(RepeatedVector.KEYS), type.keyType(), entry),
          get(vector.child(RepeatedVector.VALUES), type.valueType(), entry));
    }
    return entries;
  }

  private static Variant variant(StructVector vector, int row) {
    VariantMetadata metadata =
        VariantMetadata.from(littleEndian(bytes(vector.child(StructVector.VARIANT_METADATA), row)));
    return Variant.of(
        metadata,
        VariantValue.from(
            metadata, littleEndian(bytes(vector.child(StructVector.VARIANT_VALUE), row))));
  }

  private static void setBytes(Vector vector, int row, byte[] value) {
    ((BytesVector) vector).set(row, value, 0, value.length);
  }

  private static byte[] toBytes(Object value) {
    if (value instanceof UUID uuid) {
      return UUIDUtil.convert(uuid);
    }
    return value instanceof byte[] bytes ? bytes : ByteBuffers.toByteArray((ByteBuffer) value);
  }

  private static void setDecimal(Vector vector, int scale, int row, BigDecimal value) {
    BigInteger unscaled = value.setScale(scale).unscaledValue();
    if (vector instanceof LongVector longs) {
      longs.values()[row] = unscaled.longValueExact();
    } else {
      setBytes(vector, row, unscaled.toByteArray());
    }
  }

  private static void setStruct(
      StructVector vector, Types.StructType type, int row, StructLike value) {
    for (int field = 0; field < vector.childCount(); field++) {
      set(
          vector.child(field),
          type.fields().get(field).type(),
          row,
          value.get(field, Object.class));
    }
  }

  private static void setList(
      RepeatedVector vector, Types.ListType type, int row, Collection<?> elements) {
    int entry = vector.startRow(row, elements.size());
    for (Object element : elements) {
      set(vector.child(RepeatedVector.ELEMENTS), type.elementType(), entry++, element);
    }
  }

  private static void setMap(
      RepeatedVector vector, Types.MapType type, int row, Map<?, ?> entries) {
    int entry = vector.startRow(row, entries.size());
    for (Map.Entry<?, ?> pair : entries.entrySet()) {
      set(vector.child(RepeatedVector.KEYS), type.keyType(), entry, pair.getKey());
      set(vector.child(RepeatedVector.VALUES), type.valueType(), entry++, pair.getValue());
    }
  }

  private static void setVariant(StructVector vector, int row, Variant variant) {
    byte[] metadata = new byte[variant.metadata().sizeInBytes()];
    variant.metadata().writeTo(littleEndian(metadata), 0);
    setBytes(vector.child(StructVector.VARIANT_METADATA), row, metadata);
    byte[] value = new byte[variant.value().sizeInBytes()];
    variant.value().writeTo(littleEndian(value), 0);
    setBytes(vector.child(StructVector.VARIANT_VALUE), row, value);
  }

  private static ByteBuffer littleEndian(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  private static UnsupportedOperationException noValuesOf(Type type) {
    return new UnsupportedOperationException("A column of type " + type + " can hold no value");
  }
}
