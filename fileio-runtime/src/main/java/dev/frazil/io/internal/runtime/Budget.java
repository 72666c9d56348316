package dev.frazil.io.internal.runtime;

import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A count of bytes against a limit, and against a parent's. It never blocks: its users take what
 * they need to progress even when it doesn't fit, so none ever waits for another.
 */
public final class Budget {
  private final long limit;
  private final @Nullable Budget parent;
  private final AtomicLong used = new AtomicLong();

  public Budget(long limit, @Nullable Budget parent) {
    this.limit = limit;
    this.parent = parent;
  }

  public long limit() {
    return limit;
  }

  public long used() {
    return used.get();
  }

  /** Takes the bytes if they fit here and in the parent. */
  public boolean tryTake(long bytes) {
    if (used.addAndGet(bytes) <= limit && (parent == null || parent.tryTake(bytes))) {
      return true;
    }
    used.addAndGet(-bytes);
    return false;
  }

  public void take(long bytes) {
    used.addAndGet(bytes);
    if (parent != null) {
      parent.take(bytes);
    }
  }

  public void giveBack(long bytes) {
    take(-bytes);
  }
}
