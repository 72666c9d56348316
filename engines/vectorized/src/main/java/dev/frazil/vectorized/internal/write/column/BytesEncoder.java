package dev.frazil.vectorized.internal.write.column;

import dev.frazil.engine.batch.BytesVector;
import dev.frazil.engine.batch.Vector;
import dev.frazil.vectorized.internal.LittleEndian;
import dev.frazil.vectorized.internal.write.encoding.BytesDictionary;
import java.math.BigInteger;
import java.util.Arrays;
import org.apache.iceberg.types.Types;

/**
 * Encodes strings, binary and values of a fixed length. The last get no dictionary, as Iceberg's
 * own writer gives them none and some readers count on that.
 */
final class BytesEncoder extends ValueEncoder<BytesDictionary> {
  BytesEncoder(Leaf leaf, Workspace workspace) {
    super(
        leaf,
        workspace,
        leaf.options().dictionary() && leaf.width() == 0 ? new BytesDictionary() : null);
  }

  @Override
  void encode(Vector vector, int[] rows, int from, int to) {
    BytesVector values = (BytesVector) vector;
    if (dictionary != null) {
      encodeIds(dictionary, values, rows, from, to);
    } else if (width == 0) {
      encodeWithLengths(values, rows, from, to);
    } else {
      encodeFixed(values, rows, from, to);
    }
  }

  private void encodeIds(BytesDictionary known, BytesVector values, int[] rows, int from, int to) {
    byte[] data = values.data();
    int[] starts = values.starts();
    int[] lengths = values.lengths();
    int[] out = ids;
    int offset = count - from;
    for (int index = from; index < to; index++) {
      int row = rows[index];
      out[offset + index] = known.encode(data, starts[row], lengths[row]);
    }
  }

  private void encodeWithLengths(BytesVector values, int[] rows, int from, int to) {
    byte[] data = values.data();
    int[] starts = values.starts();
    int[] lengths = values.lengths();
    for (int index = from; index < to; index++) {
      int row = rows[index];
      int length = lengths[row];
      byte[] bytes = plain.reserve((long) Integer.BYTES + length);
      int position = plain.size();
      LittleEndian.putInt(bytes, position, length);
      System.arraycopy(data, starts[row], bytes, position + Integer.BYTES, length);
      plain.setSize(position + Integer.BYTES + length);
    }
  }

  private void encodeFixed(BytesVector values, int[] rows, int from, int to) {
    byte[] bytes = plain.reserve((long) (to - from) * width);
    int position = plain.size();
    for (int index = from; index < to; index++, position += width) {
      int start = values.starts()[rows[index]];
      int length = values.lengths()[rows[index]];
      if (length == width) {
        System.arraycopy(values.data(), start, bytes, position, width);
      } else {
        resizeDecimal(values.data(), start, length, bytes, position);
      }
    }
    plain.setSize(position);
  }

  private void resizeDecimal(byte[] data, int start, int length, byte[] out, int position) {
    if (!leaf.isDecimal() || length == 0) {
      throw new IllegalArgumentException(
          "column %s is a %s of %d bytes, but a row has %d"
              .formatted(leaf.name(), leaf.type(), width, length));
    }
    if (length > width) {
      Decimals.checkPrecision(leaf, new BigInteger(data, start, length));
    }
    int copied = Math.min(length, width);
    Arrays.fill(out, position, position + width - copied, (byte) (data[start] >> 7));
    System.arraycopy(data, start + length - copied, out, position + width - copied, copied);
  }

  @Override
  ValueStats takeStats(int nulls) {
    BytesRange range = dictionary == null ? rangeOfPlain() : rangeOfIds(dictionary);
    byte[] min = range.min();
    byte[] max = range.max();
    if (leaf.isDecimal()) {
      Decimals.checkPrecision(leaf, new BigInteger(min));
      Decimals.checkPrecision(leaf, new BigInteger(max));
    }
    return new ValueStats(
        (long) count + nulls,
        nulls,
        0,
        min,
        max,
        leaf.type() instanceof Types.UUIDType ? uuidSigns() : 0);
  }

  private int uuidSigns() {
    byte[] bytes = plain.array();
    int seen = 0;
    for (int position = 0; position < plain.size(); position += width) {
      seen |= 1 << (((bytes[position] >> 6) & 2) | ((bytes[position + Long.BYTES] >> 7) & 1));
    }
    return seen;
  }

  private BytesRange rangeOfPlain() {
    byte[] bytes = plain.array();
    BytesRange range = new BytesRange(bytes, leaf.isDecimal());
    for (int position = 0; position < plain.size(); ) {
      int length = width;
      if (width == 0) {
        length = LittleEndian.intAt(bytes, position);
        position += Integer.BYTES;
      }
      range.add(position, length);
      position += length;
    }
    return range;
  }

  private BytesRange rangeOfIds(BytesDictionary known) {
    boolean[] inPage = new boolean[known.size()];
    for (int index = 0; index < count; index++) {
      inPage[ids[index]] = true;
    }
    BytesRange range = new BytesRange(known.data(), false);
    for (int id = 0; id < inPage.length; id++) {
      if (inPage[id]) {
        range.add(known.start(id), known.length(id));
      }
    }
    return range;
  }
}
