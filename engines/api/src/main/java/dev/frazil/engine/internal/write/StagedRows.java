package dev.frazil.engine.internal.write;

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

/**
 * The rows of a partition that is still too small to be worth an open file's buffers. They lie one
 * after another in a single array: among thousands of partitions, an array for each column would
 * cost a cache miss for each value. Rows are added first, and then drained once.
 */
final class StagedRows {
  private static final int OBJECT_BYTES = 400;
  private static final int MAX_HEAD_BYTES = 1 + Long.BYTES;

  private ByteBuffer buffer = ByteBuffer.allocate(0);
  private int count;
  private boolean draining;

  long retainedBytes() {
    return (long) OBJECT_BYTES + buffer.capacity();
  }

  void add(Batch batch, int row) {
    for (int column = 0; column < batch.columnCount(); column++) {
      pack(batch.column(column), row);
    }
    count++;
  }

  /** Fills the batch with the next rows, and returns false if none were left. */
  boolean drainTo(Batch batch) {
    if (!draining) {
      buffer.flip();
      draining = true;
    }
    int rows = Math.min(batch.capacity(), count);
    batch.reset();
    for (int row = 0; row < rows; row++) {
      for (int column = 0; column < batch.columnCount(); column++) {
        unpack(batch.column(column), row);
      }
    }
    batch.setRowCount(rows);
    count -= rows;
    return rows > 0;
  }

  private void pack(Vector vector, int row) {
    boolean isNull = vector.isNull(row);
    withRoom(MAX_HEAD_BYTES).put((byte) (isNull ? 0 : 1));
    if (isNull) {
      return;
    }
    if (vector instanceof LongVector longs) {
      buffer.putLong(longs.values()[row]);
    } else if (vector instanceof BytesVector bytes) {
      int length = bytes.lengths()[row];
      buffer.putInt(length);
      withRoom(length).put(bytes.data(), bytes.starts()[row], length);
    } else if (vector instanceof IntVector ints) {
      buffer.putInt(ints.values()[row]);
    } else if (vector instanceof DoubleVector doubles) {
      buffer.putDouble(doubles.values()[row]);
    } else if (vector instanceof FloatVector floats) {
      buffer.putFloat(floats.values()[row]);
    } else if (vector instanceof BooleanVector booleans) {
      buffer.put((byte) (booleans.values()[row] ? 1 : 0));
    } else {
      packNested(vector, row);
    }
  }

  private void packNested(Vector vector, int row) {
    if (vector instanceof StructVector struct) {
      for (int child = 0; child < struct.childCount(); child++) {
        pack(struct.child(child), row);
      }
      return;
    }
    RepeatedVector repeated = (RepeatedVector) vector;
    int length = repeated.lengths()[row];
    buffer.putInt(length);
    for (int child = 0; child < repeated.childCount(); child++) {
      for (int entry = 0; entry < length; entry++) {
        pack(repeated.child(child), repeated.starts()[row] + entry);
      }
    }
  }

  private void unpack(Vector vector, int row) {
    if (buffer.get() == 0) {
      vector.setNull(row);
    } else if (vector instanceof LongVector longs) {
      longs.values()[row] = buffer.getLong();
    } else if (vector instanceof BytesVector bytes) {
      int length = buffer.getInt();
      bytes.set(row, buffer.array(), buffer.position(), length);
      buffer.position(buffer.position() + length);
    } else if (vector instanceof IntVector ints) {
      ints.values()[row] = buffer.getInt();
    } else if (vector instanceof DoubleVector doubles) {
      doubles.values()[row] = buffer.getDouble();
    } else if (vector instanceof FloatVector floats) {
      floats.values()[row] = buffer.getFloat();
    } else if (vector instanceof BooleanVector booleans) {
      booleans.values()[row] = buffer.get() != 0;
    } else {
      unpackNested(vector, row);
    }
  }

  private void unpackNested(Vector vector, int row) {
    if (vector instanceof StructVector struct) {
      for (int child = 0; child < struct.childCount(); child++) {
        unpack(struct.child(child), row);
      }
      return;
    }
    RepeatedVector repeated = (RepeatedVector) vector;
    int length = buffer.getInt();
    int first = repeated.startRow(row, length);
    for (int child = 0; child < repeated.childCount(); child++) {
      for (int entry = 0; entry < length; entry++) {
        unpack(repeated.child(child), first + entry);
      }
    }
  }

  private ByteBuffer withRoom(int bytes) {
    if (buffer.remaining() < bytes) {
      // Slow growth, since unused room counts against the budget and so makes more files.
      long capacity = (long) buffer.position() + bytes + Math.max(256, buffer.capacity() / 4);
      buffer =
          ByteBuffer.allocate(Math.toIntExact(capacity))
              .order(ByteOrder.nativeOrder())
              .put(buffer.flip());
    }
    return buffer;
  }
}
