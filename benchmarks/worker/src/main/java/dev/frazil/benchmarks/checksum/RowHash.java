package dev.frazil.benchmarks.checksum;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * The hash of one row: start from {@link #SEED}, add each field in turn, then {@link #finish}. A
 * step is one multiplication, since its cost counts towards every time that is measured.
 */
public final class RowHash {
  public static final long SEED = 1;

  private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;
  private static final long NULL = 0xC2B2AE3D27D4EB4FL;
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private RowHash() {}

  public static long add(long hash, long value) {
    // A product carries bits only upwards; the rotation brings the high ones back.
    return (Long.rotateLeft(hash, 29) ^ value) * MULTIPLIER;
  }

  public static long add(long hash, byte[] bytes, int offset, int length) {
    long result = add(hash, length);
    int end = offset + length;
    if (length < Long.BYTES) {
      long word = 0;
      for (int i = offset; i < end; i++) {
        word = (word << Byte.SIZE) | (bytes[i] & 0xFF);
      }
      return add(result, word);
    }
    int lastWord = end - Long.BYTES;
    for (int i = offset; i < lastWord; i += Long.BYTES) {
      result = add(result, (long) WORDS.get(bytes, i));
    }
    return add(result, (long) WORDS.get(bytes, lastWord));
  }

  public static long addNull(long hash) {
    return add(hash, NULL);
  }

  /** Mixes the last field in fully, so that a sum changes when two rows trade its values. */
  public static long finish(long hash) {
    long mixed = (hash ^ (hash >>> 32)) * MULTIPLIER;
    return mixed ^ (mixed >>> 29);
  }
}
