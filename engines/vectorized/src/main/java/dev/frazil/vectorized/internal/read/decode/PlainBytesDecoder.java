package dev.frazil.vectorized.internal.read.decode;

import dev.frazil.engine.batch.BytesVector;
import dev.frazil.engine.batch.Vector;
import dev.frazil.vectorized.internal.LittleEndian;

/** PLAIN byte arrays. A run of them is copied in one piece, with the lengths between them. */
final class PlainBytesDecoder implements ValueDecoder {
  private final PageBytes in;

  PlainBytesDecoder(PageBytes in) {
    this.in = in;
  }

  @Override
  public void read(Vector out, int offset, int count) {
    BytesVector bytes = (BytesVector) out;
    int[] starts = bytes.starts();
    int[] lengths = bytes.lengths();
    byte[] data = in.array();
    int first = in.position();
    int end = first + in.remaining();
    int shift = bytes.usedBytes() - first;
    int at = first;
    for (int row = offset; row < offset + count; row++) {
      int length = LittleEndian.intAt(data, at);
      at += Integer.BYTES;
      if (length < 0 || length > end - at) {
        throw PageBytes.endsEarly();
      }
      starts[row] = at + shift;
      lengths[row] = length;
      at += length;
    }
    ByteValues.copy(data, in.take(at - first), at - first, bytes);
  }

  @Override
  public void skip(int count) {
    for (int value = 0; value < count; value++) {
      in.take(LittleEndian.intAt(in.array(), in.take(Integer.BYTES)));
    }
  }
}
