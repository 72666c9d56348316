package dev.frazil.io.internal.runtime;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/** Reuses large arrays, which are costly for the garbage collector. Thread-safe. */
public final class BufferPool {
  private static final int SMALLEST_POOLED = 64 << 10;
  private static final int LARGEST_POOLED = 64 << 20;
  private static final long KEPT_NANOS = TimeUnit.MINUTES.toNanos(1);

  private record Idle(byte[] array, long since) {}

  private final Deque<Idle> newestFirst = new ArrayDeque<>();
  private final LongSupplier nanoClock;
  private long capacity;
  private long pooled;

  BufferPool(long capacity, LongSupplier nanoClock) {
    this.nanoClock = nanoClock;
    this.capacity = capacity;
  }

  /** Returns an array of at least this length, with any content. */
  public byte[] take(int length) {
    if (length < SMALLEST_POOLED || length > LARGEST_POOLED) {
      return new byte[length];
    }
    synchronized (this) {
      for (Iterator<Idle> arrays = newestFirst.iterator(); arrays.hasNext(); ) {
        byte[] array = arrays.next().array();
        if (array.length >= length && array.length <= length + length / 2) {
          arrays.remove();
          pooled -= array.length;
          return array;
        }
      }
    }
    // Rounded up, so that the array fits the next request of about this size.
    int step = Integer.highestOneBit(length) / 8;
    return new byte[(length + step - 1) / step * step];
  }

  public synchronized void giveBack(byte[] array) {
    if (array.length >= SMALLEST_POOLED && array.length <= LARGEST_POOLED) {
      newestFirst.addFirst(new Idle(array, nanoClock.getAsLong()));
      pooled += array.length;
    }
    trim();
  }

  synchronized void close() {
    capacity = 0;
    trim();
  }

  /**
   * A table's files change in size as it is compacted, so old sizes may never be asked for again.
   */
  private void trim() {
    while (pooled > capacity
        || (pooled > 0 && nanoClock.getAsLong() - newestFirst.getLast().since() > KEPT_NANOS)) {
      pooled -= newestFirst.removeLast().array().length;
    }
  }
}
