package dev.frazil.flink.sql.internal.metadata;

import dev.frazil.flink.internal.filters.IcebergFilters;
import dev.frazil.flink.internal.options.IoOptions;
import dev.frazil.flink.internal.options.KnownOptions;
import dev.frazil.flink.internal.options.Option;
import dev.frazil.flink.internal.options.Options;
import dev.frazil.flink.internal.options.ReadOptions;
import dev.frazil.flink.internal.tables.TableAccess;
import dev.frazil.flink.internal.types.FlinkTypes;
import dev.frazil.flink.source.internal.metadata.MetadataReader;
import dev.frazil.flink.source.internal.metadata.MetadataScan;
import dev.frazil.flink.source.internal.scan.SnapshotChoice;
import dev.frazil.flink.sql.internal.source.GarbledFilters;
import dev.frazil.flink.sql.internal.table.PlannedTable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamSource;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.ProviderContext;
import org.apache.flink.table.connector.source.DataStreamScanProvider;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.connector.source.abilities.SupportsFilterPushDown;
import org.apache.flink.table.connector.source.abilities.SupportsLimitPushDown;
import org.apache.flink.table.connector.source.abilities.SupportsProjectionPushDown;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.utils.LogicalTypeCasts;
import org.apache.iceberg.BaseMetadataTable;
import org.apache.iceberg.MetadataTableType;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Collects what the planner pushes into a read of a metadata table. */
public final class MetadataTableSource
    implements ScanTableSource,
        SupportsProjectionPushDown,
        SupportsFilterPushDown,
        SupportsLimitPushDown {
  /** The others describe all of a table's history. */
  private static final Set<MetadataTableType> OF_ONE_SNAPSHOT =
      EnumSet.of(
          MetadataTableType.ENTRIES,
          MetadataTableType.FILES,
          MetadataTableType.DATA_FILES,
          MetadataTableType.DELETE_FILES,
          MetadataTableType.MANIFESTS,
          MetadataTableType.PARTITIONS,
          MetadataTableType.POSITION_DELETES);

  private static final List<Option<?>> SNAPSHOT_HINTS =
      List.of(
          ReadOptions.SNAPSHOT_ID,
          ReadOptions.AS_OF_TIMESTAMP,
          ReadOptions.TAG,
          ReadOptions.BRANCH);

  private final String name;
  private MetadataScan scan;

  private MetadataTableSource(String name, MetadataScan scan) {
    this.name = name;
    this.scan = scan;
  }

  public static MetadataTableSource of(PlannedTable source) {
    String name = source.table().name();
    MetadataTableType type =
        MetadataTableType.from(
            name.substring(Math.max(name.lastIndexOf('.'), name.lastIndexOf('#')) + 1));
    checkHints(source, type);
    Table described = ((BaseMetadataTable) source.table()).table();
    Schema schema = source.table().schema();
    return new MetadataTableSource(
        source.name(),
        new MetadataScan(
            TableAccess.of(source.loader(), source.options(), null).pinnedTo(described),
            type,
            snapshotId(source, described),
            schema,
            declaredColumns(source),
            Expressions.alwaysTrue(),
            Long.MAX_VALUE));
  }

  /** A connector table may declare some of the columns, in any order. */
  private static Schema declaredColumns(PlannedTable source) {
    List<Types.NestedField> fields = new ArrayList<>();
    for (Column column : source.declared().getColumns()) {
      if (column.isPhysical()) {
        Types.NestedField field = source.table().schema().asStruct().field(column.getName());
        if (field == null
            || !LogicalTypeCasts.supportsAvoidingCast(
                FlinkTypes.toFlink(field), column.getDataType().getLogicalType())) {
          throw new ValidationException(
              "The metadata table %s has no column %s. Declare its columns as DESCRIBE shows them."
                  .formatted(source.table().name(), column.asSummaryString()));
        }
        fields.add(field);
      }
    }
    return new Schema(fields);
  }

  private static void checkHints(PlannedTable source, MetadataTableType type) {
    Set<String> others = new TreeSet<>(source.given().keySet());
    KnownOptions.declaredIn(IoOptions.class).forEach(option -> others.remove(option.key()));
    if (OF_ONE_SNAPSHOT.contains(type)) {
      SNAPSHOT_HINTS.forEach(option -> others.remove(option.key()));
    }
    if (!others.isEmpty()) {
      throw new ValidationException(
          "The options %s do not apply to the metadata table %s. Remove them."
              .formatted(others, source.name()));
    }
  }

  /** Flink's settings are left out, since one that makes scans endless does not concern this. */
  private static @Nullable Long snapshotId(PlannedTable source, Table described) {
    if (SNAPSHOT_HINTS.stream().noneMatch(option -> source.given().containsKey(option.key()))) {
      return null;
    }
    SnapshotChoice.Whole choice =
        (SnapshotChoice.Whole) SnapshotChoice.of(Options.of(source.given(), new Configuration()));
    Snapshot snapshot = choice.snapshot().resolve(described);
    return snapshot == null ? null : snapshot.snapshotId();
  }

  @Override
  public ChangelogMode getChangelogMode() {
    return ChangelogMode.insertOnly();
  }

  @Override
  public boolean supportsNestedProjection() {
    return false;
  }

  @Override
  public void applyProjection(int[][] paths, DataType producedType) {
    List<Types.NestedField> columns = scan.projection().columns();
    narrow(
        new Schema(Arrays.stream(paths).map(path -> columns.get(path[0])).toList()),
        scan.filter(),
        scan.limit());
  }

  @Override
  public Result applyFilters(List<ResolvedExpression> offered) {
    List<Types.NestedField> columns = scan.projection().columns();
    GarbledFilters.refuse(name, offered, columns);
    List<ResolvedExpression> conditions = offered.stream().map(IcebergFilters::shallow).toList();
    IcebergFilters converter = new IcebergFilters(scan.schema(), columns);
    List<ResolvedExpression> used = new ArrayList<>();
    for (ResolvedExpression condition : conditions) {
      Expression filter = converter.convert(condition);
      if (filter.op() != Expression.Operation.TRUE) {
        narrow(scan.projection(), Expressions.and(scan.filter(), filter), scan.limit());
        used.add(condition);
      }
    }
    return Result.of(used, conditions);
  }

  @Override
  public void applyLimit(long rows) {
    narrow(scan.projection(), scan.filter(), Math.min(scan.limit(), rows));
  }

  private void narrow(Schema projection, Expression filter, long limit) {
    scan =
        new MetadataScan(
            scan.table(), scan.type(), scan.snapshotId(), scan.schema(), projection, filter, limit);
  }

  @Override
  public ScanRuntimeProvider getScanRuntimeProvider(ScanContext context) {
    MetadataScan planned = scan;
    return new DataStreamScanProvider() {
      @Override
      public DataStream<RowData> produceDataStream(
          ProviderContext provider, StreamExecutionEnvironment env) {
        DataStreamSource<Long> start = env.fromSequence(0, 0).setParallelism(1);
        // The planner gives a uid to the last operator only.
        provider.generateUid("frazil-metadata").ifPresent(start::uid);
        return MetadataReader.behind(start, planned);
      }

      @Override
      public boolean isBounded() {
        return true;
      }
    };
  }

  @Override
  public DynamicTableSource copy() {
    return new MetadataTableSource(name, scan);
  }

  @Override
  public String asSummaryString() {
    return "Iceberg metadata table " + name;
  }
}
