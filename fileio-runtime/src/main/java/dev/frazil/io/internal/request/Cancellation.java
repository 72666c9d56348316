package dev.frazil.io.internal.request;

import java.io.InterruptedIOException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * Tells a request to stop at its next step. Threads are not interrupted for this, since that breaks
 * channels and connections that storage clients share.
 */
public final class Cancellation {
  private final CountDownLatch cancelled = new CountDownLatch(1);

  public void cancel() {
    cancelled.countDown();
  }

  public boolean isCancelled() {
    return cancelled.getCount() == 0;
  }

  public void check() throws InterruptedIOException {
    if (isCancelled()) {
      throw new InterruptedIOException("The request was cancelled.");
    }
  }

  /** Pauses, and returns false if a cancellation or an interrupt cut the pause short. */
  boolean pause(long nanos) {
    try {
      return !cancelled.await(nanos, TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }
}
