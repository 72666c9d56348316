package dev.frazil.flink.sql.internal.connector;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.table.catalog.TableDistribution;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.sink.abilities.SupportsBucketing;
import org.apache.flink.table.connector.sink.abilities.SupportsOverwrite;
import org.apache.flink.table.connector.sink.abilities.SupportsPartitioning;
import org.apache.flink.table.connector.sink.abilities.SupportsTruncate;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.connector.source.abilities.SupportsReadingMetadata;
import org.apache.flink.table.types.DataType;

/**
 * Throws a factory's failure at the planner's first question. To one that a factory throws itself,
 * Flink adds the table's options, and it does not know that {@code credential} is a secret.
 */
final class RefusedTable {
  private RefusedTable() {}

  record Source(RuntimeException failure) implements ScanTableSource, SupportsReadingMetadata {
    @Override
    public Map<String, DataType> listReadableMetadata() {
      throw failure;
    }

    @Override
    public void applyReadableMetadata(List<String> keys, DataType producedType) {
      throw failure;
    }

    @Override
    public ChangelogMode getChangelogMode() {
      throw failure;
    }

    @Override
    public ScanRuntimeProvider getScanRuntimeProvider(ScanContext context) {
      throw failure;
    }

    @Override
    public DynamicTableSource copy() {
      throw failure;
    }

    @Override
    public String asSummaryString() {
      throw failure;
    }
  }

  record Sink(RuntimeException failure)
      implements DynamicTableSink,
          SupportsOverwrite,
          SupportsPartitioning,
          SupportsBucketing,
          SupportsTruncate {
    @Override
    public void executeTruncation() {
      throw failure;
    }

    @Override
    public void applyOverwrite(boolean overwrite) {
      throw failure;
    }

    @Override
    public void applyStaticPartition(Map<String, String> partition) {
      throw failure;
    }

    @Override
    public Set<TableDistribution.Kind> listAlgorithms() {
      throw failure;
    }

    @Override
    public boolean requiresBucketCount() {
      throw failure;
    }

    @Override
    public ChangelogMode getChangelogMode(ChangelogMode requested) {
      throw failure;
    }

    @Override
    public SinkRuntimeProvider getSinkRuntimeProvider(Context context) {
      throw failure;
    }

    @Override
    public DynamicTableSink copy() {
      throw failure;
    }

    @Override
    public String asSummaryString() {
      throw failure;
    }
  }
}
