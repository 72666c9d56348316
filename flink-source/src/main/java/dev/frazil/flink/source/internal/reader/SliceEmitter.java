package dev.frazil.flink.source.internal.reader;

import org.apache.flink.api.connector.source.SourceOutput;
import org.apache.flink.connector.base.source.reader.RecordEmitter;
import org.apache.flink.metrics.Counter;
import org.apache.flink.table.data.RowData;

/**
 * Emits many rows per call, which spares Flink's checks between records. Checkpoints and
 * cancellation wait for the end of a slice, so slices shrink when the operators behind are slow.
 */
final class SliceEmitter implements RecordEmitter<DecodedRows, RowData, SplitProgress> {
  private static final int MAX_SLICE_ROWS = 512;
  private static final long SLICE_NANOS = 1_000_000;

  private final Counter recordsIn;
  private int sliceRows = 1;
  private long emittedRows;

  SliceEmitter(Counter recordsIn) {
    this.recordsIn = recordsIn;
  }

  @Override
  public void emitRecord(DecodedRows rows, SourceOutput<RowData> output, SplitProgress progress) {
    long start = System.nanoTime();
    int count = rows.emit(sliceRows, output, progress);
    long nanos = System.nanoTime() - start;
    sliceRows =
        (int)
            Math.max(
                1,
                Math.min(
                    Math.min(MAX_SLICE_ROWS, 2L * sliceRows), count * SLICE_NANOS / (nanos + 1)));
    emittedRows += count;
    // Flink has counted the slice as one record.
    recordsIn.inc(count - 1);
  }

  long emittedRows() {
    return emittedRows;
  }
}
