package dev.frazil.flink.sink.testing;

import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.flink.api.common.JobID;
import org.apache.flink.metrics.Metric;
import org.apache.flink.metrics.MetricConfig;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.reporter.MetricReporter;
import org.apache.flink.metrics.reporter.MetricReporterFactory;

/** Keeps the metrics of the jobs that a test watches. */
public final class RecordedMetrics implements MetricReporterFactory, MetricReporter {
  private static final Queue<Map.Entry<String, Metric>> METRICS = new ConcurrentLinkedQueue<>();
  private static volatile String watchedJob = "";

  public static void watch(JobID job) {
    METRICS.clear();
    watchedJob = job.toHexString();
  }

  /** Returns the metrics, one for each subtask, whose full name ends with the suffix. */
  public static <T extends Metric> List<T> find(String suffix, Class<T> type) {
    return METRICS.stream()
        .filter(entry -> entry.getKey().endsWith(suffix))
        .map(entry -> type.cast(entry.getValue()))
        .toList();
  }

  @Override
  public MetricReporter createMetricReporter(Properties properties) {
    return this;
  }

  @Override
  public void notifyOfAddedMetric(Metric metric, String name, MetricGroup group) {
    if (watchedJob.equals(group.getAllVariables().get("<job_id>"))) {
      METRICS.add(Map.entry(group.getMetricIdentifier(name), metric));
    }
  }

  @Override
  public void notifyOfRemovedMetric(Metric metric, String name, MetricGroup group) {}

  @Override
  public void open(MetricConfig config) {}

  @Override
  public void close() {}
}
