package dev.frazil.flink.sink.internal.write;

import dev.frazil.flink.internal.metrics.IoMetrics;
import dev.frazil.io.IoStats;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.Histogram;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.groups.SinkWriterMetricGroup;
import org.apache.flink.runtime.metrics.DescriptiveStatisticsHistogram;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.jspecify.annotations.Nullable;

/** A writer's metrics: Flink's standard ones, and those that existing dashboards use. */
public final class WriterMetrics {
  private static final int HISTOGRAM_WINDOW = 1024;

  private final SinkWriterMetricGroup parent;
  private final Counter flushedFiles;
  private final Histogram fileSizes;
  private final Counter flushedDeleteFiles;
  private final Counter referencedFiles;
  private final Histogram deleteFileSizes;
  private final AtomicLong indexKeys = new AtomicLong();
  private final AtomicLong indexBytes = new AtomicLong();
  private final AtomicLong flushMillis = new AtomicLong();
  private final Map<String, Counter> filesByEngine = new HashMap<>();
  private Map<String, Long> countedByEngine = Map.of();
  private @Nullable SuccessiveIoStats io;

  WriterMetrics(SinkWriterMetricGroup parent, String table) {
    this.parent = parent;
    MetricGroup group = parent.addGroup("IcebergStreamWriter").addGroup("table", table);
    flushedFiles = group.counter("flushedDataFiles");
    fileSizes =
        group.histogram(
            "dataFilesSizeHistogram", new DescriptiveStatisticsHistogram(HISTOGRAM_WINDOW));
    group.gauge("lastFlushDurationMs", (Gauge<Long>) flushMillis::get);
    flushedDeleteFiles = group.counter("flushedDeleteFiles");
    referencedFiles = group.counter("flushedReferencedDataFiles");
    deleteFileSizes =
        group.histogram(
            "deleteFilesSizeHistogram", new DescriptiveStatisticsHistogram(HISTOGRAM_WINDOW));
  }

  /** Adds the metrics of a key index, which was built in so much time. */
  public void builtIndex(long millis) {
    MetricGroup group = parent.addGroup("frazil").addGroup("upsert");
    group.gauge("indexBuildMs", (Gauge<Long>) () -> millis);
    group.gauge("indexKeys", (Gauge<Long>) indexKeys::get);
    group.gauge("indexBytes", (Gauge<Long>) indexBytes::get);
  }

  public void indexIs(long keys, long bytes) {
    indexKeys.set(keys);
    indexBytes.set(bytes);
  }

  /** Counts data files in which a flush has replaced rows. */
  public void referenced(int dataFiles) {
    referencedFiles.inc(dataFiles);
  }

  /** Goes on counting with a newly opened table. */
  void watch(IoStats stats) {
    countedByEngine = Map.of();
    if (io == null) {
      io = new SuccessiveIoStats(stats);
      IoMetrics.register(parent, io);
    } else {
      io.continueWith(stats);
    }
  }

  public void wrote(int rows) {
    parent.getNumRecordsSendCounter().inc(rows);
  }

  void refusedRow() {
    parent.getNumRecordsSendErrorsCounter().inc();
  }

  void flushed(WrittenFiles files, Map<String, Long> totalByEngine, long durationNanos) {
    for (DeleteFile file : files.deleteFiles()) {
      flushedDeleteFiles.inc();
      deleteFileSizes.update(file.fileSizeInBytes());
      parent.getNumBytesSendCounter().inc(file.fileSizeInBytes());
    }
    for (DataFile file : files.dataFiles()) {
      flushedFiles.inc();
      fileSizes.update(file.fileSizeInBytes());
      parent.getNumBytesSendCounter().inc(file.fileSizeInBytes());
    }
    totalByEngine.forEach(
        (engine, total) ->
            filesByEngine
                .computeIfAbsent(engine, this::engineCounter)
                .inc(total - countedByEngine.getOrDefault(engine, 0L)));
    countedByEngine = totalByEngine;
    flushMillis.set(TimeUnit.NANOSECONDS.toMillis(durationNanos));
  }

  private Counter engineCounter(String engine) {
    return parent.addGroup("frazil").addGroup("engine", engine).counter("files");
  }
}
