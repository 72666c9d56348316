package dev.frazil.io.internal.write;

import dev.frazil.io.FileWrite;
import dev.frazil.io.internal.request.Requests;
import dev.frazil.io.internal.request.Upload;
import dev.frazil.io.internal.runtime.Budget;
import dev.frazil.io.internal.runtime.CopyBudget;
import dev.frazil.io.internal.runtime.Monitors;
import dev.frazil.io.internal.runtime.Router;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs one writer's files side by side, within its budget and its number of requests. */
public final class WriteScheduler {
  private static final Logger LOG = LoggerFactory.getLogger(WriteScheduler.class);
  private static final Duration CLOSE_WAIT = Duration.ofSeconds(20);

  private final Supplier<FileIO> io;
  private final Requests requests;
  private final Budget budget;

  private final CopyBudget copyBudget;
  private final Set<QueuedWrite> unfinished = new HashSet<>();
  private final Queue<QueuedWrite> ready = new ArrayDeque<>();
  private int workers;
  private long queuedBytes;
  private boolean closed;

  public WriteScheduler(Supplier<FileIO> io, Requests requests) {
    this.io = io;
    this.requests = requests;
    this.budget = requests.router().newBudget(requests.settings().writerBudgetBytes());
    this.copyBudget = requests.router().copiesWithin(budget);
  }

  public synchronized FileWrite open(String location, Upload.Mode mode) {
    if (closed) {
      throw new IllegalStateException("Cannot write %s: the scope is closed.".formatted(location));
    }
    QueuedWrite file =
        new QueuedWrite(this, location, new Upload(io, location, mode, requests, copyBudget));
    unfinished.add(file);
    return file;
  }

  /** Waits only for this writer's own queued bytes, which drain whatever other writers do. */
  synchronized void reserve(int bytes, String location) throws InterruptedIOException {
    while (!budget.tryTake(bytes)) {
      if (queuedBytes == 0 || Router.onIoThread()) {
        budget.take(bytes);
        break;
      }
      long start = System.nanoTime();
      try {
        wait();
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new InterruptedIOException("Interrupted while writing " + location);
      } finally {
        requests.counters().waited(System.nanoTime() - start);
      }
    }
    queuedBytes += bytes;
  }

  synchronized void release(int bytes) {
    budget.giveBack(bytes);
    queuedBytes -= bytes;
    notifyAll();
  }

  /** Has a file's queue drained. The file asks again only after that has happened. */
  void schedule(QueuedWrite file) {
    boolean inPlace = Router.onIoThread();
    synchronized (this) {
      if (!inPlace && workers >= requests.settings().requestsInFlight()) {
        ready.add(file);
        return;
      }
      workers++;
    }
    if (inPlace) {
      work(file);
    } else {
      requests.router().execute(() -> work(file));
    }
  }

  private void work(QueuedWrite first) {
    for (QueuedWrite file = first; file != null; file = next()) {
      file.drain();
    }
  }

  private synchronized @Nullable QueuedWrite next() {
    QueuedWrite file = ready.poll();
    if (file == null) {
      workers--;
      notifyAll();
    }
    return file;
  }

  synchronized void finished(QueuedWrite file) {
    unfinished.remove(file);
  }

  public void close() {
    List<QueuedWrite> files;
    synchronized (this) {
      closed = true;
      files = List.copyOf(unfinished);
    }
    files.forEach(QueuedWrite::abortUnlessStored);
    if (!Router.onIoThread()
        && !Monitors.awaitUninterruptibly(this, () -> workers == 0, CLOSE_WAIT)) {
      LOG.warn("Storage is slow to answer; unfinished files are still being removed.");
    }
  }
}
