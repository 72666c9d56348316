package dev.frazil.io.internal.storage;

import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.RuntimeIOException;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;

/** A file to write on the local disk. Once its stream is closed, it survives a power cut. */
public final class LocalOutputFile implements OutputFile {
  private final String location;
  private final Path path;

  public LocalOutputFile(String location) {
    this.location = location;
    this.path = LocalFiles.path(location).toAbsolutePath();
  }

  @Override
  public String location() {
    return location;
  }

  @Override
  public InputFile toInputFile() {
    return new LocalInputFile(location, -1);
  }

  @Override
  public PositionOutputStream create() {
    return open(false);
  }

  @Override
  public PositionOutputStream createOrOverwrite() {
    return open(true);
  }

  private PositionOutputStream open(boolean overwrite) {
    try {
      Path folder = Objects.requireNonNullElse(path.getParent(), path);
      createFolder(folder);
      if (!overwrite) {
        createEmpty();
      }
      LocalFiles.deleteChecksum(path);
      return new Stream(new FileOutputStream(path.toFile()), folder);
    } catch (IOException e) {
      throw new RuntimeIOException(e, "Cannot create %s: %s", location, e);
    }
  }

  private void createEmpty() throws IOException {
    try {
      Files.createFile(path);
    } catch (FileAlreadyExistsException e) {
      throw new AlreadyExistsException(e, "File already exists: %s", location);
    }
  }

  private static void createFolder(Path folder) throws IOException {
    Path parent = folder.getParent();
    if (parent != null && !Files.isDirectory(folder)) {
      createFolder(parent);
      Files.createDirectories(folder);
      syncFolder(parent);
    }
  }

  private static void syncFolder(Path folder) {
    try (FileChannel channel = FileChannel.open(folder)) {
      channel.force(true);
    } catch (IOException expected) {
      // Not every file system can sync a folder.
    }
  }

  private static final class Stream extends PositionOutputStream {
    private final FileOutputStream file;
    private final OutputStream buffered;
    private final Path folder;
    private long position;
    private boolean closed;
    private boolean stored;

    Stream(FileOutputStream file, Path folder) {
      this.file = file;
      this.buffered = new BufferedOutputStream(file);
      this.folder = folder;
    }

    @Override
    public long getPos() {
      return position;
    }

    @Override
    public void write(int value) throws IOException {
      requireOpen();
      buffered.write(value);
      position++;
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      requireOpen();
      for (int done = 0; done < length; ) {
        int count = Math.min(LocalFiles.CHUNK_BYTES, length - done);
        buffered.write(bytes, offset + done, count);
        done += count;
      }
      position += length;
    }

    @Override
    public void flush() throws IOException {
      buffered.flush();
    }

    @Override
    public void close() throws IOException {
      if (stored) {
        return;
      }
      requireOpen();
      closed = true;
      try (file) {
        buffered.flush();
        file.getFD().sync();
      }
      syncFolder(folder);
      stored = true;
    }

    private void requireOpen() throws IOException {
      if (closed) {
        throw new IOException(stored ? "The stream is closed." : "Closing the stream has failed.");
      }
    }
  }
}
