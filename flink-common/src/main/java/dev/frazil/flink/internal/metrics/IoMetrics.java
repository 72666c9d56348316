package dev.frazil.flink.internal.metrics;

import dev.frazil.io.IoStats;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.MetricGroup;

/** Shows one reader's or writer's use of storage in the metric group {@code frazil.io}. */
public final class IoMetrics {
  private IoMetrics() {}

  public static void register(MetricGroup parent, IoStats stats) {
    MetricGroup group = parent.addGroup("frazil").addGroup("io");
    group.counter("requests", new SuppliedCounter(stats::requests));
    group.counter("bytesRead", new SuppliedCounter(stats::bytesRead));
    group.counter("bytesWritten", new SuppliedCounter(stats::bytesWritten));
    group.counter("retries", new SuppliedCounter(stats::retries));
    group.counter(
        "waitTimeMs", new SuppliedCounter(() -> TimeUnit.NANOSECONDS.toMillis(stats.waitNanos())));
    gauge(group, "requestsInFlight", stats::requestsInFlight);
    gauge(group, "latencyP50Micros", () -> percentile(stats.recentLatenciesMicros(), 50));
    gauge(group, "latencyP99Micros", () -> percentile(stats.recentLatenciesMicros(), 99));
  }

  private static void gauge(MetricGroup group, String name, LongSupplier value) {
    Gauge<Long> gauge = value::getAsLong;
    group.gauge(name, gauge);
  }

  private static long percentile(long[] samples, int percent) {
    long[] sorted = Arrays.stream(samples).sorted().toArray();
    return sorted.length == 0 ? 0 : sorted[sorted.length * percent / 100];
  }
}
