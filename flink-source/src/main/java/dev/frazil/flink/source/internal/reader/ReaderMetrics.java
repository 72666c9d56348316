package dev.frazil.flink.source.internal.reader;

import dev.frazil.flink.internal.metrics.IoMetrics;
import dev.frazil.flink.source.internal.split.ScanSplit;
import dev.frazil.io.IoStats;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.runtime.metrics.groups.AbstractMetricGroup;

/** A reader's metrics. The names in the table's group are those of Iceberg's own connector. */
final class ReaderMetrics {
  private static final int SPLITS_PER_SWEEP = 100;

  private final MetricGroup root;
  private final Counter assignedSplits;
  private final Counter assignedBytes;
  private final Counter finishedSplits;
  private final Counter finishedBytes;
  private final Counter fetchCalls;
  private final Map<String, Counter> filesByEngine = new HashMap<>();

  ReaderMetrics(MetricGroup root, String tableName) {
    MetricGroup group = root.addGroup("IcebergSourceReader").addGroup("table", tableName);
    this.root = root;
    this.assignedSplits = group.counter("assignedSplits");
    this.assignedBytes = group.counter("assignedBytes");
    this.finishedSplits = group.counter("finishedSplits");
    this.finishedBytes = group.counter("finishedBytes");
    this.fetchCalls = group.counter("splitReaderFetchCalls");
  }

  void watch(IoStats stats) {
    IoMetrics.register(root, stats);
  }

  void assigned(ScanSplit split) {
    assignedSplits.inc();
    assignedBytes.inc(split.sizeBytes());
  }

  void finished(ScanSplit split) {
    finishedSplits.inc();
    finishedBytes.inc(split.sizeBytes());
    if (finishedSplits.getCount() % SPLITS_PER_SWEEP == 0) {
      dropSplitGroups();
    }
  }

  /**
   * Flink makes a group for each split and never removes it, which costs a stream a kilobyte or two
   * for every split that it has read. Closing their parent frees them, and Flink then makes a new
   * one. A split that is still being read loses its watermark gauges early.
   */
  private void dropSplitGroups() {
    if (root.addGroup("split") instanceof AbstractMetricGroup<?> splits) {
      splits.close();
    }
  }

  void fetched() {
    fetchCalls.inc();
  }

  void countFiles(Map<String, Long> totals) {
    totals.forEach(
        (engine, total) -> {
          Counter files =
              filesByEngine.computeIfAbsent(
                  engine,
                  name -> root.addGroup("frazil").addGroup("engine", name).counter("files"));
          files.inc(total - files.getCount());
        });
  }
}
