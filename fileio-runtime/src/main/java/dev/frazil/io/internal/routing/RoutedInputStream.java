package dev.frazil.io.internal.routing;

import dev.frazil.io.internal.request.Cancellation;
import dev.frazil.io.internal.request.Download;
import dev.frazil.io.internal.request.Requests;
import dev.frazil.io.internal.runtime.IoAction;
import dev.frazil.io.internal.runtime.IoCall;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.Objects;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.RangeReadable;
import org.apache.iceberg.io.SeekableInputStream;

/**
 * Reads a window at a time, each with a request of its own. No connection is held in between, so
 * manifests that stay open during planning take nothing from a client's pool.
 */
final class RoutedInputStream extends SeekableInputStream implements RangeReadable {
  private static final int FIRST_WINDOW_BYTES = 256 << 10;
  private static final int LARGEST_WINDOW_BYTES = 4 << 20;

  private final RoutedInputFile file;
  private final Requests requests;
  private byte[] window = new byte[0];
  private long windowStart;
  private int windowLength;
  private long position;

  /** Where the last request stopped, and how much it brought. */
  private long fetchedEnd = -1;

  private int fetchedBytes;
  private long fileEnd = Long.MAX_VALUE;
  private boolean closed;

  RoutedInputStream(RoutedInputFile file) {
    this.file = file;
    this.requests = file.owner().requests();
  }

  @Override
  public long getPos() {
    return position;
  }

  @Override
  public void seek(long newPosition) throws IOException {
    requireOpen();
    if (newPosition < 0) {
      throw new EOFException("Cannot seek to %d in %s.".formatted(newPosition, file.location()));
    }
    position = newPosition;
  }

  @Override
  public int read() throws IOException {
    if (available() == 0 && !fillWindow()) {
      return -1;
    }
    return window[(int) (position++ - windowStart)] & 0xFF;
  }

  @Override
  public int read(byte[] bytes, int offset, int length) throws IOException {
    Objects.checkFromIndexSize(offset, length, bytes.length);
    int done = 0;
    while (done < length) {
      int count = readOnce(bytes, offset + done, length - done);
      if (count == 0) {
        return done == 0 ? -1 : done;
      }
      position += count;
      done += count;
    }
    return done;
  }

  private int readOnce(byte[] bytes, int offset, int length) throws IOException {
    if (available() == 0) {
      if (length >= nextWindowBytes()) {
        return fetch(bytes, offset, length);
      }
      if (!fillWindow()) {
        return 0;
      }
    }
    int count = Math.min(length, available());
    System.arraycopy(window, (int) (position - windowStart), bytes, offset, count);
    return count;
  }

  @Override
  public int available() throws IOException {
    requireOpen();
    long inWindow = position - windowStart;
    return inWindow >= 0 && inWindow < windowLength ? (int) (windowLength - inWindow) : 0;
  }

  private boolean fillWindow() throws IOException {
    if (position >= fileEnd) {
      return false;
    }
    int bytes = nextWindowBytes();
    if (window.length < bytes) {
      window = new byte[bytes];
    }
    // A failed request leaves the window half overwritten.
    windowLength = 0;
    windowStart = position;
    windowLength = fetch(window, 0, bytes);
    return windowLength > 0;
  }

  /** Windows grow while the file is read in order. */
  private int nextWindowBytes() {
    long bytes = position == fetchedEnd ? 4L * fetchedBytes : 0;
    bytes = Math.max(FIRST_WINDOW_BYTES, Math.min(bytes, LARGEST_WINDOW_BYTES));
    long left = file.knownLength() - position;
    return (int) (left > 0 ? Math.min(bytes, left) : bytes);
  }

  /** The stated length is only a hint here: as with the back end's own stream, the data decides. */
  private int fetch(byte[] bytes, int offset, int length) throws IOException {
    if (position >= fileEnd) {
      return 0;
    }
    Download download = download(position, bytes, offset, length);
    fetchedBytes = routed(() -> download.readSome(requests, file.knownLength()));
    fetchedEnd = position + fetchedBytes;
    if (download.reachedEnd()) {
      fileEnd = fetchedEnd;
    }
    return fetchedBytes;
  }

  @Override
  public void readFully(long start, byte[] bytes, int offset, int length) throws IOException {
    requireOpen();
    Objects.checkFromIndexSize(offset, length, bytes.length);
    if (length > 0) {
      Download download = download(start, bytes, offset, length);
      IoAction read = () -> download.readFully(requests, new Cancellation());
      routed(read.asCall());
    }
  }

  @Override
  public int readTail(byte[] bytes, int offset, int length) throws IOException {
    long fileLength = file.getLength();
    int count = (int) Math.min(length, fileLength);
    readFully(fileLength - count, bytes, offset, count);
    return count;
  }

  private Download download(long start, byte[] bytes, int offset, int length) {
    return new Download(file.stored(), start, bytes, offset, length);
  }

  private <T> T routed(IoCall<T> call) throws IOException {
    try {
      return requests.routed(call);
    } catch (FileNotFoundException e) {
      throw new NotFoundException(e, "%s", e.getMessage());
    } catch (IOException | RuntimeException e) {
      if (file.location().endsWith(".metadata.json") && Requests.willRecur(e)) {
        throw new UnreadableMetadataException(Requests.asIoException("read", file.location(), e));
      }
      throw e;
    }
  }

  private void requireOpen() throws IOException {
    if (closed) {
      throw new IOException("The stream of %s is closed.".formatted(file.location()));
    }
  }

  @Override
  public void close() {
    closed = true;
    window = new byte[0];
  }
}
