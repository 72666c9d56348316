package dev.frazil.flink.sql.internal.source;

import dev.frazil.flink.internal.filters.IcebergFilters;
import dev.frazil.flink.internal.options.Options;
import dev.frazil.flink.internal.options.ReadOptions;
import dev.frazil.flink.source.internal.scan.SnapshotChoice;
import dev.frazil.flink.sql.internal.change.StatementScans;
import dev.frazil.flink.sql.internal.table.PlannedTable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.LookupTableSource;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.connector.source.abilities.SupportsAggregatePushDown;
import org.apache.flink.table.connector.source.abilities.SupportsDynamicFiltering;
import org.apache.flink.table.connector.source.abilities.SupportsFilterPushDown;
import org.apache.flink.table.connector.source.abilities.SupportsLimitPushDown;
import org.apache.flink.table.connector.source.abilities.SupportsProjectionPushDown;
import org.apache.flink.table.connector.source.abilities.SupportsReadingMetadata;
import org.apache.flink.table.connector.source.abilities.SupportsSourceWatermark;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.expressions.AggregateExpression;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Collects what the planner pushes into a scan of a table. */
public final class FrazilTableSource
    implements ScanTableSource,
        LookupTableSource,
        SupportsProjectionPushDown,
        SupportsReadingMetadata,
        SupportsFilterPushDown,
        SupportsLimitPushDown,
        SupportsSourceWatermark,
        SupportsAggregatePushDown,
        SupportsDynamicFiltering {
  private static final long NO_LIMIT = -1;

  private PlannedTable source;
  private SnapshotChoice snapshots;
  private final List<Expression> filters = new ArrayList<>();
  private final Set<List<String>> joinKeys = new HashSet<>();
  private OutputColumns columns;
  private long limit;
  private @Nullable String watermarkColumn;
  private @Nullable RowType aggregateType;
  private @Nullable RowData aggregates;
  private @Nullable StatementScans statement;

  public static FrazilTableSource of(PlannedTable table) {
    FrazilTableSource scan = new FrazilTableSource(StatementScans.repin(table));
    scan.statement = StatementScans.join(scan.source, scan::repoint);
    return scan;
  }

  private FrazilTableSource(PlannedTable source) {
    Options options = source.options();
    this.source = source;
    this.snapshots = SnapshotChoice.of(options);
    this.columns = OutputColumns.of(source);
    this.limit = options.bounded(ReadOptions.LIMIT, NO_LIMIT, Long.MAX_VALUE);
  }

  private FrazilTableSource(FrazilTableSource other) {
    this.source = other.source;
    this.snapshots = other.snapshots;
    this.filters.addAll(other.filters);
    this.joinKeys.addAll(other.joinKeys);
    this.columns = other.columns;
    this.limit = other.limit;
    this.watermarkColumn = other.watermarkColumn;
    this.aggregateType = other.aggregateType;
    this.aggregates = other.aggregates;
    this.statement = other.statement;
  }

  private void repoint(PlannedTable pinned) {
    source = pinned;
    snapshots = SnapshotChoice.of(pinned.options());
  }

  @Override
  public ChangelogMode getChangelogMode() {
    return StreamSettings.changelogMode(source);
  }

  @Override
  public void applySourceWatermark() {
    watermarkColumn = StreamSettings.watermarkColumn(source);
  }

  @Override
  public boolean supportsNestedProjection() {
    return true;
  }

  @Override
  public void applyProjection(int[][] paths, DataType producedType) {
    columns = columns.project(paths);
  }

  @Override
  public Map<String, DataType> listReadableMetadata() {
    return MetadataKeys.types(source);
  }

  @Override
  public void applyReadableMetadata(List<String> keys, DataType producedType) {
    columns = columns.withMetadata(source.table(), keys);
  }

  /** Flink keeps every filter, since Iceberg's differ from SQL's on NULL, NaN and rounding. */
  @Override
  public Result applyFilters(List<ResolvedExpression> offered) {
    GarbledFilters.refuse(source.name(), offered, columns.physical());
    List<ResolvedExpression> conditions = offered.stream().map(IcebergFilters::shallow).toList();
    IcebergFilters converter = new IcebergFilters(filterSchema(), columns.physical());
    List<ResolvedExpression> used = new ArrayList<>();
    for (ResolvedExpression condition : conditions) {
      Expression filter = converter.convert(condition);
      if (filter.op() != Expression.Operation.TRUE) {
        filters.add(filter);
        used.add(condition);
      }
    }
    return Result.of(used, conditions);
  }

  @Override
  public void applyLimit(long rows) {
    limit = limit == NO_LIMIT ? rows : Math.min(limit, rows);
  }

  @Override
  public boolean applyAggregates(
      List<int[]> groupingSets, List<AggregateExpression> calls, DataType producedType) {
    aggregateType = (RowType) producedType.getLogicalType();
    if (filters.isEmpty()
        && limit == NO_LIMIT
        && columns.isAsStored()
        && groupingSets.stream().allMatch(keys -> keys.length == 0)
        && snapshots instanceof SnapshotChoice.Whole whole) {
      aggregates = MetadataAggregates.compute(source, whole.snapshot(), columns.physical(), calls);
    }
    return aggregates != null;
  }

  /** Flink sends a join's keys only to a source that no other operator follows. */
  @Override
  public List<String> listAcceptedFilterFields() {
    if (!columns.isFlat() || !JoinKeyFilter.canRun()) {
      return List.of();
    }
    Set<Integer> partitionColumns = source.table().spec().identitySourceIds();
    Schema schema = filterSchema();
    return columns.physical().stream()
        .filter(field -> partitionColumns.contains(field.fieldId()))
        .filter(field -> field.type().equals(schema.findType(field.fieldId())))
        .map(Types.NestedField::name)
        .toList();
  }

  @Override
  public void applyDynamicFiltering(List<String> fields) {
    joinKeys.add(List.copyOf(fields));
  }

  /** The planner may share this source among joins, and keys do not say which join sent them. */
  private @Nullable JoinKeyFilter joinKeyFilter() {
    if (joinKeys.size() != 1) {
      return null;
    }
    Types.StructType table = columns.schema().asStruct();
    return new JoinKeyFilter(
        filterSchema(),
        joinKeys.iterator().next().stream().map(name -> table.field(name).fieldId()).toList());
  }

  /** Under time travel, filters use the names of that time. */
  private Schema filterSchema() {
    return snapshots.schema(source.table());
  }

  @Override
  public ScanRuntimeProvider getScanRuntimeProvider(ScanContext context) {
    if (aggregateType == null) {
      return new TableScanProvider(
          source, columns, List.copyOf(filters), limit, watermarkColumn, joinKeyFilter());
    }
    if (aggregates == null) {
      // The planner drops a source that declines an aggregate, but a compiled plan does not ask.
      throw new ValidationException(
          "This plan takes an aggregate from the metadata of table %s, which no longer gives it exactly. Compile the plan again."
              .formatted(source.name()));
    }
    return new SingleRowProvider(aggregates, aggregateType);
  }

  @Override
  public LookupRuntimeProvider getLookupRuntimeProvider(LookupContext context) {
    return Lookups.provider(source, columns, filters, context.getKeys());
  }

  @Override
  public DynamicTableSource copy() {
    return new FrazilTableSource(this);
  }

  @Override
  public String asSummaryString() {
    return "Iceberg table " + source.name();
  }
}
