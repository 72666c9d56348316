package dev.frazil.e2e;

import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.aws.s3.S3FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.RangeReadable;
import org.apache.iceberg.io.SeekableInputStream;

/** Iceberg's S3FileIO, which also knows which of its input streams are open in this JVM. */
public final class CountingS3FileIO extends S3FileIO {
  static final Map<Object, String> OPEN_STREAMS = new ConcurrentHashMap<>();
  static final AtomicInteger STREAMS_OPENED = new AtomicInteger();

  private static final long serialVersionUID = 1L;

  @Override
  public InputFile newInputFile(String path) {
    return new CountingFile(super.newInputFile(path));
  }

  @Override
  public InputFile newInputFile(String path, long length) {
    return new CountingFile(super.newInputFile(path, length));
  }

  private record CountingFile(InputFile file) implements InputFile {
    @Override
    public long getLength() {
      return file.getLength();
    }

    @Override
    public SeekableInputStream newStream() {
      SeekableInputStream stream = new CountedStream(file.newStream());
      OPEN_STREAMS.put(stream, location());
      STREAMS_OPENED.incrementAndGet();
      return stream;
    }

    @Override
    public String location() {
      return file.location();
    }

    @Override
    public boolean exists() {
      return file.exists();
    }
  }

  private static final class CountedStream extends SeekableInputStream implements RangeReadable {
    private final SeekableInputStream in;

    CountedStream(SeekableInputStream in) {
      this.in = in;
    }

    @Override
    public long getPos() throws IOException {
      return in.getPos();
    }

    @Override
    public void seek(long position) throws IOException {
      in.seek(position);
    }

    @Override
    public int read() throws IOException {
      return in.read();
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
      return in.read(buffer, offset, length);
    }

    @Override
    public void readFully(long position, byte[] buffer, int offset, int length) throws IOException {
      ((RangeReadable) in).readFully(position, buffer, offset, length);
    }

    @Override
    public int readTail(byte[] buffer, int offset, int length) throws IOException {
      return ((RangeReadable) in).readTail(buffer, offset, length);
    }

    @Override
    public void close() throws IOException {
      OPEN_STREAMS.remove(this);
      in.close();
    }
  }
}
