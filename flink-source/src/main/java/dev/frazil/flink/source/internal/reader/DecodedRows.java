package dev.frazil.flink.source.internal.reader;

import dev.frazil.engine.batch.Batch;
import dev.frazil.flink.internal.rows.BatchRow;
import dev.frazil.flink.internal.rows.BinaryRows;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.flink.api.connector.source.SourceOutput;
import org.apache.flink.connector.base.source.reader.RecordsWithSplitIds;
import org.apache.flink.table.data.RowData;
import org.jspecify.annotations.Nullable;

/**
 * A batch on its way from the fetcher thread to the task thread, and back for reuse. It offers
 * itself to Flink as the next record until all its rows are out, a slice each time.
 */
final class DecodedRows implements RecordsWithSplitIds<DecodedRows> {
  private final Batch batch;
  private final BatchRow row;
  private final @Nullable BinaryRows binary;
  private final Consumer<DecodedRows> pool;
  private @Nullable String splitId;
  private int taskIndex;
  private int emitted;

  DecodedRows(Batch batch, int columnCount, boolean binaryRows, Consumer<DecodedRows> pool) {
    this.batch = batch;
    this.row = BatchRow.over(batch, columnCount);
    this.binary = binaryRows ? new BinaryRows(batch, columnCount) : null;
    this.pool = pool;
  }

  Batch batch() {
    return batch;
  }

  /** Declares the batch filled, with rows of one task of a split. */
  DecodedRows from(String split, int task) {
    splitId = split;
    taskIndex = task;
    emitted = 0;
    row.refresh();
    if (binary != null) {
      binary.refresh();
    }
    return this;
  }

  /** Emits up to this many rows, at least one, and returns how many. */
  int emit(int maxRows, SourceOutput<RowData> output, SplitProgress progress) {
    int[] selection = batch.selection();
    int start = emitted;
    int end = Math.min(batch.selectedCount(), start + maxRows);
    for (int i = start; i < end; i++) {
      output.collect(binary == null ? row.moveTo(selection[i]) : binary.selected(i));
    }
    emitted = end;
    progress.emitted(taskIndex, batch.position(selection[end - 1]));
    return end - start;
  }

  @Override
  public @Nullable String nextSplit() {
    String next = splitId;
    splitId = null;
    return next;
  }

  @Override
  public @Nullable DecodedRows nextRecordFromSplit() {
    return emitted < batch.selectedCount() ? this : null;
  }

  @Override
  public Set<String> finishedSplits() {
    return Set.of();
  }

  @Override
  public void recycle() {
    pool.accept(this);
  }
}
