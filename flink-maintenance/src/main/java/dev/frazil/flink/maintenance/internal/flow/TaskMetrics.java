package dev.frazil.flink.maintenance.internal.flow;

import dev.frazil.flink.maintenance.internal.plan.Report;
import dev.frazil.flink.maintenance.internal.plan.Report.Count;
import dev.frazil.flink.maintenance.internal.plan.Task;
import java.util.EnumMap;
import java.util.Map;
import java.util.Set;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.MetricGroup;

/** One task's metrics, under the names that Iceberg's own connector uses. */
final class TaskMetrics {
  private static final Set<Count> OF_CLEANUPS = Set.of(Count.DELETED, Count.NOT_DELETED);

  private final Counter succeeded;
  private final Counter failed;
  private final Counter errors;
  private final Map<Count, Counter> counters = new EnumMap<>(Count.class);
  private volatile long lastRunMillis;

  TaskMetrics(MetricGroup group, Task task) {
    this.succeeded = group.counter("succeededTasks");
    this.failed = group.counter("failedTasks");
    this.errors = group.counter("error");
    group.<Long, Gauge<Long>>gauge("lastRunDurationMs", () -> lastRunMillis);
    for (Count count : Count.values()) {
      if (OF_CLEANUPS.contains(count) == !task.rewrites()) {
        counters.put(count, group.counter(count.metric()));
      }
    }
  }

  void record(Report report, long millis) {
    counters.forEach((count, counter) -> counter.inc(report.counts().getOrDefault(count, 0L)));
    errors.inc(report.failures().size());
    lastRunMillis = millis;
    (report.failures().isEmpty() ? succeeded : failed).inc();
  }
}
