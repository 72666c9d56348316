package dev.frazil.io;

/** A run of bytes in a file. */
public record ByteRange(long offset, int length) {
  public ByteRange {
    if (offset < 0 || length < 0) {
      throw new IllegalArgumentException(
          "A byte range needs offset >= 0 and length >= 0, got offset=%d length=%d"
              .formatted(offset, length));
    }
  }

  /** Returns the offset of the first byte after the range. */
  public long end() {
    return offset + length;
  }
}
