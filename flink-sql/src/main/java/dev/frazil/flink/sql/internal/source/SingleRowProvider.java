package dev.frazil.flink.sql.internal.source;

import java.util.List;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.connector.ProviderContext;
import org.apache.flink.table.connector.source.DataStreamScanProvider;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.RowType;

/** Stands in for a scan whose result is known before the job starts. */
record SingleRowProvider(RowData row, RowType type) implements DataStreamScanProvider {
  @Override
  public DataStream<RowData> produceDataStream(
      ProviderContext provider, StreamExecutionEnvironment env) {
    return env.fromData(List.of(row), InternalTypeInfo.of(type));
  }

  @Override
  public boolean isBounded() {
    return true;
  }
}
