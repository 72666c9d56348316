package dev.frazil.engine.internal.write;

import dev.frazil.engine.batch.BooleanVector;
import dev.frazil.engine.batch.BytesVector;
import dev.frazil.engine.batch.DoubleVector;
import dev.frazil.engine.batch.FloatVector;
import dev.frazil.engine.batch.IntVector;
import dev.frazil.engine.batch.LongVector;
import dev.frazil.engine.batch.RepeatedVector;
import dev.frazil.engine.batch.StructVector;
import dev.frazil.engine.batch.Vector;

/** Copies rows between vectors of one type, and tells how much memory a vector takes. */
final class VectorCopy {
  private static final int OBJECT_BYTES = 96;

  private VectorCopy() {}

  /** Copies a row into one that the target has room for and has not set yet. */
  static void row(Vector source, int row, Vector target, int to) {
    if (source.isNull(row)) {
      target.setNull(to);
    } else if (source instanceof LongVector longs) {
      ((LongVector) target).values()[to] = longs.values()[row];
    } else if (source instanceof BytesVector bytes) {
      ((BytesVector) target).set(to, bytes.data(), bytes.starts()[row], bytes.lengths()[row]);
    } else if (source instanceof IntVector ints) {
      ((IntVector) target).values()[to] = ints.values()[row];
    } else if (source instanceof DoubleVector doubles) {
      ((DoubleVector) target).values()[to] = doubles.values()[row];
    } else if (source instanceof FloatVector floats) {
      ((FloatVector) target).values()[to] = floats.values()[row];
    } else if (source instanceof BooleanVector booleans) {
      ((BooleanVector) target).values()[to] = booleans.values()[row];
    } else if (source instanceof StructVector struct) {
      for (int child = 0; child < struct.childCount(); child++) {
        row(struct.child(child), row, ((StructVector) target).child(child), to);
      }
    } else {
      entries((RepeatedVector) source, row, (RepeatedVector) target, to);
    }
  }

  private static void entries(RepeatedVector source, int row, RepeatedVector target, int to) {
    int length = source.lengths()[row];
    int first = target.startRow(to, length);
    for (int child = 0; child < source.childCount(); child++) {
      for (int entry = 0; entry < length; entry++) {
        row(source.child(child), source.starts()[row] + entry, target.child(child), first + entry);
      }
    }
  }

  static long retainedBytes(Vector vector) {
    long bytes = OBJECT_BYTES;
    int bytesPerRow = Long.BYTES;
    if (vector instanceof BytesVector values) {
      bytes += values.data().length;
    } else if (vector instanceof IntVector || vector instanceof FloatVector) {
      bytesPerRow = Integer.BYTES;
    } else if (vector instanceof BooleanVector) {
      bytesPerRow = 1;
    } else if (vector instanceof StructVector struct) {
      bytesPerRow = 0;
      for (int child = 0; child < struct.childCount(); child++) {
        bytes += retainedBytes(struct.child(child));
      }
    } else if (vector instanceof RepeatedVector repeated) {
      for (int child = 0; child < repeated.childCount(); child++) {
        bytes += retainedBytes(repeated.child(child));
      }
    }
    return bytes + (bytesPerRow + 1L) * vector.capacity();
  }
}
