package dev.frazil.vectorized.internal.read.decode;

import dev.frazil.engine.batch.BooleanVector;
import dev.frazil.engine.batch.BytesVector;
import dev.frazil.engine.batch.DoubleVector;
import dev.frazil.engine.batch.FloatVector;
import dev.frazil.engine.batch.IntVector;
import dev.frazil.engine.batch.LongVector;
import dev.frazil.engine.batch.Vector;
import dev.frazil.vectorized.internal.read.file.UnreadableException;

/**
 * A chunk's dictionary, already in the Iceberg type. It never changes, so batches share its bytes.
 *
 * @param entries a vector whose capacity is the size, so that the JVM checks every id
 */
public record Dictionary(Vector entries, int size) {
  /** Returns the two booleans, which the RLE encoding refers to as ids. */
  static Dictionary ofBooleans() {
    BooleanVector both = new BooleanVector();
    both.reserve(2);
    both.values()[1] = true;
    return new Dictionary(both, 2);
  }

  void lookUp(int[] ids, int count, Vector out, int offset) {
    try {
      if (entries instanceof BytesVector bytes) {
        lookUp(bytes, ids, count, (BytesVector) out, offset);
      } else if (entries instanceof LongVector longs) {
        lookUp(longs.values(), ids, count, ((LongVector) out).values(), offset);
      } else if (entries instanceof IntVector ints) {
        lookUp(ints.values(), ids, count, ((IntVector) out).values(), offset);
      } else if (entries instanceof DoubleVector doubles) {
        lookUp(doubles.values(), ids, count, ((DoubleVector) out).values(), offset);
      } else if (entries instanceof FloatVector floats) {
        lookUp(floats.values(), ids, count, ((FloatVector) out).values(), offset);
      } else {
        lookUp(
            ((BooleanVector) entries).values(), ids, count, ((BooleanVector) out).values(), offset);
      }
    } catch (ArrayIndexOutOfBoundsException e) {
      throw UnreadableException.damaged("a page refers beyond a dictionary of " + size, e);
    }
  }

  private static void lookUp(BytesVector from, int[] ids, int count, BytesVector out, int offset) {
    if (out.usedBytes() == 0) {
      out.share(from.data(), from.usedBytes());
    }
    int[] lengths = out.lengths();
    int[] starts = out.starts();
    lookUp(from.lengths(), ids, count, lengths, offset);
    lookUp(from.starts(), ids, count, starts, offset);
    if (out.data() != from.data()) {
      for (int row = offset; row < offset + count; row++) {
        starts[row] = ByteValues.copy(from.data(), starts[row], lengths[row], out);
      }
    }
  }

  private static void lookUp(long[] from, int[] ids, int count, long[] out, int offset) {
    for (int i = 0; i < count; i++) {
      out[offset + i] = from[ids[i]];
    }
  }

  private static void lookUp(int[] from, int[] ids, int count, int[] out, int offset) {
    for (int i = 0; i < count; i++) {
      out[offset + i] = from[ids[i]];
    }
  }

  private static void lookUp(double[] from, int[] ids, int count, double[] out, int offset) {
    for (int i = 0; i < count; i++) {
      out[offset + i] = from[ids[i]];
    }
  }

  private static void lookUp(float[] from, int[] ids, int count, float[] out, int offset) {
    for (int i = 0; i < count; i++) {
      out[offset + i] = from[ids[i]];
    }
  }

  private static void lookUp(boolean[] from, int[] ids, int count, boolean[] out, int offset) {
    for (int i = 0; i < count; i++) {
      out[offset + i] = from[ids[i]];
    }
  }
}
