package dev.frazil.vectorized.internal.read.decode;

import dev.frazil.engine.batch.BytesVector;
import dev.frazil.engine.batch.DoubleVector;
import dev.frazil.engine.batch.FloatVector;
import dev.frazil.engine.batch.IntVector;
import dev.frazil.engine.batch.LongVector;
import dev.frazil.engine.batch.Vector;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** PLAIN values of a fixed width. */
final class PlainDecoder implements ValueDecoder {
  private final PageBytes in;
  private final int width;

  PlainDecoder(PageBytes in, int width) {
    this.in = in;
    this.width = width;
  }

  /** Returns a decoder for BYTE_STREAM_SPLIT, which is PLAIN with the values' bytes transposed. */
  static PlainDecoder ofSplitStreams(PageBytes in, int width) {
    int count = in.remaining() / width;
    byte[] plain = new byte[count * width + PageBytes.SLACK];
    byte[] data = in.array();
    for (int stream = 0; stream < width; stream++) {
      int start = in.take(count);
      for (int value = 0; value < count; value++) {
        plain[value * width + stream] = data[start + value];
      }
    }
    if (in.remaining() > 0) {
      throw PageBytes.endsEarly();
    }
    return new PlainDecoder(new PageBytes(plain, 0, count * width), width);
  }

  @Override
  public void read(Vector out, int offset, int count) {
    int start = in.take((long) count * width);
    if (out instanceof BytesVector bytes) {
      int base = ByteValues.copy(in.array(), start, count * width, bytes);
      int[] starts = bytes.starts();
      int[] lengths = bytes.lengths();
      for (int value = 0; value < count; value++) {
        starts[offset + value] = base + value * width;
        lengths[offset + value] = width;
      }
      return;
    }
    ByteBuffer values =
        ByteBuffer.wrap(in.array(), start, count * width).order(ByteOrder.LITTLE_ENDIAN);
    if (out instanceof LongVector longs) {
      values.asLongBuffer().get(longs.values(), offset, count);
    } else if (out instanceof IntVector ints) {
      values.asIntBuffer().get(ints.values(), offset, count);
    } else if (out instanceof DoubleVector doubles) {
      values.asDoubleBuffer().get(doubles.values(), offset, count);
    } else {
      values.asFloatBuffer().get(((FloatVector) out).values(), offset, count);
    }
  }

  @Override
  public void skip(int count) {
    in.take((long) count * width);
  }
}
