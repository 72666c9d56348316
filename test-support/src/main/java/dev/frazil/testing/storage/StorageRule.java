package dev.frazil.testing.storage;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Picks calls to storage and does something to them before they take effect. Narrow it with {@link
 * #after} and {@link #times}, then start it with one of the actions.
 */
public final class StorageRule {
  /** Runs on the caller's thread. What it throws is the call's failure. */
  public interface Action {
    void run(StorageCall call) throws IOException, InterruptedException;
  }

  private final Predicate<StorageCall> matches;
  private final AtomicLong matched = new AtomicLong();
  private final AtomicLong hits = new AtomicLong();
  private volatile long spared;
  private volatile long limit = Long.MAX_VALUE;
  private volatile @Nullable Action action;

  StorageRule(Predicate<StorageCall> matches) {
    this.matches = matches;
  }

  /** Spares the first calls that match. */
  public StorageRule after(long calls) {
    spared = calls;
    return this;
  }

  /** Acts on no more than this many calls. */
  public StorageRule times(long calls) {
    limit = calls;
    return this;
  }

  /** Fails the calls with an IOException, unchecked where Iceberg's interface declares none. */
  public StorageRule fail() {
    return run(
        call -> {
          throw new IOException("Injected failure of " + call.operation());
        });
  }

  public StorageRule delay(Duration delay) {
    return run(call -> Thread.sleep(delay.toMillis()));
  }

  public StorageRule holdUntil(CountDownLatch release) {
    return run(call -> release.await());
  }

  public StorageRule run(Action action) {
    this.action = action;
    return this;
  }

  public void cancel() {
    action = null;
  }

  /** Returns how many calls the rule has acted on. */
  public long hits() {
    return hits.get();
  }

  void apply(StorageCall call) throws IOException {
    Action current = action;
    if (current == null || !matches.test(call)) {
      return;
    }
    long index = matched.getAndIncrement() - spared;
    if (index < 0 || index >= limit) {
      return;
    }
    hits.incrementAndGet();
    try {
      current.run(call);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted in " + call);
    }
  }
}
