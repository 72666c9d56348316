package dev.frazil.flink.sink.internal.commit;

import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.MetricGroup;
import org.apache.iceberg.DataFile;

/** The committer's metrics, under the names that existing dashboards use. */
public final class CommitterMetrics {
  private final Counter files;
  private final Counter records;
  private final Counter bytes;
  private final AtomicLong durationMillis = new AtomicLong();
  private final AtomicLong lastCommitNanos = new AtomicLong(System.nanoTime());

  CommitterMetrics(MetricGroup parent, String table) {
    MetricGroup group = group(parent, table);
    files = group.counter("committedDataFilesCount");
    records = group.counter("committedDataFilesRecordCount");
    bytes = group.counter("committedDataFilesByteCount");
    // Appends and overwrites add no delete files, so these stay at zero.
    group.counter("committedDeleteFilesCount");
    group.counter("committedDeleteFilesRecordCount");
    group.counter("committedDeleteFilesByteCount");
    group.gauge("lastCommitDurationMs", (Gauge<Long>) durationMillis::get);
    group.gauge(
        "elapsedSecondsSinceLastSuccessfulCommit",
        (Gauge<Long>)
            () -> TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - lastCommitNanos.get()));
  }

  public static MetricGroup group(MetricGroup parent, String table) {
    return parent.addGroup("IcebergFilesCommitter").addGroup("table", table);
  }

  void committed(List<DataFile> dataFiles, long durationNanos) {
    for (DataFile file : dataFiles) {
      files.inc();
      records.inc(file.recordCount());
      bytes.inc(file.fileSizeInBytes());
    }
    durationMillis.set(TimeUnit.NANOSECONDS.toMillis(durationNanos));
    lastCommitNanos.set(System.nanoTime());
  }
}
