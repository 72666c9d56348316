package dev.frazil.testing.storage;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import org.apache.iceberg.io.RangeReadable;
import org.apache.iceberg.io.SeekableInputStream;

final class ProbedInputStream extends SeekableInputStream implements RangeReadable {
  private final ProbedPath path;
  private final FileChannel channel;
  private long position;
  private boolean closed;

  ProbedInputStream(ProbedPath path) throws IOException {
    this.path = path;
    this.channel = FileChannel.open(path.file());
  }

  @Override
  public long getPos() {
    return position;
  }

  @Override
  public void seek(long newPosition) {
    position = newPosition;
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws IOException {
    if (length == 0) {
      return 0;
    }
    int read = readAt(position, buffer, offset, length);
    position += read;
    return read == 0 ? -1 : read;
  }

  @Override
  public void readFully(long start, byte[] buffer, int offset, int length) throws IOException {
    if (readAt(start, buffer, offset, length) < length) {
      throw new EOFException("Reached the end of " + path.location());
    }
  }

  @Override
  public int readTail(byte[] buffer, int offset, int length) throws IOException {
    return readAt(Math.max(0, channel.size() - length), buffer, offset, length);
  }

  @Override
  public void close() throws IOException {
    if (closed) {
      return;
    }
    closed = true;
    try (channel) {
      path.call(Operation.CLOSE_READ, 0, () -> true);
    } finally {
      path.closed(this);
    }
  }

  private int readAt(long start, byte[] buffer, int offset, int length) throws IOException {
    return path.call(
        Operation.READ,
        length,
        () -> {
          ByteBuffer target = ByteBuffer.wrap(buffer, offset, length).slice();
          int read = 0;
          while (target.hasRemaining() && read >= 0) {
            read = channel.read(target, start + target.position());
          }
          return target.position();
        });
  }
}
