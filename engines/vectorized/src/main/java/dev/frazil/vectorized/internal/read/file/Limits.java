package dev.frazil.vectorized.internal.read.file;

/** What a file may ask of the reader. Sizes are checked before anything is allocated for them. */
public final class Limits {
  /** The most levels of groups in a schema, and of structures in metadata. */
  public static final int MAX_DEPTH = 200;

  /** The most bytes of a footer, an index, a page, or one column of a batch. */
  public static final int MAX_BYTES = (int) Math.min(1 << 30, Runtime.getRuntime().maxMemory() / 8);

  private Limits() {}

  /** Returns the size if it is within {@link #MAX_BYTES}. */
  public static int checkBytes(long bytes, String what) {
    if (bytes < 0) {
      throw UnreadableException.damaged(what + " has a negative size");
    }
    if (bytes > MAX_BYTES) {
      throw UnreadableException.beyondLimit(
          ("%s takes %d bytes, and the limit is %d (an eighth of the heap, and 1 GiB at most)."
                  + " Unless the file is damaged, raise the heap or rewrite the file")
              .formatted(what, bytes, MAX_BYTES));
    }
    return (int) bytes;
  }

  static void checkDepth(int depth, String what) {
    if (depth > MAX_DEPTH) {
      throw UnreadableException.beyondLimit(
          what + " is nested deeper than the limit of " + MAX_DEPTH + " levels");
    }
  }
}
