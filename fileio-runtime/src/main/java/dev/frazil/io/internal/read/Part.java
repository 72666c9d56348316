package dev.frazil.io.internal.read;

import dev.frazil.io.ByteRange;
import dev.frazil.io.PendingRead;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;

/** One range that a reader asked for, within the fetch that brings it. */
final class Part implements PendingRead {
  final ByteRange range;
  final Fetch fetch;
  // Written under the scheduler's lock.
  volatile boolean closed;

  private final ReadScheduler scheduler;
  private final CompletableFuture<ByteBuffer> future = new CompletableFuture<>();

  Part(ReadScheduler scheduler, Fetch fetch, ByteRange range) {
    this.scheduler = scheduler;
    this.fetch = fetch;
    this.range = range;
  }

  @Override
  public CompletableFuture<ByteBuffer> future() {
    return future;
  }

  @Override
  public ByteBuffer await() throws IOException {
    try {
      if (!future.isDone() && !closed) {
        scheduler.await(this);
      }
      if (closed) {
        // The array may already hold another file's bytes.
        throw new CancellationException();
      }
      return future.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while reading " + fetch.file.location());
    } catch (CancellationException e) {
      throw new IOException("The read of %s was closed.".formatted(fetch.file.location()), e);
    } catch (ExecutionException e) {
      throw e.getCause() instanceof IOException cause ? cause : new IOException(e);
    }
  }

  @Override
  public void close() {
    scheduler.close(this);
  }
}
