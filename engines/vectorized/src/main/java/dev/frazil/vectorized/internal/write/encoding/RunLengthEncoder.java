package dev.frazil.vectorized.internal.write.encoding;

import dev.frazil.vectorized.internal.LittleEndian;

/** Parquet's hybrid of runs and bit-packed groups, for levels and dictionary ids. */
public final class RunLengthEncoder {
  private static final int GROUP = 8;

  private RunLengthEncoder() {}

  /** Returns how many bits the values up to this one need. */
  public static int bitWidth(int maxValue) {
    return Math.max(1, Integer.SIZE - Integer.numberOfLeadingZeros(maxValue));
  }

  public static void encode(int[] values, int count, int bitWidth, ByteSink out) {
    int packedFrom = 0;
    int next = 0;
    while (next <= count - GROUP) {
      if (isConstantGroup(values, next)) {
        writePacked(values, packedFrom, next, bitWidth, out);
        int end = next + GROUP;
        while (end < count && values[end] == values[next]) {
          end++;
        }
        writeRun(values[next], end - next, bitWidth, out);
        next = end;
        packedFrom = end;
      } else {
        next += GROUP;
      }
    }
    writePacked(values, packedFrom, count, bitWidth, out);
  }

  public static void writeRun(int value, int length, int bitWidth, ByteSink out) {
    writeVarint(length << 1, out);
    for (int shift = 0; shift < bitWidth; shift += Byte.SIZE) {
      out.write(value >>> shift);
    }
  }

  // One branch for the group, since on few distinct values a branch for each cannot be predicted.
  private static boolean isConstantGroup(int[] values, int from) {
    int first = values[from];
    return ((values[from + 1] ^ first)
            | (values[from + 2] ^ first)
            | (values[from + 3] ^ first)
            | (values[from + 4] ^ first)
            | (values[from + 5] ^ first)
            | (values[from + 6] ^ first)
            | (values[from + 7] ^ first))
        == 0;
  }

  private static void writePacked(int[] values, int from, int to, int bitWidth, ByteSink out) {
    if (from == to) {
      return;
    }
    int groups = (to - from + GROUP - 1) / GROUP;
    writeVarint((groups << 1) | 1, out);
    byte[] bytes = out.reserve((long) groups * bitWidth + Long.BYTES);
    int position = out.size();
    int end = position + groups * bitWidth;
    int next = from;
    if (bitWidth <= Byte.SIZE) {
      for (; next <= to - GROUP; next += GROUP) {
        long word = 0;
        for (int index = 0; index < GROUP; index++) {
          word |= (long) values[next + index] << (index * bitWidth);
        }
        LittleEndian.putLong(bytes, position, word);
        position += bitWidth;
      }
    }
    long pending = 0;
    int pendingBits = 0;
    for (; next < to; next++) {
      pending |= (long) values[next] << pendingBits;
      pendingBits += bitWidth;
      LittleEndian.putLong(bytes, position, pending);
      position += pendingBits >>> 3;
      pending >>>= pendingBits & ~7;
      pendingBits &= 7;
    }
    for (; position < end; position++) {
      bytes[position] = (byte) pending;
      pending = 0;
    }
    out.setSize(end);
  }

  private static void writeVarint(int value, ByteSink out) {
    int rest = value;
    for (; (rest & ~0x7F) != 0; rest >>>= 7) {
      out.write(rest | 0x80);
    }
    out.write(rest);
  }
}
