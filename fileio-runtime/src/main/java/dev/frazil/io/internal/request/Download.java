package dev.frazil.io.internal.request;

import java.io.EOFException;
import java.io.IOException;
import org.apache.iceberg.io.RangeReadable;
import org.apache.iceberg.io.SeekableInputStream;

/**
 * Reads one run of bytes into an array, on the calling thread. It holds a connection only while it
 * runs, so a slow or cancelled consumer can't drain a client's pool.
 */
public final class Download {
  private final StoredFile file;
  private final long offset;
  private final byte[] target;
  private final int targetOffset;
  private final int length;
  private int received;
  private int attempts;
  private boolean reachedEnd;

  public Download(StoredFile file, long offset, byte[] target, int targetOffset, int length) {

    this.file = file;
    this.offset = offset;
    this.target = target;
    this.targetOffset = targetOffset;
    this.length = length;
  }

  /** Reads the whole run, or fails. */
  public void readFully(Requests requests, Cancellation cancellation) throws IOException {
    run(requests, cancellation, true, offset + length);
    if (received < length) {
      throw new EOFException(
          ("Cannot read bytes %d to %d of %s: the file is shorter than that. It was cut short or"
                  + " replaced after it was written.")
              .formatted(offset, offset + length, file.location()));
    }
  }

  /**
   * Reads the run or as much of it as the file has, and returns the count.
   *
   * @param fileLength the length that the file is said to have, or -1
   */
  public int readSome(Requests requests, long fileLength) throws IOException {
    run(requests, new Cancellation(), offset + length < fileLength, fileLength);
    return received;
  }

  /** Returns whether {@link #readSome} saw that no byte follows those it read. */
  public boolean reachedEnd() {
    return reachedEnd;
  }

  private void run(Requests requests, Cancellation cancellation, boolean ranged, long expectedEnd)
      throws IOException {
    try {
      requests.retrying(
          "read",
          file.location(),
          cancellation,
          () -> true,
          () -> requests.counted(() -> attempt(cancellation, ranged, expectedEnd)));
    } finally {
      requests.counters().read(received);
    }
  }

  private boolean attempt(Cancellation cancellation, boolean ranged, long expectedEnd)
      throws IOException {
    boolean first = attempts++ == 0;

    try (SeekableInputStream in = file.open().newStream()) {
      // A ranged read can't tell how far it got, so after a failure a plain stream takes over.
      if (first && ranged && in instanceof RangeReadable ranges) {
        ranges.readFully(offset, target, targetOffset, length);
        received = length;
      } else if (seek(in)) {
        copy(in, cancellation);
        reachedEnd = received < length || (!ranged && in.read() < 0);
      } else {
        reachedEnd = true;
      }
    } catch (RuntimeException e) {
      if (Failure.of(e) != Failure.PAST_END) {
        throw e;
      }
      reachedEnd = true;
      return true;
    }
    // Some clients report a cut connection as the end.
    if (reachedEnd && offset + received < expectedEnd && offset + received < file.actualLength()) {
      reachedEnd = false;
      throw new EOFException("The data ended early, at byte " + (offset + received));
    }
    return true;
  }

  private boolean seek(SeekableInputStream in) throws IOException {
    try {
      if (offset + received > 0) {
        in.seek(offset + received);
      }
      return true;
    } catch (EOFException e) {
      return false;
    }
  }

  private void copy(SeekableInputStream in, Cancellation cancellation) throws IOException {
    while (received < length) {
      cancellation.check();
      int count = in.read(target, targetOffset + received, length - received);
      if (count < 0) {
        return;
      }
      received += count;
    }
  }
}
