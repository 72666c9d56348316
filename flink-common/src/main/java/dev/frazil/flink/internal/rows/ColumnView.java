package dev.frazil.flink.internal.rows;

import dev.frazil.engine.batch.BooleanVector;
import dev.frazil.engine.batch.BytesVector;
import dev.frazil.engine.batch.DoubleVector;
import dev.frazil.engine.batch.FloatVector;
import dev.frazil.engine.batch.IntVector;
import dev.frazil.engine.batch.LongVector;
import dev.frazil.engine.batch.RepeatedVector;
import dev.frazil.engine.batch.StructVector;
import dev.frazil.engine.batch.Vector;
import dev.frazil.engine.internal.VectorValues;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import org.apache.flink.core.memory.MemorySegment;
import org.apache.flink.core.memory.MemorySegmentFactory;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.data.binary.BinaryStringData;
import org.apache.flink.types.variant.BinaryVariant;
import org.apache.flink.types.variant.Variant;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/**
 * A vector's values in Flink's representation. It is one final class for all types, with the
 * vector's arrays in its fields, so that the getters of a row inline into the operator that calls
 * them.
 */
final class ColumnView {
  static final int MICROS_PER_MILLI = 1_000;
  static final int NANOS_PER_MICRO = 1_000;
  static final int NANOS_PER_MILLI = 1_000_000;

  private final Vector vector;
  private final boolean isTime;
  private final boolean isNanos;
  private final ColumnView[] children;

  private boolean mayHaveNulls;
  private boolean[] nulls = {};
  private boolean[] booleans = {};
  private int[] ints = {};
  private long[] longs = {};
  private float[] floats = {};
  private double[] doubles = {};
  private int[] starts = {};
  private int[] lengths = {};
  private byte[] bytes = {};
  private MemorySegment[] segments = {MemorySegmentFactory.wrap(bytes)};

  ColumnView(Vector vector, Type type) {
    this.vector = vector;
    this.isTime = type.typeId() == Type.TypeID.TIME;
    this.isNanos = type.typeId() == Type.TypeID.TIMESTAMP_NANO;
    List<Types.NestedField> fields = type.isNestedType() ? type.asNestedType().fields() : List.of();
    this.children = new ColumnView[fields.size()];
    for (int i = 0; i < children.length; i++) {
      Vector child =
          vector instanceof StructVector struct
              ? struct.child(i)
              : ((RepeatedVector) vector).child(i);
      children[i] = new ColumnView(child, fields.get(i).type());
    }
  }

  /** Takes up the vector's arrays, which may have been replaced while it was filled. */
  void refresh() {
    mayHaveNulls = vector.mayHaveNulls();
    nulls = vector.nulls();
    if (vector instanceof LongVector values) {
      longs = values.values();
    } else if (vector instanceof IntVector values) {
      ints = values.values();
    } else if (vector instanceof DoubleVector values) {
      doubles = values.values();
    } else if (vector instanceof FloatVector values) {
      floats = values.values();
    } else if (vector instanceof BooleanVector values) {
      booleans = values.values();
    } else if (vector instanceof RepeatedVector values) {
      starts = values.starts();
      lengths = values.lengths();
    } else if (vector instanceof BytesVector values) {
      starts = values.starts();
      lengths = values.lengths();
      if (bytes != values.data()) {
        bytes = values.data();
        segments = new MemorySegment[] {MemorySegmentFactory.wrap(bytes)};
      }
    }
    for (ColumnView child : children) {
      child.refresh();
    }
  }

  boolean isNull(int row) {
    // Most columns have none, and then their masks stay out of the cache.
    return mayHaveNulls && nulls[row];
  }

  boolean booleanAt(int row) {
    return booleans[row];
  }

  int intAt(int row) {
    // Flink holds a time of day in milliseconds.
    return isTime ? (int) (longs[row] / MICROS_PER_MILLI) : ints[row];
  }

  long longAt(int row) {
    return longs[row];
  }

  float floatAt(int row) {
    return floats[row];
  }

  double doubleAt(int row) {
    return doubles[row];
  }

  StringData stringAt(int row) {
    return BinaryStringData.fromAddress(segments, starts[row], lengths[row]);
  }

  byte[] binaryAt(int row) {
    return VectorValues.bytes(vector, row);
  }

  DecimalData decimalAt(int row, int precision, int scale) {
    if (precision <= Vector.MAX_LONG_DECIMAL_DIGITS) {
      return DecimalData.fromUnscaledLong(longs[row], precision, scale);
    }
    BigDecimal value = new BigDecimal(new BigInteger(bytes, starts[row], lengths[row]), scale);
    DecimalData decimal = DecimalData.fromBigDecimal(value, precision, scale);
    if (decimal == null) {
      throw new ArithmeticException(
          "A file holds a value of %d digits in a column of type DECIMAL(%d, %d)"
              .formatted(value.precision(), precision, scale));
    }
    return decimal;
  }

  TimestampData timestampAt(int row) {
    long value = longs[row];
    return isNanos
        ? TimestampData.fromEpochMillis(
            Math.floorDiv(value, NANOS_PER_MILLI), Math.floorMod(value, NANOS_PER_MILLI))
        : TimestampData.fromEpochMillis(
            Math.floorDiv(value, MICROS_PER_MILLI),
            Math.floorMod(value, MICROS_PER_MILLI) * NANOS_PER_MICRO);
  }

  RowData rowAt(int row) {
    return new BatchRow(children, row);
  }

  ArrayData arrayAt(int row) {
    return entries(RepeatedVector.ELEMENTS, row);
  }

  MapData mapAt(int row) {
    return new BatchMap(entries(RepeatedVector.KEYS, row), entries(RepeatedVector.VALUES, row));
  }

  Variant variantAt(int row) {
    StructVector variant = (StructVector) vector;
    return new BinaryVariant(
        VectorValues.bytes(variant.child(StructVector.VARIANT_VALUE), row),
        VectorValues.bytes(variant.child(StructVector.VARIANT_METADATA), row));
  }

  private ArrayData entries(int child, int row) {
    return new BatchArray(children[child], starts[row], lengths[row]);
  }

  private record BatchMap(ArrayData keyArray, ArrayData valueArray) implements MapData {
    @Override
    public int size() {
      return keyArray.size();
    }
  }
}
