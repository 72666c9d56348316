package dev.frazil.benchmarks.flink;

import dev.frazil.benchmarks.checksum.Checksum;
import dev.frazil.benchmarks.checksum.RowDataHasher;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.factories.DynamicTableSinkFactory;
import org.apache.flink.table.types.logical.RowType;

/** {@code 'connector'='checksum'}: a sink that keeps nothing of its rows but their checksum. */
public final class ChecksumConnector implements DynamicTableSinkFactory {
  private static final BlockingQueue<Checksum> PARTS = new LinkedBlockingQueue<>();

  /** Returns a checksum for each writer that has ended since the last call. */
  static List<Checksum> takeParts() {
    List<Checksum> parts = new ArrayList<>();
    PARTS.drainTo(parts);
    return parts;
  }

  @Override
  public String factoryIdentifier() {
    return "checksum";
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
  public DynamicTableSink createDynamicTableSink(Context context) {
    RowType type = (RowType) context.getPhysicalRowDataType().getLogicalType();
    return new InsertOnlySink(factoryIdentifier(), init -> new Writer(new RowDataHasher(type)));
  }

  private static final class Writer implements SinkWriter<RowData> {
    private final RowDataHasher hasher;
    private long rows;
    private long sum;

    Writer(RowDataHasher hasher) {
      this.hasher = hasher;
    }

    @Override
    public void write(RowData row, SinkWriter.Context context) {
      rows++;
      sum += hasher.hash(row);
    }

    @Override
    public void flush(boolean endOfInput) {
      if (endOfInput) {
        PARTS.add(new Checksum(rows, sum));
      }
    }

    @Override
    public void close() {}
  }
}
