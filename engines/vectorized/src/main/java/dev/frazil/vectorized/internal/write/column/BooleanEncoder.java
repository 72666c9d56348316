package dev.frazil.vectorized.internal.write.column;

import dev.frazil.engine.batch.BooleanVector;
import dev.frazil.engine.batch.Vector;
import dev.frazil.vectorized.internal.write.encoding.Dictionary;

/** Encodes booleans, one bit each. */
final class BooleanEncoder extends ValueEncoder<Dictionary> {
  private int trueCount;

  BooleanEncoder(Leaf leaf, Workspace workspace) {
    super(leaf, workspace, null);
  }

  @Override
  void encode(Vector vector, int[] rows, int from, int to) {
    boolean[] values = ((BooleanVector) vector).values();
    byte[] bits = plain.reserve((to - from) / Byte.SIZE + 1);
    int position = count;
    for (int index = from; index < to; index++, position++) {
      int bit = values[rows[index]] ? 1 : 0;
      int earlier = bits[position >>> 3] & ((1 << (position & 7)) - 1);
      bits[position >>> 3] = (byte) (earlier | (bit << (position & 7)));
      trueCount += bit;
    }
    plain.setSize((position + 7) >>> 3);
  }

  @Override
  ValueStats takeStats(int nulls) {
    byte[] min = {(byte) (trueCount == count ? 1 : 0)};
    byte[] max = {(byte) (trueCount > 0 ? 1 : 0)};
    trueCount = 0;
    return new ValueStats((long) count + nulls, nulls, 0, min, max);
  }
}
