package dev.frazil.engine.internal.deletes;

import dev.frazil.engine.batch.Batch;
import dev.frazil.engine.batch.BooleanVector;
import dev.frazil.engine.batch.BytesVector;
import dev.frazil.engine.batch.DoubleVector;
import dev.frazil.engine.batch.FloatVector;
import dev.frazil.engine.batch.IntVector;
import dev.frazil.engine.batch.LongVector;
import dev.frazil.engine.batch.Vector;
import dev.frazil.engine.internal.FieldPath;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;

/**
 * Some fields of one row at a time as bytes, which are equal exactly when Iceberg calls the values
 * equal: null equals null and NaN equals NaN, but -0.0 differs from 0.0.
 */
final class RowKey {
  private static final long MIX = 0x9E3779B97F4A7C15L;

  private final FieldPath[] paths;
  private final boolean[] decimals;
  private ByteBuffer buffer = ByteBuffer.allocate(64);

  /** Takes the fields in the order of the set, and finds them in batches of the schema. */
  public RowKey(Schema schema, Set<Integer> fieldIds) {
    this.paths = new FieldPath[fieldIds.size()];
    this.decimals = new boolean[fieldIds.size()];
    int index = 0;
    for (int id : fieldIds) {
      paths[index] = FieldPath.of(schema, id);
      decimals[index++] = schema.findType(id).typeId() == Type.TypeID.DECIMAL;
    }
  }

  public void load(Batch batch, int row) {
    buffer.clear();
    for (int field = 0; field < paths.length; field++) {
      int nullDepth = paths[field].nullDepth(batch, row);
      reserve(1 + Long.BYTES);
      buffer.put((byte) nullDepth);
      if (nullDepth == FieldPath.NOT_NULL) {
        append(paths[field].vector(batch), row, decimals[field]);
      }
    }
  }

  /** Returns an array that starts with the key, until the next {@link #load}. */
  public byte[] bytes() {
    return buffer.array();
  }

  public int length() {
    return buffer.position();
  }

  /** Returns a hash whose upper bits are the best. */
  public long hash() {
    int length = buffer.position();
    long hash = length;
    int at = 0;
    for (; at + Long.BYTES <= length; at += Long.BYTES) {
      hash = (hash ^ buffer.getLong(at)) * MIX;
      hash ^= hash >>> 32;
    }
    long tail = 0;
    for (; at < length; at++) {
      tail = (tail << Byte.SIZE) | (buffer.get(at) & 0xFF);
    }
    return (hash ^ tail) * MIX;
  }

  private void append(Vector vector, int row, boolean decimal) {
    if (vector instanceof LongVector longs) {
      buffer.putLong(longs.values()[row]);
    } else if (vector instanceof IntVector ints) {
      buffer.putInt(ints.values()[row]);
    } else if (vector instanceof BytesVector bytes) {
      appendBytes(bytes.data(), bytes.starts()[row], bytes.lengths()[row], decimal);
    } else if (vector instanceof DoubleVector doubles) {
      buffer.putLong(Double.doubleToLongBits(doubles.values()[row]));
    } else if (vector instanceof FloatVector floats) {
      buffer.putInt(Float.floatToIntBits(floats.values()[row]));
    } else {
      buffer.put((byte) (((BooleanVector) vector).values()[row] ? 1 : 0));
    }
  }

  private void appendBytes(byte[] data, int start, int length, boolean decimal) {
    int from = start;
    int end = start + length;
    // Writers pad decimals with sign bytes to different widths.
    while (decimal && end - from > 1 && data[from] == (data[from + 1] >> 7)) {
      from++;
    }
    reserve(Integer.BYTES + end - from);
    buffer.putInt(end - from).put(data, from, end - from);
  }

  private void reserve(int bytes) {
    if (buffer.remaining() < bytes) {
      int used = buffer.position();
      int capacity = Math.max(Math.addExact(used, bytes), 2 * used);
      buffer = ByteBuffer.wrap(Arrays.copyOf(buffer.array(), capacity)).position(used);
    }
  }
}
