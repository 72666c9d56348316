package dev.frazil.flink.source.internal.planner;

import dev.frazil.engine.internal.filter.ScanFilters;
import dev.frazil.flink.internal.tables.OpenTable;
import dev.frazil.flink.source.internal.scan.RowChoice;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Scan;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.util.SnapshotUtil;

/**
 * The files of one snapshot, handed out a page at a time. Manifests are read side by side, but each
 * in order, so a position in each says exactly what has been handed out.
 */
final class SnapshotFiles implements Closeable {
  private final CloseableIterable<FileScanTask> plan;
  private final Iterator<FileScanTask> tasks;
  private final Map<String, Long> nextPositions;

  /** Plans the snapshot that the progress is in, and skips what it has already covered. */
  SnapshotFiles(OpenTable open, RowChoice rows, Progress progress) {
    Table table = open.table();
    long id = progress.snapshotId();
    Scan<?, FileScanTask, ?> scan =
        progress.phase() == Progress.Phase.IN_TABLE
            ? refine(table.newScan().useSnapshot(id), open, rows, id)
            : refine(
                table.newIncrementalAppendScan().fromSnapshotInclusive(id).toSnapshot(id),
                open,
                rows,
                id);
    this.plan = scan.planFiles();
    this.tasks = plan.iterator();
    this.nextPositions = new HashMap<>(progress.nextPositions());
  }

  private static <S extends Scan<S, FileScanTask, ?>> S refine(
      S scan, OpenTable open, RowChoice rows, long snapshotId) {
    Expression pruning =
        new ScanFilters(rows.filter(), rows.schema(), rows.caseSensitive())
            .forFiles(open.table().schema(), SnapshotUtil.schemaFor(open.table(), snapshotId));
    return scan.caseSensitive(rows.caseSensitive()).filter(pruning).planWith(open.planningPool());
  }

  /**
   * Returns up to this many more tasks. Tasks that a REST catalog has planned have no position to
   * resume from, so they all come in one page.
   */
  List<FileScanTask> next(int files) {
    List<FileScanTask> page = new ArrayList<>();
    int taken = 0;
    while (taken < files && tasks.hasNext()) {
      FileScanTask task = tasks.next();
      String manifest = task.file().manifestLocation();
      Long position = task.file().pos();
      if (manifest == null || position == null) {
        page.add(task);
      } else if (position >= nextPositions.getOrDefault(manifest, 0L)) {
        page.add(task);
        nextPositions.put(manifest, position + 1);
        taken++;
      }
    }
    return page;
  }

  boolean hasMore() {
    return tasks.hasNext();
  }

  Map<String, Long> nextPositions() {
    return nextPositions;
  }

  @Override
  public void close() throws IOException {
    plan.close();
  }
}
