package dev.frazil.testing.proxy;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** HTTP framing over a socket. Bodies never enter the heap, which keeps benchmarks honest. */
final class Wire implements Closeable {
  private static final int BUFFER_BYTES = 256 << 10;
  private static final Queue<ByteBuffer> SPARE_BUFFERS = new ConcurrentLinkedQueue<>();

  private final SocketChannel channel;
  private final ByteBuffer buffer =
      Objects.requireNonNullElseGet(
              SPARE_BUFFERS.poll(), () -> ByteBuffer.allocateDirect(BUFFER_BYTES))
          .limit(0);

  Wire(SocketChannel channel) throws IOException {
    this.channel = channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
  }

  MessageHead readHead() throws IOException {
    List<String> lines = new ArrayList<>();
    for (String line = readLine(); !line.isEmpty(); line = readLine()) {
      lines.add(line);
    }
    return MessageHead.of(lines);
  }

  /** Passes on the body that follows the head, or drops it if there is no target. */
  void copyBody(MessageHead head, @Nullable Wire target) throws IOException {
    if (!head.isChunked()) {
      copy(head.contentLength(), target);
      return;
    }
    for (long size = copyChunkSize(target); size > 0; size = copyChunkSize(target)) {
      copy(size + "\r\n".length(), target);
    }
    String trailer;
    do {
      trailer = copyLine(target);
    } while (!trailer.isEmpty());
  }

  void copy(long bytes, @Nullable Wire target) throws IOException {
    for (long left = bytes; left > 0; ) {
      fill();
      int length = (int) Math.min(left, buffer.remaining());
      if (target != null) {
        target.write(buffer.slice(buffer.position(), length));
      }
      buffer.position(buffer.position() + length);
      left -= length;
    }
  }

  void write(String text) throws IOException {
    write(ByteBuffer.wrap(text.getBytes(StandardCharsets.ISO_8859_1)));
  }

  void resetOnClose() throws IOException {
    channel.setOption(StandardSocketOptions.SO_LINGER, 0);
  }

  @Override
  public void close() throws IOException {
    SPARE_BUFFERS.add(buffer);
    channel.close();
  }

  private void write(ByteBuffer bytes) throws IOException {
    while (bytes.hasRemaining()) {
      channel.write(bytes);
    }
  }

  private long copyChunkSize(@Nullable Wire target) throws IOException {
    return Long.parseLong(copyLine(target).split(";", 2)[0].strip(), 16);
  }

  private String copyLine(@Nullable Wire target) throws IOException {
    String line = readLine();
    if (target != null) {
      target.write(line + "\r\n");
    }
    return line;
  }

  private String readLine() throws IOException {
    StringBuilder line = new StringBuilder();
    while (true) {
      fill();
      char next = (char) (buffer.get() & 0xFF);
      if (next == '\n') {
        return line.toString();
      } else if (next != '\r') {
        line.append(next);
      }
    }
  }

  private void fill() throws IOException {
    if (!buffer.hasRemaining()) {
      int read = channel.read(buffer.clear());
      buffer.flip();
      if (read < 0) {
        throw new EOFException();
      }
    }
  }
}
