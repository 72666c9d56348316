package dev.frazil.engine.internal.scan;

import dev.frazil.engine.BatchReader;
import dev.frazil.engine.batch.Batch;
import dev.frazil.engine.internal.deletes.DeleteCache;
import dev.frazil.engine.internal.filter.BatchFilter;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.expressions.Expression;
import org.jspecify.annotations.Nullable;

/** One opened task: an engine's batches, with the filter, the deletes and the metadata applied. */
final class TaskReader implements Closeable {
  private final FileScanTask task;
  private final TaskPlanner.Plan plan;
  private final BatchReader rows;
  private final DeleteCache deletes;
  private final BatchFilter filter;
  private final MetadataValues metadata;
  private @Nullable List<Consumer<Batch>> deleteFilters;

  TaskReader(
      FileScanTask task,
      TaskPlanner.Plan plan,
      BatchFilter filter,
      BatchReader rows,
      DeleteCache deletes) {
    this.task = task;
    this.plan = plan;
    this.rows = rows;
    this.deletes = deletes;
    this.filter = filter;
    this.metadata = new MetadataValues(task.file(), task.spec());
  }

  /** Returns about how many rows will come, or 0 if a filter or deletes may take them all. */
  long expectedRows() {
    boolean allRowsCount =
        plan.scan().filter().op() == Expression.Operation.TRUE && task.deletes().isEmpty();
    return allRowsCount ? Math.max(0, task.estimatedRowsCount() - plan.scan().startPosition()) : 0;
  }

  void prefetch() {
    rows.prefetch();
  }

  /** Fills the batch so that it has a selected row, or returns false at the end. */
  boolean next(Batch output) throws IOException {
    ReadLayout layout = plan.layout();
    if (deleteFilters == null) {
      deleteFilters = deletes.filtersFor(task, layout.schema());
    }
    Batch read = layout.borrow(output);
    while (rows.next(read)) {
      if (!rows.filteredExactly()) {
        filter.apply(read);
      }
      for (Consumer<Batch> deleteFilter : deleteFilters) {
        if (read.selectedCount() > 0) {
          deleteFilter.accept(read);
        }
      }
      if (read.selectedCount() > 0) {
        layout.giveBack(read, output);
        metadata.fill(output);
        return true;
      }
    }
    return false;
  }

  @Override
  public void close() throws IOException {
    rows.close();
  }
}
