package dev.frazil.flink.sink.internal.commit;

import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.MetricGroup;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.util.PropertyUtil;
import org.jspecify.annotations.Nullable;

/** The committer's metrics, under the names that existing dashboards use. */
public final class CommitterMetrics {
  private final Counter files;
  private final Counter records;
  private final Counter bytes;
  private final Counter deleteFiles;
  private final Counter deleteRecords;
  private final Counter deleteBytes;
  private final AtomicLong durationMillis = new AtomicLong();
  private final AtomicLong lastCommitNanos = new AtomicLong(System.nanoTime());
  private Map<String, String> attempted = Map.of();
  private long attemptedDataBytes;

  CommitterMetrics(MetricGroup parent, String table) {
    MetricGroup group = group(parent, table);
    files = group.counter("committedDataFilesCount");
    records = group.counter("committedDataFilesRecordCount");
    bytes = group.counter("committedDataFilesByteCount");
    deleteFiles = group.counter("committedDeleteFilesCount");
    deleteRecords = group.counter("committedDeleteFilesRecordCount");
    deleteBytes = group.counter("committedDeleteFilesByteCount");
    group.gauge("lastCommitDurationMs", (Gauge<Long>) durationMillis::get);
    group.gauge(
        "elapsedSecondsSinceLastSuccessfulCommit",
        (Gauge<Long>)
            () -> TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - lastCommitNanos.get()));
  }

  public static MetricGroup group(MetricGroup parent, String table) {
    return parent.addGroup("IcebergFilesCommitter").addGroup("table", table);
  }

  /** Notes the snapshot that is about to be swapped in. The last one noted is the one counted. */
  void attempting(List<DataFile> dataFiles, @Nullable Snapshot snapshot) {
    attempted = snapshot == null ? Map.of() : snapshot.summary();
    attemptedDataBytes = dataFiles.stream().mapToLong(DataFile::fileSizeInBytes).sum();
  }

  private long added(String key) {
    return PropertyUtil.propertyAsLong(attempted, key, 0);
  }

  void committed(long durationNanos) {
    long dataBytes = added(SnapshotSummary.ADDED_FILES_PROP) == 0 ? 0 : attemptedDataBytes;
    files.inc(added(SnapshotSummary.ADDED_FILES_PROP));
    records.inc(added(SnapshotSummary.ADDED_RECORDS_PROP));
    bytes.inc(dataBytes);
    deleteFiles.inc(added(SnapshotSummary.ADDED_DELETE_FILES_PROP));
    deleteRecords.inc(
        added(SnapshotSummary.ADDED_POS_DELETES_PROP)
            + added(SnapshotSummary.ADDED_EQ_DELETES_PROP));
    deleteBytes.inc(added(SnapshotSummary.ADDED_FILE_SIZE_PROP) - dataBytes);
    attempted = Map.of();
    durationMillis.set(TimeUnit.NANOSECONDS.toMillis(durationNanos));
    lastCommitNanos.set(System.nanoTime());
  }
}
