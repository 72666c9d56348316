package dev.frazil.arrow.internal.scan;

import dev.frazil.arrow.internal.ArrowTypes;
import dev.frazil.engine.batch.Batch;
import dev.frazil.engine.batch.BooleanVector;
import dev.frazil.engine.batch.BytesVector;
import dev.frazil.engine.batch.DoubleVector;
import dev.frazil.engine.batch.FloatVector;
import dev.frazil.engine.batch.IntVector;
import dev.frazil.engine.batch.LongVector;
import dev.frazil.engine.batch.RepeatedVector;
import dev.frazil.engine.batch.StructVector;
import dev.frazil.engine.batch.Vector;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Lays a batch's selected rows out in Arrow's columnar format, field by field, depth first. */
final class BatchEncoder {
  /** Stands for a row that is null, or lies under a null, and whose content must not be read. */
  private static final int ABSENT = -1;

  private static final int LOW_WORD = ByteOrder.nativeOrder() == ByteOrder.LITTLE_ENDIAN ? 0 : 8;

  private final StagedBatch out;

  /**
   * The rows of a vector that become an Arrow array.
   *
   * @param dense whether they are known to be 0, 1, 2 and so on
   */
  private record Rows(int[] indexes, int count, boolean dense) {}

  BatchEncoder(StagedBatch out) {
    this.out = out;
  }

  /** Stages the first so many of the selected rows. */
  void encode(Batch batch, int count) {
    out.start(count);
    Rows rows = new Rows(batch.selection(), count, batch.selection()[count - 1] == count - 1);
    for (int column = 0; column < batch.columnCount(); column++) {
      field(batch.schema().columns().get(column), batch.column(column), rows);
    }
  }

  private void field(Types.NestedField field, Vector vector, Rows all) {
    Type type = field.type();
    if (type.typeId() == Type.TypeID.UNKNOWN) {
      out.addNode(all.count(), all.count());
      return;
    }
    Rows rows = validity(field, vector, all);
    switch (type.typeId()) {
      case BOOLEAN -> {
        boolean[] values = ((BooleanVector) vector).values();
        bits(rows, row -> row != ABSENT && values[row]);
      }
      case INTEGER, DATE -> ints(((IntVector) vector).values(), rows);
      case LONG, TIME, TIMESTAMP, TIMESTAMP_NANO -> longs(((LongVector) vector).values(), rows);
      case FLOAT -> floats(((FloatVector) vector).values(), rows);
      case DOUBLE -> doubles(((DoubleVector) vector).values(), rows);
      case STRING, BINARY -> variableBytes((BytesVector) vector, rows);
      case UUID -> fixedBytes((BytesVector) vector, rows, ArrowTypes.UUID_BYTES);
      case FIXED -> fixedBytes((BytesVector) vector, rows, ((Types.FixedType) type).length());
      case DECIMAL -> decimals(vector, rows);
      case STRUCT -> struct(type.asStructType(), (StructVector) vector, rows);
      case VARIANT -> struct(ArrowTypes.VARIANT_PARTS, (StructVector) vector, rows);
      default -> repeated(type.asNestedType(), (RepeatedVector) vector, rows);
    }
  }

  /** Writes the node and its validity, and returns the rows with the null ones absent. */
  private Rows validity(Types.NestedField field, Vector vector, Rows all) {
    int count = all.count();
    if (all.dense() && !vector.mayHaveNulls()) {
      allValid(count);
      return all;
    }
    boolean[] nulls = vector.nulls();
    int[] present = new int[count];
    int absent = 0;
    boolean nullOfItsOwn = false;
    for (int i = 0; i < count; i++) {
      int row = all.indexes()[i];
      boolean isNull = row != ABSENT && nulls[row];
      nullOfItsOwn |= isNull;
      present[i] = isNull ? ABSENT : row;
      absent += present[i] == ABSENT ? 1 : 0;
    }
    Rows rows = new Rows(present, count, all.dense() && absent == 0);
    // Under a null parent a required field has a blank value, as strict consumers want it.
    if (absent == 0 || (field.isRequired() && !nullOfItsOwn)) {
      allValid(count);
    } else {
      out.addNode(count, absent);
      bits(rows, row -> row != ABSENT);
    }
    return rows;
  }

  private void allValid(int count) {
    out.addNode(count, 0);
    ByteBuffer bits = out.addBuffer((count + 7L) / Byte.SIZE);
    Arrays.fill(bits.array(), bits.arrayOffset(), bits.arrayOffset() + bits.limit(), (byte) -1);
    if (count % Byte.SIZE != 0) {
      bits.put(bits.limit() - 1, (byte) ((1 << (count % Byte.SIZE)) - 1));
    }
  }

  private void bits(Rows rows, IntPredicate isSet) {
    ByteBuffer bits = out.addBuffer((rows.count() + 7L) / Byte.SIZE);
    for (int first = 0; first < rows.count(); first += Byte.SIZE) {
      int packed = 0;
      for (int i = first; i < Math.min(first + Byte.SIZE, rows.count()); i++) {
        packed |= (isSet.test(rows.indexes()[i]) ? 1 : 0) << (i - first);
      }
      bits.put((byte) packed);
    }
  }

  private void ints(int[] values, Rows rows) {
    ByteBuffer data = out.addBuffer((long) Integer.BYTES * rows.count());
    if (rows.dense()) {
      data.asIntBuffer().put(values, 0, rows.count());
      return;
    }
    for (int i = 0; i < rows.count(); i++) {
      int row = rows.indexes()[i];
      data.putInt(i * Integer.BYTES, row == ABSENT ? 0 : values[row]);
    }
  }

  private void longs(long[] values, Rows rows) {
    ByteBuffer data = out.addBuffer((long) Long.BYTES * rows.count());
    if (rows.dense()) {
      data.asLongBuffer().put(values, 0, rows.count());
      return;
    }
    for (int i = 0; i < rows.count(); i++) {
      int row = rows.indexes()[i];
      data.putLong(i * Long.BYTES, row == ABSENT ? 0 : values[row]);
    }
  }

  private void floats(float[] values, Rows rows) {
    ByteBuffer data = out.addBuffer((long) Float.BYTES * rows.count());
    for (int i = 0; i < rows.count(); i++) {
      int row = rows.indexes()[i];
      data.putFloat(i * Float.BYTES, row == ABSENT ? 0 : values[row]);
    }
  }

  private void doubles(double[] values, Rows rows) {
    ByteBuffer data = out.addBuffer((long) Double.BYTES * rows.count());
    for (int i = 0; i < rows.count(); i++) {
      int row = rows.indexes()[i];
      data.putDouble(i * Double.BYTES, row == ABSENT ? 0 : values[row]);
    }
  }

  private void decimals(Vector vector, Rows rows) {
    ByteBuffer data = out.addBuffer((long) ArrowTypes.DECIMAL_BYTES * rows.count());
    for (int i = 0; i < rows.count(); i++) {
      int row = rows.indexes()[i];
      long low = 0;
      long high = 0;
      if (row != ABSENT && vector instanceof LongVector longs) {
        low = longs.values()[row];
        high = low >> 63;
      } else if (row != ABSENT && vector instanceof BytesVector bytes) {
        int start = bytes.starts()[row];
        low = bytes.data()[start];
        high = low >> 63;
        for (int at = start + 1; at < start + bytes.lengths()[row]; at++) {
          high = (high << Byte.SIZE) | (low >>> (Long.SIZE - Byte.SIZE));
          low = (low << Byte.SIZE) | (bytes.data()[at] & 0xFF);
        }
      }
      data.putLong(i * ArrowTypes.DECIMAL_BYTES + LOW_WORD, low);
      data.putLong(i * ArrowTypes.DECIMAL_BYTES + Long.BYTES - LOW_WORD, high);
    }
  }

  /** Writes the offsets and returns the sum of the lengths. */
  private long offsets(int[] lengths, Rows rows) {
    ByteBuffer offsets = out.addBuffer(Integer.BYTES * (rows.count() + 1L));
    offsets.putInt(0, 0);
    long total = 0;
    for (int i = 0; i < rows.count(); i++) {
      int row = rows.indexes()[i];
      total += row == ABSENT ? 0 : lengths[row];
      offsets.putInt((i + 1) * Integer.BYTES, (int) total);
    }
    return total;
  }

  private void variableBytes(BytesVector vector, Rows rows) {
    int[] starts = vector.starts();
    int[] lengths = vector.lengths();
    ByteBuffer data = out.addBuffer(offsets(lengths, rows));
    byte[] target = data.array();
    int at = data.arrayOffset();
    for (int i = 0; i < rows.count(); i++) {
      int row = rows.indexes()[i];
      if (row != ABSENT) {
        System.arraycopy(vector.data(), starts[row], target, at, lengths[row]);
        at += lengths[row];
      }
    }
  }

  private void fixedBytes(BytesVector vector, Rows rows, int width) {
    ByteBuffer data = out.addBuffer((long) width * rows.count());
    byte[] blank = new byte[width];
    for (int i = 0; i < rows.count(); i++) {
      int row = rows.indexes()[i];
      if (row == ABSENT) {
        data.put(blank);
      } else if (vector.lengths()[row] == width) {
        data.put(vector.data(), vector.starts()[row], width);
      } else {
        throw new IllegalArgumentException(
            "A value of %d bytes is stored in a column of %d-byte values"
                .formatted(vector.lengths()[row], width));
      }
    }
  }

  private void struct(Types.StructType type, StructVector vector, Rows rows) {
    for (int child = 0; child < vector.childCount(); child++) {
      field(type.fields().get(child), vector.child(child), rows);
    }
  }

  private void repeated(Type.NestedType type, RepeatedVector vector, Rows rows) {
    int[] entries = new int[Math.toIntExact(offsets(vector.lengths(), rows))];
    int count = 0;
    boolean dense = true;
    for (int i = 0; i < rows.count(); i++) {
      int row = rows.indexes()[i];
      for (int entry = 0; row != ABSENT && entry < vector.lengths()[row]; entry++) {
        entries[count] = vector.starts()[row] + entry;
        dense &= entries[count] == count;
        count++;
      }
    }
    if (type.isMapType()) {
      allValid(count);
    }
    List<Types.NestedField> children = type.fields();
    for (int child = 0; child < children.size(); child++) {
      field(children.get(child), vector.child(child), new Rows(entries, count, dense));
    }
  }
}
