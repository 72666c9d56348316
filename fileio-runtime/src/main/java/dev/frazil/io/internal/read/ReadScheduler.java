package dev.frazil.io.internal.read;

import dev.frazil.io.ByteRange;
import dev.frazil.io.FileRead;
import dev.frazil.io.IoSettings;
import dev.frazil.io.PendingRead;
import dev.frazil.io.internal.request.Requests;
import dev.frazil.io.internal.runtime.Budget;
import dev.frazil.io.internal.runtime.Monitors;
import dev.frazil.io.internal.runtime.Router;
import dev.frazil.io.internal.storage.Locations;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/**
 * Decides which of one reader's fetches run, within its budget and its number of requests. Bytes
 * count from the start of a fetch until its last part is closed.
 */
public final class ReadScheduler {
  private static final int LOCAL_GAP_BYTES = 64 << 10;
  // Receiving this much takes about as long as one more request to an object store.
  private static final int REMOTE_GAP_BYTES = 1 << 20;
  private static final Duration CLOSE_WAIT = Duration.ofSeconds(2);

  private final Supplier<FileIO> io;
  private final Requests requests;
  private final IoSettings settings;
  private final Budget budget;
  private final Stragglers stragglers;
  private final Set<ScheduledFile> openFiles = new LinkedHashSet<>();
  private final NavigableSet<Fetch> waiting = new TreeSet<>(Fetch.BY_NEED);
  private long nextOrder;
  private int lanes;
  private boolean closed;

  public ReadScheduler(Supplier<FileIO> io, Requests requests) {
    this.io = io;
    this.requests = requests;
    this.settings = requests.settings();
    this.budget = requests.router().newBudget(settings.readerBudgetBytes());
    this.stragglers = new Stragglers(settings.stragglerDelay());
  }

  public synchronized FileRead open(String location, long length) {
    if (length < 0) {
      throw new IllegalArgumentException(
          "Cannot read %s: its length is given as %d.".formatted(location, length));
    }
    if (closed) {
      throw new IllegalStateException("Cannot read %s: the scope is closed.".formatted(location));
    }
    ScheduledFile file = new ScheduledFile(this, location, length, nextOrder++);
    openFiles.add(file);
    return file;
  }

  List<PendingRead> submit(ScheduledFile file, List<ByteRange> ranges) {
    int gap = Locations.isLocal(file.location()) ? LOCAL_GAP_BYTES : REMOTE_GAP_BYTES;
    long horizon = budget.limit() / 2;
    List<Coalescer.Run> runs =
        new Coalescer(gap, (int) Math.min(settings.requestBytes(), horizon), horizon).runs(ranges);
    List<PendingRead> results =
        new ArrayList<>(Collections.nCopies(ranges.size(), new EmptyRead()));
    synchronized (this) {
      if (!openFiles.contains(file)) {
        throw new IllegalStateException("Cannot read %s: it is closed.".formatted(file.location()));
      }
      for (Coalescer.Run run : runs) {
        Fetch fetch = new Fetch(file, run.span(), nextOrder++);
        for (int member : run.members()) {
          Part part = new Part(this, fetch, ranges.get(member));
          fetch.parts.add(part);
          results.set(member, part);
        }
        fetch.openParts = fetch.parts.size();
        file.fetches.add(fetch);
        waiting.add(fetch);
      }
    }
    launch(admit());
    return results;
  }

  /** Returns once the part's future is done. */
  void await(Part part) throws InterruptedException {
    long start = System.nanoTime();
    try {
      if (Router.onIoThread()) {
        // This thread may be the only one that could run the fetch.
        work(overtake(part.fetch));
      } else {
        promote(part.fetch);
        launch(admit());
        watchForStraggler(part);
      }
      part.future().get();
    } catch (ExecutionException | CancellationException expected) {
      // The part reports it.
    } finally {
      requests.counters().waited(System.nanoTime() - start);
    }
  }

  private void watchForStraggler(Part part) throws InterruptedException, ExecutionException {
    while (stragglers.enabled() && !part.future().isDone()) {
      long left;
      synchronized (this) {
        List<Transfer> transfers = part.fetch.transfers;
        if (transfers.size() > 1 || part.fetch.settled) {
          return;
        }
        left = stragglers.patienceNanos(part.fetch.span.length());
        left -= transfers.isEmpty() ? 0 : transfers.get(0).runningNanos();
      }
      if (left <= 0) {
        Transfer second = overtake(part.fetch);
        if (second != null) {
          requests.counters().retried();
          launch(List.of(second));
        }
        return;
      }
      try {
        part.future().get(left, TimeUnit.NANOSECONDS);
      } catch (TimeoutException expected) {
        // The transfer may have been queued for a part of that time.
      }
    }
  }

  private synchronized void promote(Fetch fetch) {
    if (waiting.remove(fetch)) {
      fetch.awaited = true;
      waiting.add(fetch);
    }
  }

  /** Starts one more transfer of a fetch, beyond all limits. */
  private synchronized @Nullable Transfer overtake(Fetch fetch) {
    if (fetch.settled) {
      return null;
    }
    if (waiting.remove(fetch)) {
      budget.take(fetch.span.length());
      fetch.file.heldBytes += fetch.span.length();
    }
    return newTransfer(fetch, 1);
  }

  /** Starts the fetches that fit, and returns their transfers, each once per lane. */
  private synchronized List<Transfer> admit() {
    List<Transfer> admitted = new ArrayList<>();
    while (!waiting.isEmpty() && lanes < settings.requestsInFlight() && reserve(waiting.first())) {
      Fetch fetch = waiting.first();
      waiting.remove(fetch);
      Transfer transfer = newTransfer(fetch, settings.requestsInFlight() - lanes);
      admitted.addAll(Collections.nCopies(transfer.lanes, transfer));
    }
    return admitted;
  }

  private boolean reserve(Fetch fetch) {
    int bytes = fetch.span.length();
    if (fetch.awaited || budget.used() == 0) {
      budget.take(bytes);
    } else if (crowdsOutOldestFile(fetch) || !budget.tryTake(bytes)) {
      return false;
    }
    fetch.file.heldBytes += bytes;
    return true;
  }

  /** The file being decoded may still ask for more, so later files leave it half the budget. */
  private boolean crowdsOutOldestFile(Fetch fetch) {
    ScheduledFile oldest = openFiles.iterator().next();
    return fetch.file != oldest
        && budget.used() - oldest.heldBytes + fetch.span.length() > budget.limit() / 2;
  }

  private Transfer newTransfer(Fetch fetch, int mostLanes) {
    Transfer transfer = new Transfer(fetch, io, requests);
    transfer.lanes = Math.min(transfer.pieces(), mostLanes);
    lanes += transfer.lanes;
    fetch.transfers.add(transfer);
    return transfer;
  }

  private void launch(List<Transfer> transfers) {
    for (Transfer transfer : transfers) {
      requests.router().execute(() -> work(transfer));
    }
  }

  /** Goes on with the next transfer in a loop, since an executor may run its tasks in place. */
  private void work(@Nullable Transfer first) {
    Transfer transfer = first;
    while (transfer != null) {
      transfer.runLane();
      endLane(transfer).run();
      List<Transfer> next = admit();
      transfer = next.isEmpty() ? null : next.remove(0);
      launch(next);
    }
  }

  /** Returns what is left to do outside the lock. */
  private synchronized Runnable endLane(Transfer transfer) {
    Fetch fetch = transfer.fetch;
    lanes--;
    notifyAll();
    if (--transfer.lanes > 0) {
      return () -> {};
    }
    if (!fetch.settled && transfer.isComplete()) {
      stragglers.record(fetch.span.length(), transfer.runningNanos());
      fetch.settle();
      fetch.winner = transfer;
      byte[] bytes = transfer.bytes();
      return () -> fetch.deliver(bytes);
    }
    transfer.dropBytes(true);
    IOException failure = transfer.failure();
    boolean anotherMaySucceed = fetch.transfers.stream().anyMatch(other -> other.lanes > 0);
    if (fetch.settled || failure == null || anotherMaySucceed) {
      return () -> {};
    }
    fetch.settle();
    return () -> fetch.fail(failure);
  }

  void close(Part part) {
    synchronized (this) {
      if (part.closed) {
        return;
      }
      part.closed = true;
      if (--part.fetch.openParts == 0) {
        release(part.fetch, true);
      }
    }
    cancel(part);
    launch(admit());
  }

  void close(ScheduledFile file) {
    releaseAll(file, true).forEach(ReadScheduler::cancel);
    launch(admit());
  }

  /** Another thread may still be decoding, so the arrays are not reused. */
  public void cancelAll() {
    List<Part> parts = new ArrayList<>();
    synchronized (this) {
      closed = true;
      for (ScheduledFile file : List.copyOf(openFiles)) {
        parts.addAll(releaseAll(file, false));
      }
    }
    parts.forEach(ReadScheduler::cancel);
  }

  /** Gives cancelled requests a moment to hand their connections back. */
  public void awaitIdle() {
    if (!Router.onIoThread()) {
      Monitors.awaitUninterruptibly(this, () -> lanes == 0, CLOSE_WAIT);
    }
  }

  private static void cancel(Part part) {
    // Cancelling builds a stack trace even if the future is done.
    if (!part.future().isDone()) {
      part.future().cancel(false);
    }
  }

  private synchronized List<Part> releaseAll(ScheduledFile file, boolean reuse) {
    List<Part> parts = new ArrayList<>();
    for (Fetch fetch : List.copyOf(file.fetches)) {
      fetch.parts.forEach(part -> part.closed = true);
      parts.addAll(fetch.parts);
      release(fetch, reuse);
    }
    openFiles.remove(file);
    return parts;
  }

  private void release(Fetch fetch, boolean reuse) {
    fetch.settle();
    fetch.file.fetches.remove(fetch);
    if (!waiting.remove(fetch)) {
      budget.giveBack(fetch.span.length());
      fetch.file.heldBytes -= fetch.span.length();
    }
    if (fetch.winner != null) {
      fetch.winner.dropBytes(reuse);
      fetch.winner = null;
    }
  }
}
