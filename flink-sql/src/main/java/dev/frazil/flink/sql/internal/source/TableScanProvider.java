package dev.frazil.flink.sql.internal.source;

import dev.frazil.flink.internal.options.ReadOptions;
import dev.frazil.flink.source.FrazilSource;
import dev.frazil.flink.source.internal.ScanSource;
import dev.frazil.flink.sql.internal.table.PlannedTable;
import java.util.List;
import java.util.Optional;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamSource;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.connector.ProviderContext;
import org.apache.flink.table.connector.source.DataStreamScanProvider;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expression;
import org.jspecify.annotations.Nullable;

/** Adds a planned scan to a job, through {@link FrazilSource}. */
record TableScanProvider(
    PlannedTable source,
    OutputColumns columns,
    List<Expression> filters,
    long limit,
    @Nullable JoinKeyFilter joinKeys)
    implements DataStreamScanProvider {

  @Override
  public DataStream<RowData> produceDataStream(
      ProviderContext provider, StreamExecutionEnvironment env) {
    Schema projection = columns.projection();
    ScanSource scan =
        (ScanSource)
            FrazilSource.forRowData()
                .tableLoader(source.loader())
                .table(source.table())
                .flinkConfig(source.flinkConfig())
                .setAll(source.given())
                .caseSensitive(true)
                .project(projection)
                .filters(filters)
                .limit(limit)
                .build();
    DataStreamSource<RowData> rows =
        new ScanSource(scan.spec(), joinKeys).addTo(env, source.options());
    if (columns.isFlat()) {
      return rows;
    }
    // The planner gives a uid to the last operator only.
    provider.generateUid("frazil-source").ifPresent(rows::uid);
    DataStream<RowData> flat =
        rows.map(
            new FlattenFields(projection, columns), InternalTypeInfo.ofFields(columns.types()));
    flat.getTransformation()
        .setParallelism(rows.getParallelism(), rows.getTransformation().isParallelismConfigured());
    return flat;
  }

  @Override
  public boolean isBounded() {
    return !source.options().get(ReadOptions.STREAMING);
  }

  /** Tells the planner that the operators after the source keep their own parallelism. */
  @Override
  public Optional<Integer> getParallelism() {
    return source.options().find(ReadOptions.PARALLELISM);
  }
}
