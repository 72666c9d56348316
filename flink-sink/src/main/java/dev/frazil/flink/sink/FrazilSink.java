package dev.frazil.flink.sink;

import dev.frazil.flink.TableLoader;
import dev.frazil.flink.internal.options.MaintenanceOptions;
import dev.frazil.flink.internal.options.Option;
import dev.frazil.flink.internal.options.OptionUse;
import dev.frazil.flink.internal.options.Options;
import dev.frazil.flink.internal.options.WriteOptions;
import dev.frazil.flink.internal.tables.TableAccess;
import dev.frazil.flink.sink.internal.InternalRows;
import dev.frazil.flink.sink.internal.SinkRequest;
import dev.frazil.flink.sink.internal.SinkTopology;
import dev.frazil.flink.sink.internal.shuffle.Parallelism;
import dev.frazil.io.IoRuntimeFactory;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamSink;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.Row;
import org.apache.iceberg.DistributionMode;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expression;
import org.jspecify.annotations.Nullable;

/**
 * Writes a stream to an Iceberg table, each row once. It commits at every checkpoint, and at the
 * end of a bounded input. With a key it takes updates and deletes too, and keeps one row for each
 * key.
 *
 * <pre>{@code
 * FrazilSink.forRowData(rows)
 *     .tableLoader(TableLoader.fromCatalog(catalog, TableIdentifier.of("db", "events")))
 *     .distributionMode(DistributionMode.HASH)
 *     .append();
 * }</pre>
 */
public final class FrazilSink {
  private FrazilSink() {}

  public static Builder forRowData(DataStream<RowData> rows) {
    return new Builder(rows);
  }

  /** Starts from rows of Flink's external form, which have the schema's physical columns. */
  public static Builder forRow(DataStream<Row> rows, ResolvedSchema schema) {
    DataType type = schema.toPhysicalRowDataType().bridgedTo(Row.class);
    return builderFor(rows, new InternalRows(type), InternalTypeInfo.of(type.getLogicalType()))
        .resolvedSchema(schema);
  }

  /** Starts from any records, and a function that makes rows of them. */
  public static <T> Builder builderFor(
      DataStream<T> records, MapFunction<T, RowData> mapper, TypeInformation<RowData> rowType) {
    DataStream<RowData> rows = records.map(mapper, rowType).name("To rows");
    // Another parallelism would deal the records out, and so reorder a key's changes.
    Parallelism.of(records).applyTo(rows.getTransformation());
    return new Builder(rows);
  }

  /** A named method and {@link #set} write the same options, and the last call wins. */
  public static final class Builder {
    private final DataStream<RowData> rows;
    private final Map<String, String> options = new HashMap<>();
    private final Map<String, String> snapshotProperties = new HashMap<>();
    private List<String> keyColumns = List.of();
    private ReadableConfig flinkConf;
    private @Nullable TableLoader tableLoader;
    private @Nullable Table loaded;
    private @Nullable RowType input;
    private @Nullable Expression overwriteFilter;
    private @Nullable IoRuntimeFactory ioRuntime;

    private Builder(DataStream<RowData> rows) {
      this.rows = rows;
      this.flinkConf = rows.getExecutionEnvironment().getConfiguration();
    }

    /** Names the table, which must exist. */
    public Builder tableLoader(TableLoader loader) {
      this.tableLoader = loader;
      return this;
    }

    /** Spares loading the table to build the sink, for a caller who has just loaded it. */
    public Builder table(Table table) {
      this.loaded = table;
      return this;
    }

    /** Sets a write option. It wins over Flink's configuration and the table's properties. */
    public Builder set(String key, String value) {
      options.put(key, Objects.requireNonNull(value, () -> "Option " + key + " is null"));
      return this;
    }

    public Builder setAll(Map<String, String> values) {
      values.forEach(this::set);
      return this;
    }

    private Builder set(Option<?> option, Object value) {
      return set(option.key(), value.toString());
    }

    /** Replaces the environment's configuration as the place where options are looked up next. */
    public Builder flinkConf(ReadableConfig config) {
      this.flinkConf = config;
      return this;
    }

    /**
     * Declares the rows' physical columns, which are matched to the table's by name. A column that
     * they lack gets its default, or null. Without this, rows have the table's columns and types.
     */
    public Builder resolvedSchema(ResolvedSchema schema) {
      this.input = (RowType) schema.toPhysicalRowDataType().getLogicalType();
      return this;
    }

    /** Commits to this branch, which starts from the main branch if it does not exist. */
    public Builder toBranch(String branch) {
      return set(WriteOptions.BRANCH, branch);
    }

    /** Tells this sink's state from that of the job's other sinks. Keep it across upgrades. */
    public Builder uidSuffix(String suffix) {
      return set(WriteOptions.UID_SUFFIX, suffix);
    }

    /** Sets the number of writers. Without this, they have the input's parallelism. */
    public Builder writeParallelism(int writers) {
      return set(WriteOptions.PARALLELISM, writers);
    }

    public Builder distributionMode(DistributionMode mode) {
      return set(WriteOptions.DISTRIBUTION_MODE, mode);
    }

    public Builder rangeDistributionStatisticsType(StatisticsType type) {
      return set(WriteOptions.RANGE_STATISTICS, type);
    }

    public Builder rangeDistributionSortKeyBaseWeight(double percent) {
      return set(WriteOptions.RANGE_BASE_WEIGHT, percent);
    }

    /** Names the key, in place of the table's primary key. Nested columns have dotted names. */
    public Builder equalityFieldColumns(List<String> columns) {
      this.keyColumns = List.copyOf(columns);
      return this;
    }

    /** Passes over -U rows, which otherwise delete their key. It needs a key. */
    public Builder upsert(boolean enabled) {
      return set(WriteOptions.UPSERT, enabled);
    }

    /** Compacts the table in this job. */
    public Builder rewriteDataFiles() {
      return set(MaintenanceOptions.REWRITE, true);
    }

    /** Compacts the table in this job, with these {@code flink-maintenance.} options. */
    public Builder rewriteDataFiles(Map<String, String> settings) {
      return rewriteDataFiles().setAll(settings);
    }

    /** Expires snapshots in this job. */
    public Builder expireSnapshots() {
      return set(MaintenanceOptions.EXPIRE, true);
    }

    public Builder expireSnapshots(Map<String, String> settings) {
      return expireSnapshots().setAll(settings);
    }

    /** Removes orphan files in this job. */
    public Builder deleteOrphanFiles() {
      return set(MaintenanceOptions.ORPHANS, true);
    }

    public Builder deleteOrphanFiles(Map<String, String> settings) {
      return deleteOrphanFiles().setAll(settings);
    }

    /** Compacts away the equality deletes of any writer in this job. */
    public Builder convertEqualityDeletes() {
      return set(MaintenanceOptions.CONVERT, true);
    }

    public Builder convertEqualityDeletes(Map<String, String> settings) {
      return convertEqualityDeletes().setAll(settings);
    }

    /**
     * Replaces the partitions that get rows, in one snapshot at the end of a bounded input. An
     * unpartitioned table is replaced as a whole, even by no rows.
     */
    public Builder overwrite(boolean enabled) {
      this.overwriteFilter = null;
      return set(WriteOptions.OVERWRITE, enabled);
    }

    /**
     * Replaces the partitions that match, whether they get rows or not, in one snapshot at the end
     * of a bounded input. The filter must select whole partitions, and every row must match it.
     */
    public Builder overwrite(Expression partitionFilter) {
      this.overwriteFilter = Objects.requireNonNull(partitionFilter);
      return set(WriteOptions.OVERWRITE, true);
    }

    /** Adds an entry to the summary of each snapshot. */
    public Builder setSnapshotProperty(String key, String value) {
      snapshotProperties.put(
          key, Objects.requireNonNull(value, () -> "Snapshot property " + key + " is null"));
      return this;
    }

    public Builder snapshotProperties(Map<String, String> properties) {
      properties.forEach(this::setSnapshotProperty);
      return this;
    }

    /** Runs the sink's storage calls on a runtime of the caller's making. */
    public Builder ioRuntime(IoRuntimeFactory factory) {
      this.ioRuntime = factory;
      return this;
    }

    /** Loads the table, checks the request against it, and adds the sink to the job. */
    public DataStreamSink<RowData> append() {
      if (tableLoader == null) {
        throw new IllegalStateException("The sink has no table. Call tableLoader before append.");
      }
      OptionUse.WRITE.check(options.keySet());
      Options parsed = Options.of(options, flinkConf);
      SinkRequest request =
          new SinkRequest(
              TableAccess.of(tableLoader, parsed, ioRuntime),
              parsed,
              input,
              keyColumns,
              overwriteFilter,
              snapshotProperties);
      return SinkTopology.attach(rows, request, loaded);
    }
  }
}
