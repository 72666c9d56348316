package dev.frazil.io.internal.read;

import dev.frazil.io.ByteRange;
import dev.frazil.io.internal.request.Cancellation;
import dev.frazil.io.internal.request.Download;
import dev.frazil.io.internal.request.Requests;
import dev.frazil.io.internal.request.StoredFile;
import java.io.IOException;
import java.util.function.Supplier;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/**
 * One try at bringing a fetch into an array of its own. A span longer than a request is cut into
 * pieces, which several lanes take in turn.
 */
final class Transfer {
  final Fetch fetch;

  /** The lanes that have not ended. The scheduler's lock guards it. */
  int lanes;

  private final Supplier<FileIO> io;
  private final Requests requests;
  private final Cancellation cancellation = new Cancellation();
  private byte @Nullable [] bytes;
  private int claimedBytes;
  private int arrivedBytes;
  private long startNanos;
  private @Nullable IOException failure;

  Transfer(Fetch fetch, Supplier<FileIO> io, Requests requests) {
    this.fetch = fetch;
    this.io = io;
    this.requests = requests;
  }

  int pieces() {
    return (fetch.span.length() - 1) / requests.settings().requestBytes() + 1;
  }

  /** Reads pieces until none is left. Never throws. */
  void runLane() {
    ScheduledFile file = fetch.file;
    StoredFile stored =
        new StoredFile(
            file.location(), io, backend -> backend.newInputFile(file.location(), file.length()));
    try {
      for (ByteRange piece = claim(); piece != null; piece = claim()) {
        new Download(
                stored,
                fetch.span.offset() + piece.offset(),
                bytes(),
                (int) piece.offset(),
                piece.length())
            .readFully(requests, cancellation);
        arrived(piece);
      }
    } catch (Throwable e) {
      failed(Requests.asIoException("read", file.location(), e));
    }
  }

  private synchronized @Nullable ByteRange claim() {
    int left = fetch.span.length() - claimedBytes;
    if (left == 0 || cancellation.isCancelled()) {
      return null;
    }
    if (claimedBytes == 0) {
      startNanos = System.nanoTime();
    }
    ByteRange piece =
        new ByteRange(claimedBytes, Math.min(left, requests.settings().requestBytes()));
    claimedBytes += piece.length();
    return piece;
  }

  private synchronized void arrived(ByteRange piece) {
    arrivedBytes += piece.length();
  }

  private synchronized void failed(IOException e) {
    if (failure == null) {
      failure = e;
    }
    cancellation.cancel();
  }

  synchronized byte[] bytes() {
    if (bytes == null) {
      bytes = requests.router().buffers().take(fetch.span.length());
    }
    return bytes;
  }

  /** Returns the time since an io thread took this up, which is zero while it is queued. */
  synchronized long runningNanos() {
    return claimedBytes == 0 ? 0 : System.nanoTime() - startNanos;
  }

  synchronized boolean isComplete() {
    return arrivedBytes == fetch.span.length();
  }

  synchronized @Nullable IOException failure() {
    return failure;
  }

  void cancel() {
    cancellation.cancel();
  }

  /** Lets go of the array. It may be reused only if no thread can still touch it. */
  synchronized void dropBytes(boolean reuse) {
    if (bytes != null && reuse) {
      requests.router().buffers().giveBack(bytes);
    }
    bytes = null;
  }
}
