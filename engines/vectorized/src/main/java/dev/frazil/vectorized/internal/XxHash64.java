package dev.frazil.vectorized.internal;

/** The 64-bit xxHash with a seed of zero, which Parquet's bloom filters prescribe. */
public final class XxHash64 {
  private static final long PRIME_1 = 0x9E3779B185EBCA87L;
  private static final long PRIME_2 = 0xC2B2AE3D27D4EB4FL;
  private static final long PRIME_3 = 0x165667B19E3779F9L;
  private static final long PRIME_4 = 0x85EBCA77C2B2AE63L;
  private static final long PRIME_5 = 0x27D4EB2F165667C5L;
  private static final int STRIPE = 32;

  private XxHash64() {}

  public static long hash(byte[] data, int start, int length) {
    int end = start + length;
    int position = end - length % STRIPE;
    long hash = (length < STRIPE ? PRIME_5 : stripes(data, start, position)) + length;
    for (; position <= end - Long.BYTES; position += Long.BYTES) {
      hash ^= round(0, LittleEndian.longAt(data, position));
      hash = Long.rotateLeft(hash, 27) * PRIME_1 + PRIME_4;
    }
    if (position <= end - Integer.BYTES) {
      hash ^= Integer.toUnsignedLong(LittleEndian.intAt(data, position)) * PRIME_1;
      hash = Long.rotateLeft(hash, 23) * PRIME_2 + PRIME_3;
      position += Integer.BYTES;
    }
    for (; position < end; position++) {
      hash = Long.rotateLeft(hash ^ ((data[position] & 0xFF) * PRIME_5), 11) * PRIME_1;
    }
    hash = (hash ^ (hash >>> 33)) * PRIME_2;
    hash = (hash ^ (hash >>> 29)) * PRIME_3;
    return hash ^ (hash >>> 32);
  }

  @SuppressWarnings("ConstantOverflow") // The algorithm counts modulo 2^64.
  private static long stripes(byte[] data, int from, int to) {
    long first = PRIME_1 + PRIME_2;
    long second = PRIME_2;
    long third = 0;
    long fourth = -PRIME_1;
    for (int position = from; position < to; position += STRIPE) {
      first = round(first, LittleEndian.longAt(data, position));
      second = round(second, LittleEndian.longAt(data, position + 8));
      third = round(third, LittleEndian.longAt(data, position + 16));
      fourth = round(fourth, LittleEndian.longAt(data, position + 24));
    }
    long hash =
        Long.rotateLeft(first, 1)
            + Long.rotateLeft(second, 7)
            + Long.rotateLeft(third, 12)
            + Long.rotateLeft(fourth, 18);
    return merge(merge(merge(merge(hash, first), second), third), fourth);
  }

  private static long round(long accumulator, long lane) {
    return Long.rotateLeft(accumulator + lane * PRIME_2, 31) * PRIME_1;
  }

  private static long merge(long hash, long accumulator) {
    return (hash ^ round(0, accumulator)) * PRIME_1 + PRIME_4;
  }
}
