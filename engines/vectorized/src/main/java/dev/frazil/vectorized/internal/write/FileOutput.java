package dev.frazil.vectorized.internal.write;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.frazil.io.FileWrite;
import dev.frazil.io.IoScope;
import dev.frazil.vectorized.internal.write.encoding.ByteSink;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A file's bytes on their way to storage. Small pieces are joined, so that a small file is a single
 * write, and storage is not touched before the first one.
 */
final class FileOutput {
  static final byte[] MAGIC = "PAR1".getBytes(US_ASCII);

  private static final int JOINED_BYTES = 256 << 10;
  // A guess that also bounds how many streams, and so file handles, one writer keeps open.
  private static final int OPEN_STREAM_BYTES = 1 << 20;

  private final IoScope scope;
  private final String location;
  private final ByteSink pending = new ByteSink();
  private @Nullable FileWrite file;
  private long flushedBytes;

  FileOutput(IoScope scope, String location) {
    this.scope = scope;
    this.location = location;
    pending.write(MAGIC, 0, MAGIC.length);
  }

  long position() {
    return flushedBytes + pending.size();
  }

  long retainedBytes() {
    return pending.array().length + (file == null ? 0L : OPEN_STREAM_BYTES);
  }

  /** Returns the end of the file, for small pieces to be appended to. */
  ByteSink tail() {
    return pending;
  }

  /** Appends bytes that nobody changes again. */
  void writeOwned(byte[] bytes) throws IOException {
    if (bytes.length >= JOINED_BYTES / 4) {
      flush();
      send(bytes, bytes.length);
    } else {
      pending.write(bytes, 0, bytes.length);
      if (pending.size() >= JOINED_BYTES) {
        flush();
      }
    }
  }

  void flush() throws IOException {
    if (pending.size() > 0) {
      send(pending.array(), pending.size());
      pending.release();
    }
  }

  CompletableFuture<Void> finish() throws IOException {
    flush();
    return file().close();
  }

  void abort() {
    if (file != null) {
      file.abort();
    }
  }

  private void send(byte[] bytes, int length) throws IOException {
    file().write(ByteBuffer.wrap(bytes, 0, length));
    flushedBytes += length;
  }

  private FileWrite file() {
    if (file == null) {
      file = scope.openUniqueWrite(location);
    }
    return file;
  }
}
