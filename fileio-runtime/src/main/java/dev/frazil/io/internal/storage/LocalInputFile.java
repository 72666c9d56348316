package dev.frazil.io.internal.storage;

import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.exceptions.RuntimeIOException;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.RangeReadable;
import org.apache.iceberg.io.SeekableInputStream;

/** A file to read on the local disk. */
public final class LocalInputFile implements InputFile {
  private final String location;
  private final Path path;
  private final long knownLength;

  /** A negative length is looked up when it is asked for. */
  public LocalInputFile(String location, long knownLength) {
    this.location = location;
    this.path = LocalFiles.path(location);
    this.knownLength = knownLength;
  }

  @Override
  public String location() {
    return location;
  }

  @Override
  public long getLength() {
    try {
      return knownLength >= 0 ? knownLength : Files.size(path);
    } catch (NoSuchFileException e) {
      throw notFound(e);
    } catch (IOException e) {
      throw new RuntimeIOException(e, "Cannot read %s: %s", location, e);
    }
  }

  @Override
  public boolean exists() {
    try {
      path.getFileSystem().provider().checkAccess(path);
      return true;
    } catch (NoSuchFileException e) {
      return false;
    } catch (IOException e) {
      // The JDK has no exception of its own for a path that leads through a plain file.
      if (String.valueOf(e.getMessage()).endsWith("Not a directory")) {
        return false;
      }
      throw new RuntimeIOException(e, "Cannot tell whether %s exists: %s", location, e);
    }
  }

  @Override
  public SeekableInputStream newStream() {
    try {
      return new Stream(new RandomAccessFile(path.toFile(), "r"), location);
    } catch (FileNotFoundException e) {
      if (!exists()) {
        throw notFound(e);
      }
      // The JDK uses this exception for every file that it can't open.
      IOException cause =
          Files.isReadable(path)
              ? new IOException(e.getMessage())
              : new AccessDeniedException(location);
      throw new RuntimeIOException(cause, "Cannot read %s: %s", location, e.getMessage());
    }
  }

  private NotFoundException notFound(IOException cause) {
    return new NotFoundException(cause, "File does not exist: %s", location);
  }

  /** Unlike a channel, a RandomAccessFile survives interrupts and caches no direct memory. */
  private static final class Stream extends SeekableInputStream implements RangeReadable {
    private final RandomAccessFile file;
    private final String location;

    Stream(RandomAccessFile file, String location) {
      this.file = file;
      this.location = location;
    }

    @Override
    public synchronized long getPos() throws IOException {
      return file.getFilePointer();
    }

    @Override
    public synchronized void seek(long position) throws IOException {
      file.seek(position);
    }

    @Override
    public synchronized int read() throws IOException {
      return file.read();
    }

    @Override
    public synchronized int read(byte[] bytes, int offset, int length) throws IOException {
      return file.read(bytes, offset, Math.min(length, LocalFiles.CHUNK_BYTES));
    }

    @Override
    public synchronized void readFully(long position, byte[] bytes, int offset, int length)
        throws IOException {
      long resume = getPos();
      try {
        seek(position);
        if (readNBytes(bytes, offset, length) < length) {
          throw new EOFException("%s ends before byte %d.".formatted(location, position + length));
        }
      } finally {
        seek(resume);
      }
    }

    @Override
    public synchronized int readTail(byte[] bytes, int offset, int length) throws IOException {
      long fileLength = file.length();
      int count = (int) Math.min(length, fileLength);
      readFully(fileLength - count, bytes, offset, count);
      return count;
    }

    @Override
    public void close() throws IOException {
      file.close();
    }
  }
}
