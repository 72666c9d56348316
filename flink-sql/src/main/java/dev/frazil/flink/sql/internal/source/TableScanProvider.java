package dev.frazil.flink.sql.internal.source;

import dev.frazil.flink.internal.options.ReadOptions;
import dev.frazil.flink.source.FrazilSource;
import dev.frazil.flink.source.internal.ScanSource;
import dev.frazil.flink.source.internal.scan.ScanSpec;
import dev.frazil.flink.sql.internal.table.PlannedTable;
import java.util.List;
import java.util.Optional;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.configuration.ExecutionOptions;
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
    @Nullable String watermarkColumn,
    @Nullable JoinKeyFilter joinKeys)
    implements DataStreamScanProvider {

  @Override
  public DataStream<RowData> produceDataStream(
      ProviderContext provider, StreamExecutionEnvironment env) {
    Schema projection = columns.projection();
    FrazilSource.Builder builder =
        FrazilSource.forRowData()
            .tableLoader(source.loader())
            .table(source.table())
            .flinkConfig(source.flinkConfig())
            .setAll(source.given())
            .caseSensitive(true)
            .project(projection)
            .filters(filters);
    boolean isChangelog = StreamSettings.isChangelog(source);
    DataStreamSource<RowData> rows = isChangelog ? changes(builder, env) : inserts(builder, env);
    if (isChangelog || !columns.isFlat()) {
      // The planner gives a uid to the last operator only.
      provider.generateUid("frazil-source").ifPresent(rows::uid);
    }
    if (columns.isFlat()) {
      return rows;
    }
    DataStream<RowData> flat =
        rows.map(
            new FlattenFields(projection, columns), InternalTypeInfo.ofFields(columns.types()));
    flat.getTransformation()
        .setParallelism(rows.getParallelism(), rows.getTransformation().isParallelismConfigured());
    return flat;
  }

  private DataStreamSource<RowData> inserts(
      FrazilSource.Builder builder, StreamExecutionEnvironment env) {
    if (watermarkColumn != null) {
      builder.watermarkColumn(watermarkColumn);
    }
    ScanSpec spec = ((ScanSource) builder.limit(limit).build()).spec();
    // Flink copies a binary row as one array, and a view field by field. But a binary row's layout
    // depends on each column's precision, so it can be read only by the types that it was made for.
    boolean binaryRows = copiesRows(env) && columns.hasStoredTypes();
    return new ScanSource(binaryRows ? spec.withBinaryRows() : spec, joinKeys)
        .addTo(env, source.options());
  }

  /**
   * In batch mode the planner turns object reuse on, but only after it has asked for the source.
   */
  private static boolean copiesRows(StreamExecutionEnvironment env) {
    return !env.getConfig().isObjectReuseEnabled()
        && env.getConfiguration().get(ExecutionOptions.RUNTIME_MODE) != RuntimeExecutionMode.BATCH;
  }

  /** Leaves a LIMIT to Flink, since later rows take the place of deleted ones. */
  private DataStreamSource<RowData> changes(
      FrazilSource.Builder builder, StreamExecutionEnvironment env) {
    source
        .declared()
        .getPrimaryKey()
        .ifPresent(key -> builder.keyColumns(key.getColumns().toArray(String[]::new)));
    return builder.buildStream(env);
  }

  @Override
  public boolean isBounded() {
    return !source.options().get(ReadOptions.STREAMING);
  }

  /** Tells the planner that the operators after the source keep their own parallelism. */
  @Override
  public Optional<Integer> getParallelism() {
    return StreamSettings.isChangelog(source)
        ? Optional.empty()
        : source.options().find(ReadOptions.PARALLELISM);
  }
}
