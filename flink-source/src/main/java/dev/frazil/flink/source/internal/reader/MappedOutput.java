package dev.frazil.flink.source.internal.reader;

import dev.frazil.flink.source.internal.split.Change;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.connector.source.SourceOutput;
import org.apache.flink.table.data.RowData;

/** Maps the rows of one split on their way to Flink. */
record MappedOutput<T>(SourceOutput<T> output, RowMapping.Mapper<T> mapper, Change change)
    implements SourceOutput<RowData> {
  @Override
  public void collect(RowData row) {
    output.collect(mapper.map(row, change));
  }

  @Override
  public void collect(RowData row, long timestamp) {
    output.collect(mapper.map(row, change), timestamp);
  }

  @Override
  public void emitWatermark(Watermark watermark) {
    output.emitWatermark(watermark);
  }

  @Override
  public void markIdle() {
    output.markIdle();
  }

  @Override
  public void markActive() {
    output.markActive();
  }
}
