package dev.frazil.flink.source.internal.metadata;

import dev.frazil.engine.batch.Batch;
import dev.frazil.flink.internal.rows.BatchRow;
import dev.frazil.flink.internal.tables.OpenTable;
import dev.frazil.flink.internal.types.FlinkTypes;
import java.io.IOException;
import org.apache.flink.api.common.functions.FlatMapFunction;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.util.Collector;
import org.apache.iceberg.BatchScan;
import org.apache.iceberg.PositionDeletesScanTask;
import org.apache.iceberg.ScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.util.ParallelIterable;

/**
 * Emits a whole metadata table in answer to one element. So no checkpoint falls among its rows, and
 * it needs no state: Iceberg's tasks for metadata hold a FileIO with its credentials, and have no
 * stable order.
 */
public final class MetadataReader implements FlatMapFunction<Long, RowData> {
  private static final long serialVersionUID = 1L;
  private static final int BATCHES_AHEAD = 32;

  private final MetadataScan spec;

  private MetadataReader(MetadataScan spec) {
    this.spec = spec;
  }

  /** Adds the read to a job, behind a source of one element. */
  public static DataStream<RowData> behind(DataStream<Long> start, MetadataScan spec) {
    return start
        .flatMap(
            new MetadataReader(spec), InternalTypeInfo.of(FlinkTypes.toFlink(spec.projection())))
        .name("Read " + spec.type() + " of " + spec.table())
        .forceNonParallel();
  }

  @Override
  public void flatMap(Long start, Collector<RowData> output) throws IOException {
    long rowsLeft = spec.limit();
    try (OpenTable open = spec.table().open()) {
      BatchScan scan = spec.on(open);
      try (CloseableIterable<ScanTask> tasks = scan.planFiles();
          CloseableIterable<Batch> batches =
              new ParallelIterable<>(
                  CloseableIterable.transform(tasks, task -> batches(open, scan.schema(), task)),
                  open.planningPool(),
                  BATCHES_AHEAD)) {
        for (Batch batch : batches) {
          BatchRow row = BatchRow.over(batch, batch.columnCount());
          row.refresh();
          for (int index = 0; index < batch.rowCount() && rowsLeft > 0; index++, rowsLeft--) {
            output.collect(row.moveTo(index));
          }
          if (rowsLeft == 0) {
            return;
          }
        }
      }
    }
  }

  private CloseableIterable<Batch> batches(OpenTable open, Schema scanned, ScanTask task) {
    return new StructBatches(
        () ->
            task instanceof PositionDeletesScanTask deletes
                ? new PositionDeleteRows(open.table(), deletes, scanned).open()
                : task.asDataTask().rows(),
        scanned,
        spec.projection());
  }
}
