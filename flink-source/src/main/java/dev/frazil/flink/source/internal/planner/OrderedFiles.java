package dev.frazil.flink.source.internal.planner;

import dev.frazil.flink.internal.options.ReadOptions;
import dev.frazil.flink.source.internal.scan.FileOrder;
import dev.frazil.flink.source.internal.scan.WatermarkColumn;
import dev.frazil.flink.source.internal.split.ScanSplit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeSet;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.jspecify.annotations.Nullable;

/**
 * The files of one snapshot in a user's order, each in splits of its own. Every page reads all
 * manifests again and keeps the first files after the last page, so memory stays bounded.
 */
final class OrderedFiles implements SnapshotPages {
  static final int FILES_PER_PAGE = 10_000;

  private final Scans scans;
  private final Progress start;
  private final @Nullable WatermarkColumn watermark;
  private final Comparator<FileScanTask> order;
  private @Nullable FileScanTask last;
  private boolean hasMore;

  OrderedFiles(Scans scans, Progress start) {
    FileOrder wanted = scans.spec().planning().fileOrder();
    WatermarkColumn column = wanted.watermark();
    Comparator<DataFile> files =
        column == null
            ? Objects.requireNonNull(wanted.comparator())
            : Comparator.comparingLong(file -> earliestMillis(column, file));
    this.scans = scans;
    this.start = start;
    this.watermark = column;
    this.order = Comparator.comparing(FileScanTask::file, files).thenComparing(Scans::identity);
    if (start.lastFile() != null) {
      Scans.drain(
          scans.filesAt(start),
          task -> last = Scans.identity(task).equals(start.lastFile()) ? task : last);
    }
    if (!start.nextPositions().isEmpty() || (start.lastFile() != null && last == null)) {
      throw HistoryException.plannedOtherwise(scans.spec(), start);
    }
  }

  @Override
  public List<ScanSplit> next(SplitPacker packer) {
    TreeSet<FileScanTask> page = new TreeSet<>(order);
    hasMore = false;
    Scans.drain(scans.filesAt(start), task -> offer(task, page));
    List<ScanSplit> splits = new ArrayList<>();
    for (FileScanTask task : page) {
      for (ScanSplit split : packer.sharedBy(page.size()).pack(List.of(task))) {
        splits.add(
            watermark == null ? split : split.startingAt(earliestMillis(watermark, task.file())));
      }
      last = task;
    }
    return splits;
  }

  private void offer(FileScanTask task, NavigableSet<FileScanTask> page) {
    if (last == null || order.compare(task, last) > 0) {
      page.add(task);
      if (page.size() > FILES_PER_PAGE) {
        page.pollLast();
        hasMore = true;
      }
    }
  }

  private long earliestMillis(WatermarkColumn column, DataFile file) {
    Long millis = column.earliestMillis(file);
    if (millis == null) {
      throw new HistoryException(
          ("Cannot take watermarks from column %s of table %s: data file %s has no lower bound for it."
                  + " Have the table keep its statistics (write.metadata.metrics.column.%s = full) and rewrite the file, or remove %s.")
              .formatted(
                  column.name(),
                  scans.spec().table(),
                  file.location(),
                  column.name(),
                  ReadOptions.WATERMARK_COLUMN.key()));
    }
    return millis;
  }

  @Override
  public boolean hasMore() {
    return hasMore;
  }

  @Override
  public Progress position() {
    return start.afterFile(last == null ? null : Scans.identity(last));
  }
}
