package dev.frazil.flink.source.internal.planner;

import dev.frazil.engine.internal.filter.ScanFilters;
import dev.frazil.flink.internal.tables.OpenTable;
import dev.frazil.flink.source.internal.scan.FileOrder;
import dev.frazil.flink.source.internal.scan.RowChoice;
import dev.frazil.flink.source.internal.scan.ScanSpec;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Consumer;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Scan;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.util.SnapshotUtil;

/** Iceberg's scans of single snapshots, pruned by a source's filter. */
record Scans(OpenTable open, ScanSpec spec) {
  /** Plans all files of the snapshot that the progress is in, or those that it appended. */
  CloseableIterable<FileScanTask> filesAt(Progress progress) {
    long id = progress.snapshotId();
    return progress.phase() == Progress.Phase.IN_TABLE
        ? allFiles(id)
        : plan(
            open.table().newIncrementalAppendScan().fromSnapshotInclusive(id).toSnapshot(id), id);
  }

  CloseableIterable<FileScanTask> allFiles(long snapshotId) {
    return plan(open.table().newScan().useSnapshot(snapshotId), snapshotId);
  }

  /** Hands over each item, and closes their source. */
  static <T> void drain(CloseableIterable<T> items, Consumer<T> consumer) {
    try (items) {
      items.forEach(consumer);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Tells files apart, even one that is in the table twice, and sorts by location. */
  static String identity(FileScanTask task) {
    return task.file().location()
        + '\n'
        + task.file().manifestLocation()
        + '\n'
        + task.file().pos();
  }

  private <S extends Scan<S, FileScanTask, ?>> CloseableIterable<FileScanTask> plan(
      S scan, long snapshotId) {
    Table table = open.table();
    RowChoice rows = spec.rows();
    Expression pruning =
        new ScanFilters(rows.filter(), rows.schema(), rows.caseSensitive())
            .forFiles(table.schema(), SnapshotUtil.schemaFor(table, snapshotId));
    return withStatistics(scan)
        .caseSensitive(rows.caseSensitive())
        .filter(pruning)
        .planWith(open.planningPool())
        .planFiles();
  }

  private <S extends Scan<S, FileScanTask, ?>> S withStatistics(S scan) {
    FileOrder order = spec.planning().fileOrder();
    if (order.watermark() == null) {
      return order.allStatistics() ? scan.includeColumnStats() : scan;
    }
    // The scan looks the column up by its present name.
    String name = open.table().schema().findColumnName(order.watermark().fieldId());
    return name == null || order.allStatistics()
        ? scan.includeColumnStats()
        : scan.includeColumnStats(List.of(name));
  }
}
