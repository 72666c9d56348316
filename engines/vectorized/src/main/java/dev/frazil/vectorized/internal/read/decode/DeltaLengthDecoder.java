package dev.frazil.vectorized.internal.read.decode;

import dev.frazil.engine.batch.BytesVector;
import dev.frazil.engine.batch.Vector;

/** DELTA_LENGTH_BYTE_ARRAY: all lengths, then all bytes. */
final class DeltaLengthDecoder implements ValueDecoder {
  private final PageBytes in;
  private final int[] lengths;
  private int next;

  DeltaLengthDecoder(PageBytes in, int maxCount) {
    this.in = in;
    this.lengths = DeltaDecoder.lengths(in, maxCount);
  }

  @Override
  public void read(Vector out, int offset, int count) {
    BytesVector bytes = (BytesVector) out;
    int first = in.position();
    skip(count);
    int start = ByteValues.copy(in.array(), first, in.position() - first, bytes);
    System.arraycopy(lengths, next - count, bytes.lengths(), offset, count);
    for (int row = offset; row < offset + count; row++) {
      bytes.starts()[row] = start;
      start += bytes.lengths()[row];
    }
  }

  @Override
  public void skip(int count) {
    if (count > lengths.length - next) {
      throw PageBytes.endsEarly();
    }
    for (int value = 0; value < count; value++) {
      in.take(lengths[next++]);
    }
  }
}
