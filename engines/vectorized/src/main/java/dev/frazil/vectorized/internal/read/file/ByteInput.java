package dev.frazil.vectorized.internal.read.file;

import dev.frazil.io.PendingRead;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.List;

/** Ranges of a file as one run of bytes. It waits for each in turn, and closes it once past it. */
public final class ByteInput implements AutoCloseable {
  private static final byte[] EMPTY = new byte[0];

  private final List<PendingRead> windows;
  private int nextWindow;
  private long bytesAfterWindow;
  private byte[] array = EMPTY;
  private int position;
  private int limit;

  public ByteInput(List<PendingRead> windows, long totalBytes) {
    this.windows = windows;
    this.bytesAfterWindow = totalBytes;
  }

  public static ByteInput of(byte[] bytes) {
    ByteInput input = new ByteInput(List.of(), 0);
    input.array = bytes;
    input.limit = bytes.length;
    return input;
  }

  public long remaining() {
    return bytesAfterWindow + limit - position;
  }

  /** Returns the current window's array, which is valid until the input moves past the window. */
  public byte[] array() {
    return array;
  }

  public int position() {
    return position;
  }

  /** Returns how many bytes follow {@link #position} in {@link #array}. */
  public int contiguous() {
    return limit - position;
  }

  public void read(byte[] target, int offset, int length) {
    require(length);
    int done = 0;
    while (done < length) {
      int step = step(length - done);
      System.arraycopy(array, position, target, offset + done, step);
      position += step;
      done += step;
    }
  }

  public void skip(int length) {
    require(length);
    int done = 0;
    while (done < length) {
      int step = step(length - done);
      position += step;
      done += step;
    }
  }

  public void require(long length) {
    if (length < 0 || length > remaining()) {
      throw UnreadableException.damaged(
          "%d bytes are declared where %d are left".formatted(length, remaining()));
    }
  }

  private int step(int wanted) {
    while (position == limit) {
      if (nextWindow > 0) {
        windows.get(nextWindow - 1).close();
      }
      ByteBuffer bytes = await(windows.get(nextWindow++));
      array = bytes.array();
      position = bytes.arrayOffset() + bytes.position();
      limit = position + bytes.remaining();
      bytesAfterWindow -= bytes.remaining();
    }
    return Math.min(wanted, limit - position);
  }

  static ByteBuffer await(PendingRead read) {
    try {
      return read.await();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    for (int window = Math.max(0, nextWindow - 1); window < windows.size(); window++) {
      windows.get(window).close();
    }
    nextWindow = windows.size() + 1;
    bytesAfterWindow = 0;
    array = EMPTY;
    position = 0;
    limit = 0;
  }
}
