package dev.frazil.flink.source.internal.lookup;

import dev.frazil.engine.batch.Batch;
import dev.frazil.engine.internal.filter.ScanFilters;
import dev.frazil.engine.internal.scan.ScanRequest;
import dev.frazil.engine.internal.scan.TableScanner;
import dev.frazil.flink.internal.rows.BatchRow;
import dev.frazil.flink.internal.tables.OpenTable;
import dev.frazil.flink.source.internal.scan.RowChoice;
import dev.frazil.io.IoScope;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.flink.table.data.RowData;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.util.SnapshotUtil;

/** Plans and reads a lookup's table, on the caller's thread. */
record TableRows(LookupSpec spec, OpenTable open) {
  private static final int BATCH_ROWS = 1024;
  private static final int TASKS_AHEAD = 64;

  /** Takes output rows, each valid during the call. */
  interface Visitor {
    /** Returns whether to go on. The task is given by its place among those that are read. */
    boolean visit(int task, RowData row) throws IOException;
  }

  /** Returns the files that may hold rows which also match a filter, with the key's bounds. */
  CloseableIterable<FileScanTask> plan(long snapshotId, Expression more, boolean withBounds) {
    Schema schema = SnapshotUtil.schemaFor(open.table(), snapshotId);
    TableScan scan =
        open.table()
            .newScan()
            .useSnapshot(snapshotId)
            .filter(pruning(snapshotId, Expressions.and(spec.rows().filter(), more)))
            .planWith(open.planningPool());
    List<String> keys =
        spec.keys().stream()
            .map(LookupSpec.KeyColumn::fieldId)
            .filter(Objects::nonNull)
            .map(schema::findColumnName)
            .filter(Objects::nonNull)
            .toList();
    return (withBounds && !keys.isEmpty() ? scan.includeColumnStats(keys) : scan).planFiles();
  }

  /** Returns a snapshot's files, or nothing if there are more than a cache may keep track of. */
  Optional<List<FileScanTask>> planAll(long snapshotId, boolean withBounds) throws IOException {
    List<FileScanTask> tasks = new ArrayList<>();
    try (CloseableIterable<FileScanTask> planned =
        plan(snapshotId, Expressions.alwaysTrue(), withBounds)) {
      for (FileScanTask task : planned) {
        if (tasks.size() == spec.cache().maxFiles()) {
          return Optional.empty();
        }
        tasks.add(task);
      }
    }
    return Optional.of(tasks);
  }

  /** Returns what of a filter can be held against the metadata of a snapshot's files. */
  Expression pruning(long snapshotId, Expression filter) {
    return new ScanFilters(filter, spec.rows().schema(), true)
        .forFiles(open.table().schema(), SnapshotUtil.schemaFor(open.table(), snapshotId));
  }

  /** Visits the live rows that also match a filter, and returns false if the visitor stopped. */
  boolean read(Iterable<FileScanTask> files, Expression more, Visitor visitor) throws IOException {
    Iterator<FileScanTask> tasks = files.iterator();
    if (!tasks.hasNext()) {
      return true;
    }
    try (IoScope scope = IoScope.open(open.table().io());
        TableScanner scanner = TableScanner.open(request(more), scope)) {
      Batch batch = scanner.newBatch();
      BatchRow row = BatchRow.over(batch, batch.columnCount());
      for (int task = 0; tasks.hasNext() || scanner.queuedTasks() > 0; task++) {
        while (tasks.hasNext() && scanner.queuedTasks() < TASKS_AHEAD) {
          scanner.add(tasks.next(), 0);
        }
        while (scanner.next(batch)) {
          row.refresh();
          for (int i = 0; i < batch.selectedCount(); i++) {
            if (!visitor.visit(task, output(row.moveTo(batch.selection()[i])))) {
              return false;
            }
          }
        }
      }
    }
    return true;
  }

  private ScanRequest request(Expression more) {
    RowChoice rows = spec.rows();
    String mapping = rows.nameMappingJson();
    return new ScanRequest(
        open.table(),
        rows.schema(),
        rows.projection(),
        Expressions.and(rows.filter(), more),
        true,
        mapping == null ? null : NameMappingParser.fromJson(mapping),
        spec.engine(),
        BATCH_ROWS);
  }

  private RowData output(RowData row) throws IOException {
    try {
      return spec.toOutput().map(row);
    } catch (Exception e) {
      throw new IOException(e.getMessage(), e);
    }
  }
}
