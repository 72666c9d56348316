package dev.frazil.flink.sink.internal;

import dev.frazil.engine.internal.write.TableWriter;
import dev.frazil.flink.internal.options.Option;
import dev.frazil.flink.internal.options.Options;
import dev.frazil.flink.internal.options.WriteOptions;
import dev.frazil.flink.internal.rows.BatchAppender;
import dev.frazil.flink.internal.types.FlinkTypes;
import dev.frazil.flink.maintenance.internal.plan.MaintenancePlan;
import dev.frazil.flink.sink.internal.commit.CommitPolicy;
import dev.frazil.flink.sink.internal.commit.SummaryKeys;
import dev.frazil.flink.sink.internal.commit.TableChange;
import dev.frazil.flink.sink.internal.precommit.PreCommitPlan;
import dev.frazil.flink.sink.internal.shuffle.Distribution;
import dev.frazil.flink.sink.internal.table.SinkTarget;
import dev.frazil.flink.sink.internal.table.TableIdentity;
import dev.frazil.flink.sink.internal.upsert.KeyedChange;
import dev.frazil.flink.sink.internal.upsert.KeyedPlan;
import dev.frazil.flink.sink.internal.write.WriterPlan;
import dev.frazil.io.IoScope;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.RowType;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;

/** Settles a request against the table as it is now, and refuses before the job starts. */
final class SinkPlanner {
  private static final long MIN_MEMORY_BUDGET_BYTES = 1 << 20;

  /** Each overrides the table property of its name under {@code write.<format>.}. */
  private static final List<Option<String>> COMPRESSION =
      List.of(
          WriteOptions.COMPRESSION_CODEC,
          WriteOptions.COMPRESSION_LEVEL,
          WriteOptions.COMPRESSION_STRATEGY);

  private final SinkRequest request;
  private final Table table;
  private final Options options;

  SinkPlanner(SinkRequest request, Table table) {
    this.request = request;
    this.table = table;
    this.options = request.options().withTableProperties(table.properties());
  }

  /** Plans the sink. Whether it commits repeatedly decides only what is faster. */
  TwoPhaseSink sink(TypeInformation<RowData> streamType, boolean commitsRepeatedly)
      throws IOException {
    KeyPlanner key = new KeyPlanner(table, options, request.keyColumns());
    KeyedPlan keys = key.plan(input(streamType), commitsRepeatedly).orElse(null);
    return sink(
        streamType, keys, keys == null ? change() : new KeyedChange(key.fieldIds(), change()));
  }

  /** Plans a sink that makes this change, and writes its rows as they come if it has no keys. */
  TwoPhaseSink sink(
      TypeInformation<RowData> streamType, @Nullable KeyedPlan keys, TableChange change)
      throws IOException {
    refuseUnsupported();
    return new TwoPhaseSink(
        new SinkTarget(
            request.access().pinnedTo(table),
            TableIdentity.of(table),
            options.find(WriteOptions.TABLE_REFRESH_INTERVAL).orElse(null)),
        writers(streamType),
        keys,
        commits(change),
        new CommitPolicy(
            (int) options.bounded(WriteOptions.RETAINED_RUNS, 1, Integer.MAX_VALUE),
            options.get(WriteOptions.ON_UNKNOWN_COMMIT),
            options.get(WriteOptions.ON_MISSING_FILES)),
        MaintenancePlan.of(request.access(), table, options, table.spec().specId()));
  }

  private void refuseUnsupported() {
    if (table.properties().containsKey(TableProperties.ENCRYPTION_TABLE_KEY)) {
      throw unsupported("it is encrypted, and the sink does not encrypt its staged manifests");
    }
  }

  private WriterPlan writers(TypeInformation<RowData> streamType) throws IOException {
    FileFormat format = options.get(WriteOptions.FORMAT);
    WriterPlan plan =
        new WriterPlan(
            input(streamType),
            table.schema(),
            table.spec(),
            format,
            propertyOverrides(format),
            options.bounded(WriteOptions.TARGET_FILE_SIZE_BYTES, 1, Long.MAX_VALUE),
            options.bounded(WriteOptions.MEMORY_BUDGET, MIN_MEMORY_BUDGET_BYTES, Long.MAX_VALUE),
            options.get(WriteOptions.ENGINE));
    // Opening does no IO, and finds an engine, codec or property that cannot work.
    try (IoScope scope = IoScope.open(table.io())) {
      TableWriter.open(table, plan.settings(table, 0, 0), scope).close();
    }
    return plan;
  }

  private RowType input(TypeInformation<RowData> streamType) {
    RowType input = request.input() == null ? FlinkTypes.toFlink(table.schema()) : request.input();
    try {
      BatchAppender.check(input, table.schema());
    } catch (IllegalArgumentException e) {
      throw invalid(e.getMessage());
    }
    if (streamType instanceof InternalTypeInfo<RowData> internal
        && !RowLayouts.readAlike(internal.toLogicalType(), input)) {
      throw invalid(
          "the stream's rows are %s, but would be read as %s. Pass their schema to resolvedSchema"
              .formatted(internal.toLogicalType().asSummaryString(), input.asSummaryString()));
    }
    return input;
  }

  private Map<String, String> propertyOverrides(FileFormat format) {
    if (format == FileFormat.ORC) {
      refuseIfSet(WriteOptions.COMPRESSION_LEVEL, "ORC has no compression levels");
    } else {
      refuseIfSet(WriteOptions.COMPRESSION_STRATEGY, "the format is not ORC");
    }
    String prefix = "write." + format.name().toLowerCase(Locale.ROOT) + ".";
    Map<String, String> overrides = new HashMap<>();
    for (Option<String> option : COMPRESSION) {
      options.find(option).ifPresent(value -> overrides.put(prefix + option.key(), value));
    }
    boolean shreds = options.get(WriteOptions.SHRED_VARIANTS);
    overrides.put(TableProperties.PARQUET_SHRED_VARIANTS, String.valueOf(shreds));
    if (shreds) {
      long rows = options.bounded(WriteOptions.VARIANT_INFERENCE_BUFFER_SIZE, 1, Integer.MAX_VALUE);
      overrides.put(TableProperties.PARQUET_VARIANT_BUFFER_SIZE, String.valueOf(rows));
    }
    return overrides;
  }

  private PreCommitPlan commits(TableChange change) {
    String branch = options.get(WriteOptions.BRANCH);
    SnapshotRef ref = table.refs().get(branch);
    if (branch.isEmpty() || (ref != null && ref.isTag())) {
      throw invalid(
          "'%s' is %s. Name a branch".formatted(branch, ref == null ? "no name" : "a tag"));
    }
    for (String key : request.snapshotProperties().keySet()) {
      if (SummaryKeys.isReserved(key)) {
        throw invalid("snapshot property '%s' is reserved. Choose another key".formatted(key));
      }
    }
    return new PreCommitPlan(
        branch,
        change,
        table.spec(),
        Map.copyOf(request.snapshotProperties()),
        (int) options.bounded(WriteOptions.MAX_EMPTY_COMMITS, 1, Integer.MAX_VALUE),
        options.find(WriteOptions.MANIFESTS_LOCATION).orElse(null));
  }

  private TableChange change() {
    if (!options.get(WriteOptions.OVERWRITE)) {
      return new TableChange.Append();
    }
    return request.overwriteFilter() == null
        ? Overwrites.ofWrittenPartitions(table)
        : Overwrites.ofMatching(table, request.overwriteFilter());
  }

  Distribution distribution(@Nullable KeyedPlan keys) {
    if (keys != null) {
      refuseIfSet(WriteOptions.RANGE_STATISTICS, "rows go to writers by their key");
      refuseIfSet(WriteOptions.RANGE_BASE_WEIGHT, "rows go to writers by their key");
      return new Distribution.ByKey(table.schema(), keys.routing());
    }
    refuseIfSet(WriteOptions.UPSERT_DELETES, "the sink has no key");
    return switch (options.get(WriteOptions.DISTRIBUTION_MODE)) {
      case RANGE -> range();
      case HASH ->
          notRange(
              table.spec().isPartitioned()
                  ? new Distribution.Hash(table.spec())
                  : new Distribution.None());
      case NONE -> notRange(new Distribution.None());
    };
  }

  private Distribution notRange(Distribution distribution) {
    refuseIfSet(WriteOptions.RANGE_STATISTICS, "the distribution mode is not range");
    refuseIfSet(WriteOptions.RANGE_BASE_WEIGHT, "the distribution mode is not range");
    return distribution;
  }

  private Distribution range() {
    double baseWeight = options.get(WriteOptions.RANGE_BASE_WEIGHT);
    if (!Double.isFinite(baseWeight) || baseWeight < 0) {
      throw invalid(
          "option %s must be a percentage of 0 or more, got %s"
              .formatted(WriteOptions.RANGE_BASE_WEIGHT.key(), baseWeight));
    }
    SortOrder order = table.sortOrder().isSorted() ? table.sortOrder() : partitionOrder();
    if (order.isUnsorted()) {
      throw invalid(
          "range distribution needs a sort order or a partition spec. Add one, or set %s to none"
              .formatted(WriteOptions.DISTRIBUTION_MODE.key()));
    }
    return new Distribution.Range(order, options.get(WriteOptions.RANGE_STATISTICS), baseWeight);
  }

  private SortOrder partitionOrder() {
    SortOrder.Builder order = SortOrder.builderFor(table.schema());
    for (PartitionField field : table.spec().fields()) {
      if (!field.transform().isVoid()) {
        order.asc(
            Expressions.transform(
                table.schema().findColumnName(field.sourceId()), field.transform()));
      }
    }
    return order.build();
  }

  /** Looks at this sink's own options only: Flink's configuration serves other tables too. */
  private void refuseIfSet(Option<?> option, String reason) {
    if (options.find(Option.of(option.declaration())).isPresent()) {
      throw invalid(
          "option %s would have no effect, since %s. Remove it".formatted(option.key(), reason));
    }
  }

  private IllegalArgumentException invalid(@Nullable String reason) {
    return new IllegalArgumentException(cannotWrite(reason));
  }

  private UnsupportedOperationException unsupported(String reason) {
    return new UnsupportedOperationException(cannotWrite(reason));
  }

  private String cannotWrite(@Nullable String reason) {
    return "Cannot write to table %s: %s.".formatted(table.name(), reason);
  }
}
