package dev.frazil.flink.source;

import dev.frazil.engine.ScanEngine;
import dev.frazil.engine.internal.EngineChoice;
import dev.frazil.flink.StartingStrategy;
import dev.frazil.flink.TableLoader;
import dev.frazil.flink.internal.options.IoOptions;
import dev.frazil.flink.internal.options.Option;
import dev.frazil.flink.internal.options.OptionUse;
import dev.frazil.flink.internal.options.Options;
import dev.frazil.flink.internal.options.ReadOptions;
import dev.frazil.flink.internal.tables.OpenTable;
import dev.frazil.flink.internal.tables.TableAccess;
import dev.frazil.flink.internal.types.FlinkTypes;
import dev.frazil.flink.source.internal.MappedSource;
import dev.frazil.flink.source.internal.ScanSource;
import dev.frazil.flink.source.internal.changelog.ChangelogStream;
import dev.frazil.flink.source.internal.reader.RowMapping;
import dev.frazil.flink.source.internal.scan.FileOrder;
import dev.frazil.flink.source.internal.scan.PlanSettings;
import dev.frazil.flink.source.internal.scan.Projection;
import dev.frazil.flink.source.internal.scan.RowChoice;
import dev.frazil.flink.source.internal.scan.ScanSpec;
import dev.frazil.flink.source.internal.scan.SnapshotChoice;
import dev.frazil.io.IoRuntimeFactory;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.streaming.api.datastream.DataStreamSource;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;

/**
 * Reads an Iceberg table, or follows its appends or all its changes.
 *
 * <p>Rows are views of reused batches. With object reuse on, copy a row, or a string from it,
 * before keeping it; with it off, Flink copies each row.
 */
public final class FrazilSource {
  private FrazilSource() {}

  public static Builder forRowData() {
    return new Builder();
  }

  /** Collects a source's options. Most methods are shorthand for {@link #set}. */
  public static final class Builder {
    private static final int MAX_BATCH_ROWS = 1 << 20;

    private final Map<String, String> given = new HashMap<>();
    private @Nullable TableLoader loader;
    private @Nullable Table loaded;
    private @Nullable ReadableConfig flinkConfig;
    private @Nullable IoRuntimeFactory runtimeFactory;
    private @Nullable List<String> keyColumns;
    private @Nullable Comparator<DataFile> splitComparator;
    private Projection projection = (table, schema, caseSensitive) -> schema;
    private Expression filter = Expressions.alwaysTrue();

    private Builder() {}

    public Builder tableLoader(TableLoader table) {
      this.loader = table;
      return this;
    }

    /** Spares loading the table to build the source, for a caller who has just loaded it. */
    public Builder table(Table table) {
      this.loaded = table;
      return this;
    }

    /**
     * Sets where options that are not given here are looked up; {@link #buildStream} defaults to
     * the environment.
     */
    public Builder flinkConfig(ReadableConfig config) {
      this.flinkConfig = config;
      return this;
    }

    /** Runs the source's IO on executors of your own. */
    public Builder ioRuntime(IoRuntimeFactory factory) {
      this.runtimeFactory = factory;
      return this;
    }

    /** Sets any read or IO option by its name. */
    public Builder set(String option, String value) {
      given.put(option, value);
      return this;
    }

    public Builder setAll(Map<String, String> options) {
      given.putAll(options);
      return this;
    }

    /** Reads these top-level columns, in this order. */
    public Builder select(String... columns) {
      List<String> names = List.of(columns);
      this.projection =
          (table, schema, caseSensitive) -> Projection.byName(schema, names, caseSensitive);
      return this;
    }

    /** Reads these fields of the table's schema, nested ones too, or metadata columns. */
    public Builder project(Schema fields) {
      this.projection = (table, schema, caseSensitive) -> Projection.byId(table, fields);
      return this;
    }

    /**
     * Reads only the rows that match all these expressions. Null and NaN are never less or greater
     * than a value.
     */
    public Builder filters(List<Expression> filters) {
      this.filter = filters.stream().reduce(Expressions.alwaysTrue(), Expressions::and);
      return this;
    }

    /** Lets each subtask stop after this many rows. */
    public Builder limit(long rows) {
      return set(ReadOptions.LIMIT, rows);
    }

    public Builder caseSensitive(boolean caseSensitive) {
      return set(ReadOptions.CASE_SENSITIVE, caseSensitive);
    }

    public Builder useSnapshotId(long snapshotId) {
      return set(ReadOptions.SNAPSHOT_ID, snapshotId);
    }

    public Builder asOfTimestamp(long epochMillis) {
      return set(ReadOptions.AS_OF_TIMESTAMP, epochMillis);
    }

    public Builder tag(String tag) {
      return set(ReadOptions.TAG, tag);
    }

    public Builder branch(String branch) {
      return set(ReadOptions.BRANCH, branch);
    }

    public Builder startSnapshotId(long snapshotId) {
      return set(ReadOptions.START_SNAPSHOT_ID, snapshotId);
    }

    public Builder startSnapshotTimestamp(long epochMillis) {
      return set(ReadOptions.START_SNAPSHOT_TIMESTAMP, epochMillis);
    }

    public Builder endSnapshotId(long snapshotId) {
      return set(ReadOptions.END_SNAPSHOT_ID, snapshotId);
    }

    public Builder streaming(boolean streaming) {
      return set(ReadOptions.STREAMING, streaming);
    }

    public Builder streamingStartingStrategy(StartingStrategy strategy) {
      return set(ReadOptions.STARTING_STRATEGY, strategy);
    }

    public Builder monitorInterval(Duration interval) {
      return set(ReadOptions.MONITOR_INTERVAL.key(), interval.toMillis() + " ms");
    }

    /** Makes it a stream of inserts, updates and deletes, which needs {@link #buildStream}. */
    public Builder changelog() {
      return streaming(true).set(ReadOptions.CHANGES, ReadOptions.NonAppends.CHANGELOG);
    }

    /**
     * Names the columns by which a changelog finds updates and keeps their order, instead of the
     * table's identifier fields. With none, a row is its own key.
     */
    public Builder keyColumns(String... columns) {
      this.keyColumns = List.of(columns);
      return this;
    }

    /** Reads files in the order of this column's lower bounds, and takes watermarks from those. */
    public Builder watermarkColumn(String column) {
      return set(ReadOptions.WATERMARK_COLUMN, column);
    }

    public Builder watermarkColumnTimeUnit(TimeUnit unit) {
      return set(ReadOptions.WATERMARK_UNIT, unit);
    }

    /** Hands out each snapshot's files in this order, each in splits of its own. */
    public <C extends Comparator<DataFile> & Serializable> Builder splitComparator(C order) {
      this.splitComparator = order;
      return this;
    }

    /** Lets a {@link #splitComparator} see the statistics of columns. */
    public Builder includeColumnStats(boolean include) {
      return set(ReadOptions.INCLUDE_COLUMN_STATS, include);
    }

    public Builder startTag(String tag) {
      return set(ReadOptions.START_TAG, tag);
    }

    public Builder endTag(String tag) {
      return set(ReadOptions.END_TAG, tag);
    }

    /** Sets the field ids for files that have none, as JSON. */
    public Builder nameMapping(String json) {
      return set(ReadOptions.NAME_MAPPING, json);
    }

    public Builder maxAllowedPlanningFailures(int failures) {
      return set(ReadOptions.MAX_ALLOWED_PLANNING_FAILURES, failures);
    }

    public Builder splitSize(long bytes) {
      return set(ReadOptions.SPLIT_SIZE.key(), String.valueOf(bytes));
    }

    public Builder splitLookback(int splits) {
      return set(ReadOptions.SPLIT_LOOKBACK, splits);
    }

    public Builder splitOpenFileCost(long bytes) {
      return set(ReadOptions.SPLIT_FILE_OPEN_COST.key(), String.valueOf(bytes));
    }

    /** Sets how many threads read manifests. */
    public Builder planParallelism(int threads) {
      return set(IoOptions.PLANNING_THREADS, threads);
    }

    private <T> Builder set(Option<T> option, T value) {
      return set(option.key(), String.valueOf(value));
    }

    /**
     * Loads the table, checks the options against it, and returns a source for {@code fromSource}.
     * With unaligned checkpoints, set {@code execution.checkpointing.aligned-checkpoint-timeout} to
     * at least 1 ms, as {@link #buildStream} does.
     */
    public Source<RowData, ?, ?> build() {
      return scan();
    }

    /** Like {@link #build()}, for another type than RowData. */
    public <T> Source<T, ?, ?> build(RowConverter<T> converter) {
      ScanSource scan = scan();
      return new MappedSource<>(scan, converter.mapping(rowType(scan.spec())));
    }

    private ScanSource scan() {
      ScanSpec spec = spec(options(new Configuration()));
      if (spec.isChangelog()) {
        throw new IllegalStateException(
            "A changelog needs a keyed operator behind its readers. Call buildStream instead of build.");
      }
      return new ScanSource(spec, null);
    }

    /** Adds the source to a job, with a parallelism that fits the table. */
    public DataStreamSource<RowData> buildStream(StreamExecutionEnvironment env) {
      Options options = options(env.getConfiguration());
      ScanSpec spec = spec(options);
      return spec.isChangelog()
          ? ChangelogStream.addTo(
              env, spec, keyColumns, new RowMapping.None(rowType(spec)), options)
          : new ScanSource(spec, null).addTo(env, options);
    }

    /** Like {@link #buildStream(StreamExecutionEnvironment)}, for another type than RowData. */
    public <T> DataStreamSource<T> buildStream(
        StreamExecutionEnvironment env, RowConverter<T> converter) {
      Options options = options(env.getConfiguration());
      ScanSpec spec = spec(options);
      RowMapping<T> mapping = converter.mapping(rowType(spec));
      if (spec.isChangelog()) {
        return ChangelogStream.addTo(env, spec, keyColumns, mapping, options);
      }
      ScanSource scan = new ScanSource(spec, null);
      return scan.addAs(new MappedSource<>(scan, mapping), env, options);
    }

    private static RowType rowType(ScanSpec spec) {
      return FlinkTypes.toFlink(spec.rows().projection());
    }

    private Options options(ReadableConfig defaultConfig) {
      OptionUse.READ.check(given.keySet());
      return Options.of(given, flinkConfig == null ? defaultConfig : flinkConfig);
    }

    private ScanSpec spec(Options jobOptions) {
      if (loader == null) {
        throw new IllegalStateException("The source has no table. Call tableLoader first.");
      }
      TableAccess access = TableAccess.of(loader, jobOptions, runtimeFactory);
      if (loaded != null) {
        return spec(access, loaded, jobOptions);
      }
      try (OpenTable open = access.open()) {
        return spec(access, open.table(), jobOptions);
      } catch (IOException e) {
        throw new UncheckedIOException("Cannot close the catalog of table " + access, e);
      }
    }

    private ScanSpec spec(TableAccess access, Table table, Options jobOptions) {
      Options options = jobOptions.withTableProperties(table.properties());
      SnapshotChoice snapshots = SnapshotChoice.of(options);
      String engine = options.get(ReadOptions.ENGINE);
      EngineChoice.of(ScanEngine.class, engine);
      ScanSpec spec =
          new ScanSpec(
              access.pinnedTo(table),
              snapshots,
              RowChoice.of(table, snapshots.schema(table), projection, filter, options),
              PlanSettings.of(
                  options, FileOrder.of(snapshots.schema(table), options, splitComparator)),
              engine,
              (int) options.bounded(ReadOptions.BATCH_ROWS, 1, MAX_BATCH_ROWS),
              false);
      if (keyColumns != null && !spec.isChangelog()) {
        throw new IllegalStateException(
            "Only a changelog has key columns. Call changelog, or leave keyColumns out.");
      }
      return spec;
    }
  }
}
