package dev.frazil.benchmarks.flink;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.ProviderContext;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.source.DataStreamScanProvider;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.table.factories.DynamicTableSinkFactory;
import org.apache.flink.table.factories.DynamicTableSourceFactory;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.flink.table.types.logical.RowType;

/** {@code 'connector'='memory'}: a table in the worker's heap, which starts out empty. */
public final class MemoryConnector implements DynamicTableSourceFactory, DynamicTableSinkFactory {
  private static final Map<String, List<RowBlock>> TABLES = new ConcurrentHashMap<>();

  @Override
  public String factoryIdentifier() {
    return "memory";
  }

  @Override
  public Set<ConfigOption<?>> requiredOptions() {
    return Set.of();
  }

  @Override
  public Set<ConfigOption<?>> optionalOptions() {
    return Set.of();
  }

  @Override
  public DynamicTableSource createDynamicTableSource(Context context) {
    return new Source(context.getObjectIdentifier().toString(), rowType(context));
  }

  @Override
  public DynamicTableSink createDynamicTableSink(Context context) {
    String table = context.getObjectIdentifier().toString();
    RowType type = rowType(context);
    return new InsertOnlySink(table, init -> new Writer(table, new RowDataSerializer(type)));
  }

  private static RowType rowType(Context context) {
    return (RowType) context.getPhysicalRowDataType().getLogicalType();
  }

  private static List<RowBlock> blocks(String table) {
    return TABLES.computeIfAbsent(
        table, name -> new CopyOnWriteArrayList<>(List.of(new RowBlock())));
  }

  /** Flink's FLIP-27 sequence source hands out block numbers, and a chained step emits the rows. */
  private record Source(String table, RowType type)
      implements ScanTableSource, DataStreamScanProvider {
    @Override
    public DataStream<RowData> produceDataStream(
        ProviderContext context, StreamExecutionEnvironment environment) {
      // The function is serialized, so it must not capture this.
      String name = table;
      int fields = type.getFieldCount();
      return environment
          .fromSource(new HeldSequence(blocks(name).size()), WatermarkStrategy.noWatermarks(), name)
          .flatMap(
              (block, out) -> blocks(name).get(block.intValue()).emit(fields, out),
              InternalTypeInfo.of(type));
    }

    @Override
    public boolean isBounded() {
      return true;
    }

    @Override
    public ChangelogMode getChangelogMode() {
      return ChangelogMode.insertOnly();
    }

    @Override
    public ScanRuntimeProvider getScanRuntimeProvider(ScanContext context) {
      return this;
    }

    @Override
    public DynamicTableSource copy() {
      return this;
    }

    @Override
    public String asSummaryString() {
      return table;
    }
  }

  private static final class Writer implements SinkWriter<RowData> {
    private final String table;
    private final RowDataSerializer serializer;
    private final List<RowBlock> written = new ArrayList<>();

    Writer(String table, RowDataSerializer serializer) {
      this.table = table;
      this.serializer = serializer;
    }

    @Override
    public void write(RowData row, SinkWriter.Context context) {
      BinaryRowData binary = serializer.toBinaryRow(row);
      if (written.isEmpty() || !written.get(written.size() - 1).add(binary)) {
        RowBlock block = new RowBlock();
        if (!block.add(binary)) {
          throw new IllegalArgumentException("A row of " + table + " is larger than a block");
        }
        written.add(block);
      }
    }

    @Override
    public void flush(boolean endOfInput) {
      blocks(table).addAll(written);
      written.clear();
    }

    @Override
    public void close() {}
  }
}
