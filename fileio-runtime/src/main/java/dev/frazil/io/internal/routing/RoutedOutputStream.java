package dev.frazil.io.internal.routing;

import dev.frazil.io.internal.request.Requests;
import dev.frazil.io.internal.request.Upload;
import dev.frazil.io.internal.runtime.CopyBudget;
import dev.frazil.io.internal.runtime.IoAction;
import java.io.IOException;
import java.util.Objects;
import org.apache.iceberg.io.PositionOutputStream;
import org.jspecify.annotations.Nullable;

/** Collects small writes and hands them to an io thread. After a failure, every call fails. */
final class RoutedOutputStream extends PositionOutputStream {
  private static final int BUFFER_BYTES = 64 << 10;

  /** Iceberg's default size of a manifest, with room to spare. */
  private static final int MOST_COPIED_BYTES = 16 << 20;

  private final String location;
  private final Requests requests;
  private final Upload upload;
  private final byte[] buffer = new byte[BUFFER_BYTES];
  private int buffered;
  private long position;
  private long storedLength;
  private boolean closed;
  private @Nullable Throwable failure;

  private RoutedOutputStream(String location, Requests requests, Upload upload) {
    this.location = location;
    this.requests = requests;
    this.upload = upload;
  }

  static RoutedOutputStream open(RoutedFileIO io, String location, boolean overwrite) {
    Requests requests = io.requests();
    // Nothing tells when a stream is dropped unclosed, so it can't draw on a shared budget.
    CopyBudget copies = CopyBudget.unshared(MOST_COPIED_BYTES);
    Upload.Mode mode = overwrite ? Upload.Mode.OVERWRITE : Upload.Mode.NEW;
    Upload upload = new Upload(io::backend, location, mode, requests, copies);
    IoAction open = upload::open;
    requests.routedUnchecked(open.asCall());
    return new RoutedOutputStream(location, requests, upload);
  }

  @Override
  public long getPos() {
    return position;
  }

  @Override
  public long storedLength() {
    return closed ? storedLength : position;
  }

  @Override
  public void write(int value) throws IOException {
    requireWritable();
    if (buffered == buffer.length) {
      afterBuffered(() -> {});
    }
    buffer[buffered++] = (byte) value;
    position++;
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    Objects.checkFromIndexSize(offset, length, bytes.length);
    requireWritable();
    if (length <= buffer.length - buffered) {
      System.arraycopy(bytes, offset, buffer, buffered, length);
      buffered += length;
    } else {
      afterBuffered(() -> upload.write(bytes, offset, length));
    }
    position += length;
  }

  @Override
  public void flush() throws IOException {
    if (!closed) {
      requireWritable();
      afterBuffered(upload::flush);
    }
  }

  @Override
  public void close() throws IOException {
    if (!closed) {
      requireWritable();
      afterBuffered(() -> storedLength = upload.finish());
      closed = true;
    }
  }

  private void afterBuffered(IoAction action) throws IOException {
    IoAction both =
        () -> {
          if (buffered > 0) {
            upload.write(buffer, 0, buffered);
            buffered = 0;
          }
          action.run();
        };
    try {
      requests.routed(both.asCall());
    } catch (IOException | RuntimeException | Error e) {
      failure = e;
      IoAction discard = upload::discard;
      requests.routed(discard.asCall());
      throw e;
    }
  }

  private void requireWritable() throws IOException {
    if (failure != null) {
      throw new IOException(
          "Cannot write %s: an earlier write failed.".formatted(location), failure);
    }
    if (closed) {
      throw new IOException("Cannot write %s: the stream is closed.".formatted(location));
    }
  }
}
