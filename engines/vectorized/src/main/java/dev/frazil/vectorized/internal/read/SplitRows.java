package dev.frazil.vectorized.internal.read;

import dev.frazil.engine.batch.Batch;
import dev.frazil.vectorized.internal.read.column.Column;
import dev.frazil.vectorized.internal.read.file.Spans;
import dev.frazil.vectorized.internal.read.page.PageReader;
import dev.frazil.vectorized.internal.read.page.Workspace;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Walks the planned rows of a split, a batch of consecutive rows at a time. */
final class SplitRows implements AutoCloseable {
  /** What a batch aims to hold at most. One row is read whatever its size. */
  private static final long BATCH_BYTES = 4 << 20;

  private final Iterator<RowGroupPlan> plans;
  private final List<Column> columns;
  private final DecodeOrder order;
  private final Workspace workspace;
  private final List<PageReader> openChunks = new ArrayList<>();
  private @Nullable RowGroupPlan plan;
  private int maxRows;
  private int span;
  private long row;

  SplitRows(
      List<RowGroupPlan> plans, List<Column> columns, DecodeOrder order, Workspace workspace) {
    this.plans = plans.iterator();
    this.columns = columns;
    this.order = order;
    this.workspace = workspace;
  }

  boolean next(Batch batch) {
    if (plan == null || span == plan.rows().size()) {
      close();
      if (!plans.hasNext()) {
        return false;
      }
      plan = plans.next();
      start(plan);
    }
    Spans wanted = plan.rows();
    row = Math.max(row, wanted.start(span));
    int rows = (int) Math.min(Math.min(batch.capacity(), maxRows), wanted.end(span) - row);
    for (Column column : columns) {
      rows = column.prepare(row, rows, BATCH_BYTES);
    }
    batch.setRowCount(rows);
    batch.setFirstPosition(plan.group().firstPosition() + row);
    order.decode(batch, row);
    row += rows;
    if (row == wanted.end(span)) {
      span++;
    }
    return true;
  }

  private void start(RowGroupPlan next) {
    for (ChunkPlan chunk : next.chunks()) {
      PageReader pages = chunk.open(workspace);
      openChunks.add(pages);
      chunk.leaf().start(pages, next.group().rowCount());
    }
    maxRows = next.rowsIn(BATCH_BYTES);
    span = 0;
    row = 0;
  }

  @Override
  public void close() {
    openChunks.forEach(PageReader::close);
    openChunks.clear();
  }
}
