package dev.frazil.testing.storage;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.apache.iceberg.io.PositionOutputStream;

/** Writes beside the file's location, and moves the result there on a close that succeeds. */
final class ProbedOutputStream extends PositionOutputStream {
  private static final String UNFINISHED = ".uploading";

  private final ProbedPath path;
  private final Path upload;
  private final OutputStream out;
  private long position;
  private boolean closed;

  ProbedOutputStream(ProbedPath path) throws IOException {
    this.path = path;
    Path folder = path.file().toAbsolutePath().resolveSibling("");
    this.upload = Files.createTempFile(Files.createDirectories(folder), ".", UNFINISHED);
    this.out = new BufferedOutputStream(Files.newOutputStream(upload));
  }

  static boolean isFinished(Path file) {
    return Files.isRegularFile(file) && !file.toString().endsWith(UNFINISHED);
  }

  @Override
  public long getPos() {
    return position;
  }

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] buffer, int offset, int length) throws IOException {
    if (closed) {
      throw new IOException("Already closed: " + path.location());
    }
    position +=
        path.call(
            Operation.WRITE,
            length,
            () -> {
              out.write(buffer, offset, length);
              return length;
            });
  }

  @Override
  public void close() throws IOException {
    if (closed) {
      return;
    }
    closed = true;
    try {
      out.close();
      path.call(
          Operation.CLOSE_WRITE,
          0,
          () -> Files.move(upload, path.file(), StandardCopyOption.ATOMIC_MOVE));
    } finally {
      path.closed(this);
      Files.deleteIfExists(upload);
    }
  }
}
