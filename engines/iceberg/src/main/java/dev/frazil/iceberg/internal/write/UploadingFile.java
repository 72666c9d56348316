package dev.frazil.iceberg.internal.write;

import dev.frazil.io.FileWrite;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.io.SeekableInputStream;

/**
 * Lets Iceberg's blocking writers write without waiting for storage. Closing the stream stores
 * nothing: only {@link #finish} does, so a writer that cleans up after a failure leaves no file.
 */
final class UploadingFile implements OutputFile {
  private static final int BLOCK_BYTES = 256 << 10;

  private final FileWrite upload;
  private ByteBuffer block = ByteBuffer.allocate(0);
  private long length;
  private boolean aborted;

  UploadingFile(FileWrite upload) {
    this.upload = upload;
  }

  long length() {
    return length;
  }

  CompletableFuture<Void> finish() throws IOException {
    send(0);
    return upload.close();
  }

  void abort() {
    aborted = true;
    upload.abort();
  }

  private void send(int nextBlockBytes) throws IOException {
    if (block.position() > 0 && !aborted) {
      upload.write(block.flip());
    }
    block = ByteBuffer.allocate(nextBlockBytes);
  }

  private ByteBuffer blockWithRoom() throws IOException {
    if (!block.hasRemaining()) {
      // Blocks grow with the file, since the upload's budget counts only the bytes that are used.
      send((int) Math.min(BLOCK_BYTES, Math.max(BLOCK_BYTES / 16, length)));
    }
    return block;
  }

  @Override
  public String location() {
    return upload.location();
  }

  @Override
  public PositionOutputStream create() {
    return new Stream();
  }

  @Override
  public PositionOutputStream createOrOverwrite() {
    return create();
  }

  @Override
  public InputFile toInputFile() {
    return new SoFar();
  }

  private final class Stream extends PositionOutputStream {
    @Override
    public long getPos() {
      return length;
    }

    @Override
    public void write(int value) throws IOException {
      blockWithRoom().put((byte) value);
      length++;
    }

    @Override
    public void write(byte[] bytes, int offset, int count) throws IOException {
      for (int done = 0; done < count; ) {
        int part = Math.min(count - done, blockWithRoom().remaining());
        block.put(bytes, offset + done, part);
        length += part;
        done += part;
      }
    }
  }

  /** The ORC writer asks the file for its length. */
  private final class SoFar implements InputFile {
    @Override
    public long getLength() {
      return length;
    }

    @Override
    public SeekableInputStream newStream() {
      throw new IllegalStateException("Cannot read %s while it is written".formatted(location()));
    }

    @Override
    public String location() {
      return upload.location();
    }

    @Override
    public boolean exists() {
      return false;
    }
  }
}
