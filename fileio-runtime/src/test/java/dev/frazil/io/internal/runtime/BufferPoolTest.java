package dev.frazil.io.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class BufferPoolTest {
  @Test
  void letsGoOfAnArrayThatNobodyHasAskedFor() {
    AtomicLong now = new AtomicLong();
    BufferPool pool = new BufferPool(1 << 20, now::get);
    byte[] old = pool.take(100_000);
    byte[] recent = pool.take(200_000);
    pool.giveBack(old);
    now.set(TimeUnit.SECONDS.toNanos(50));
    pool.giveBack(recent);

    now.set(TimeUnit.SECONDS.toNanos(70));
    pool.giveBack(pool.take(10));

    assertThat(pool.take(100_000)).isNotSameAs(old);
    assertThat(pool.take(200_000)).isSameAs(recent);
  }
}
