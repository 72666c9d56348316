package dev.frazil.vectorized.internal.read.decode;

import dev.frazil.engine.batch.BooleanVector;
import dev.frazil.engine.batch.Vector;

/** PLAIN booleans, a bit each. */
final class PlainBooleanDecoder implements ValueDecoder {
  private final byte[] data;
  private final long endBit;
  private long bit;

  PlainBooleanDecoder(PageBytes in) {
    this.data = in.array();
    this.bit = 8L * in.position();
    this.endBit = bit + 8L * in.remaining();
  }

  @Override
  public void read(Vector out, int offset, int count) {
    boolean[] values = ((BooleanVector) out).values();
    long at = bit;
    skip(count);
    for (int row = offset; row < offset + count; row++) {
      values[row] = ((data[(int) (at >>> 3)] >>> (int) (at & 7)) & 1) != 0;
      at++;
    }
  }

  @Override
  public void skip(int count) {
    bit += count;
    if (bit > endBit) {
      throw PageBytes.endsEarly();
    }
  }
}
