package dev.frazil.vectorized.internal.read.decode;

import dev.frazil.vectorized.internal.LittleEndian;
import dev.frazil.vectorized.internal.read.file.UnreadableException;

/** A cursor over a part of a page. The array goes on for {@link #SLACK} bytes after its end. */
public final class PageBytes {
  /** Lets a decoder load whole words at the last value. */
  public static final int SLACK = 16;

  private final byte[] array;
  private final int end;
  private int position;

  public PageBytes(byte[] array, int start, int end) {
    this.array = array;
    this.position = start;
    this.end = end;
  }

  byte[] array() {
    return array;
  }

  int position() {
    return position;
  }

  public int remaining() {
    return end - position;
  }

  /** Moves past this many bytes, and returns where they start. */
  int take(long length) {
    if (length < 0 || length > end - position) {
      throw endsEarly();
    }
    int start = position;
    position += (int) length;
    return start;
  }

  /** Moves past this many bytes, and returns a cursor over them. */
  public PageBytes slice(long length) {
    int start = take(length);
    return new PageBytes(array, start, position);
  }

  /** Returns the bytes that follow their own four-byte length. */
  public PageBytes lengthPrefixed() {
    return slice(LittleEndian.intAt(array, take(Integer.BYTES)));
  }

  int unsignedByte() {
    return array[take(1)] & 0xFF;
  }

  long varint() {
    long value = 0;
    for (int shift = 0; shift < Long.SIZE; shift += 7) {
      int next = unsignedByte();
      value |= (long) (next & 0x7F) << shift;
      if (next < 0x80) {
        return value;
      }
    }
    throw UnreadableException.damaged("a page holds a number of more than 64 bits");
  }

  long zigzag() {
    long value = varint();
    return (value >>> 1) ^ -(value & 1);
  }

  static UnreadableException endsEarly() {
    return UnreadableException.damaged("a page ends before its last value");
  }
}
