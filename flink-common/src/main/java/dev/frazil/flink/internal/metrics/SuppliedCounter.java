package dev.frazil.flink.internal.metrics;

import java.util.function.LongSupplier;
import org.apache.flink.metrics.Counter;

/** Shows Flink a count that is kept elsewhere. */
record SuppliedCounter(LongSupplier count) implements Counter {
  @Override
  public long getCount() {
    return count.getAsLong();
  }

  @Override
  public void inc() {
    inc(1);
  }

  @Override
  public void inc(long n) {
    throw new UnsupportedOperationException("This counter is read-only");
  }

  @Override
  public void dec() {
    inc(-1);
  }

  @Override
  public void dec(long n) {
    inc(-n);
  }
}
