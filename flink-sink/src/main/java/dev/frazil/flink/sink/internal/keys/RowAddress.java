package dev.frazil.flink.sink.internal.keys;

/** A file's number, from 1, and a position in it, as one positive long. */
public final class RowAddress {
  public static final long NONE = 0;
  public static final int MAX_FILE = (1 << 30) - 1;

  private RowAddress() {}

  public static long of(int file, long position) {
    return (long) file << Integer.SIZE | checked(position);
  }

  public static int checked(long position) {
    if (position > Integer.MAX_VALUE) {
      throw new IllegalArgumentException(
          "A keyed write takes at most 2^31 rows in one data file, or in one partition between checkpoints");
    }
    return (int) position;
  }

  public static int file(long address) {
    return (int) (address >>> Integer.SIZE);
  }

  public static int position(long address) {
    return (int) address;
  }
}
