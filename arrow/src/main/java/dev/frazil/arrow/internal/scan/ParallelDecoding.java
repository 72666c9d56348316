package dev.frazil.arrow.internal.scan;

import dev.frazil.engine.internal.Reasons;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.jspecify.annotations.Nullable;

/**
 * Runs decoders on an executor, ahead of one consumer and within a memory limit. A decoder whose
 * batch does not fit gives its thread back, so a stalled scan never keeps others from the executor.
 */
final class ParallelDecoding implements BatchSource, Closeable {
  /**
   * To wake the consumer for each batch took a twentieth of the CPU of a scan. With eight, their
   * memory left the cache, which cost most of that again.
   */
  private static final int BATCHES_PER_WAKE = 3;

  private static final long PATIENCE_NANOS = 5_000_000;

  private final Executor executor;
  private final BufferAllocator allocator;
  private final long limitBytes;
  private final RecycledMemory memory;

  private final ReentrantLock lock = new ReentrantLock();
  private final Condition changed = lock.newCondition();
  private final Deque<Ready> ready = new ArrayDeque<>();
  private final List<Worker> parked = new ArrayList<>();
  private long reservedBytes;
  private long consumerBytes;
  private int batchesWanted;
  private int unfinished;
  private int running;
  private boolean closed;
  private @Nullable Throwable failure;

  private record Ready(ArrowRecordBatch batch, long bytes) {}

  ParallelDecoding(
      List<Decoder> decoders, Executor executor, BufferAllocator allocator, long limitBytes) {
    this.executor = executor;
    this.allocator = allocator;
    this.limitBytes = limitBytes;
    this.memory = new RecycledMemory(allocator, limitBytes);
    this.unfinished = decoders.size();
    decoders.forEach(decoder -> parked.add(new Worker(decoder)));
  }

  @Override
  public @Nullable ArrowRecordBatch next() throws IOException {
    releaseConsumed().forEach(executor::execute);
    lock.lock();
    try {
      // A decoder that stops wakes it too, so only slow storage uses up its patience.
      batchesWanted = BATCHES_PER_WAKE;
      long patience = PATIENCE_NANOS;
      while (patience > 0 && mustWait()) {
        patience = changed.awaitNanos(patience);
      }
      batchesWanted = 1;
      while (mustWait()) {
        changed.await();
      }
      if (failure != null) {
        throw new IOException(Reasons.of(failure), failure);
      }
      Ready next = ready.poll();
      consumerBytes = next == null ? 0 : next.bytes();
      return next == null ? null : next.batch();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted while waiting for a batch");
    } finally {
      lock.unlock();
    }
  }

  private boolean mustWait() {
    return ready.isEmpty() && unfinished > 0 && failure == null;
  }

  /** Waits for the decoders that are on a thread. Cancel their reads first, so that it is brief. */
  @Override
  public void close() {
    lock.lock();
    try {
      closed = true;
      while (running > 0) {
        changed.awaitUninterruptibly();
      }
      ready.forEach(unread -> unread.batch().close());
      ready.clear();
      memory.close();
    } finally {
      lock.unlock();
    }
  }

  /** Returns the decoders to resume: once half of the limit is free, to spare thread switches. */
  private List<Worker> releaseConsumed() {
    lock.lock();
    try {
      reservedBytes -= consumerBytes;
      consumerBytes = 0;
      if (reservedBytes > limitBytes / 2 && !ready.isEmpty()) {
        return List.of();
      }
      List<Worker> resumed = List.copyOf(parked);
      parked.clear();
      return resumed;
    } finally {
      lock.unlock();
    }
  }

  private void deliver(Ready batch) {
    lock.lock();
    try {
      ready.add(batch);
      if (ready.size() >= batchesWanted) {
        changed.signalAll();
      }
    } finally {
      lock.unlock();
    }
  }

  private void update(Runnable change) {
    lock.lock();
    try {
      change.run();
      changed.signalAll();
    } finally {
      lock.unlock();
    }
  }

  private final class Worker implements Runnable {
    private final Decoder decoder;
    private boolean staged;

    Worker(Decoder decoder) {
      this.decoder = decoder;
    }

    @Override
    public void run() {
      if (!enter()) {
        return;
      }
      try {
        decodeWhileThereIsRoom();
      } catch (IOException | RuntimeException | Error e) {
        update(() -> failure = failure == null ? e : failure);
      } finally {
        update(() -> running--);
      }
    }

    private void decodeWhileThereIsRoom() throws IOException {
      while (staged || decoder.advance()) {
        staged = true;
        long bytes = decoder.staged().allocatedBytes(allocator);
        // Batches with no column take no memory, but their number must be bounded too.
        long charged = Math.max(bytes, 1024);
        if (!reserveOrPark(charged)) {
          return;
        }
        Ready batch = new Ready(decoder.staged().toArrow(memory::buffer), charged);
        staged = false;
        deliver(batch);
      }
      update(() -> unfinished--);
    }

    private boolean enter() {
      lock.lock();
      try {
        running += closed ? 0 : 1;
        return !closed;
      } finally {
        lock.unlock();
      }
    }

    private boolean reserveOrPark(long bytes) {
      lock.lock();
      try {
        if (closed
            || failure != null
            || (reservedBytes > 0 && bytes > limitBytes - reservedBytes)) {
          parked.add(this);
          return false;
        }
        reservedBytes += bytes;
        return true;
      } finally {
        lock.unlock();
      }
    }
  }
}
