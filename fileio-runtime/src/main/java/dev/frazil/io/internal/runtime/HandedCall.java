package dev.frazil.io.internal.runtime;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Objects;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * A call that another thread makes as if the caller did. An interrupt is passed on to it, and the
 * caller never returns while it runs, so it can't touch the caller's buffers later.
 */
final class HandedCall<T> {
  private final IoCall<T> call;
  private @Nullable Thread worker;
  private boolean withdrawn;
  private boolean interruptPassedOn;
  private boolean done;
  private @Nullable T result;
  private @Nullable Throwable failure;

  HandedCall(IoCall<T> call) {
    this.call = call;
  }

  T runOn(Executor executor) throws IOException {
    // A cancelled task still has to close streams and delete files, so an old interrupt is kept.
    boolean interrupted = Thread.interrupted();
    try {
      executor.execute(this::work);
      synchronized (this) {
        while (!done) {
          try {
            wait();
          } catch (InterruptedException e) {
            interrupted = true;
            passOnInterrupt();
          }
        }
        return outcome();
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private void passOnInterrupt() throws InterruptedIOException {
    if (done) {
      return;
    }
    if (worker == null) {
      withdrawn = true;
      throw new InterruptedIOException("Interrupted while waiting for an io thread.");
    }
    interruptPassedOn = true;
    worker.interrupt();
  }

  private T outcome() throws IOException {
    if (failure instanceof IOException e) {
      throw e;
    } else if (failure instanceof RuntimeException e) {
      throw e;
    } else if (failure instanceof Error e) {
      throw e;
    } else if (failure != null) {
      throw new IOException(failure);
    }
    return Objects.requireNonNull(result);
  }

  private void work() {
    synchronized (this) {
      if (withdrawn) {
        return;
      }
      worker = Thread.currentThread();
    }
    try {
      result = call.call();
    } catch (Throwable e) {
      failure = e;
    }
    synchronized (this) {
      if (interruptPassedOn) {
        // The interrupt was the caller's, and must not hit the thread's next task.
        Thread.interrupted();
      }
      done = true;
      notifyAll();
    }
  }
}
