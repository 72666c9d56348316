package dev.frazil.flink.sql.internal.source;

import dev.frazil.flink.internal.tables.OpenTable;
import dev.frazil.flink.internal.tables.TableAccess;
import dev.frazil.flink.source.internal.scan.SnapshotName;
import dev.frazil.flink.sql.internal.table.PlannedTable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.expressions.AggregateExpression;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Answers COUNT, MIN and MAX over a whole snapshot from its manifests. */
final class MetadataAggregates {
  /** The planner's classes are hidden from connectors, so its functions are known by name. */
  private static final String PLANNER_FUNCTIONS =
      "org.apache.flink.table.planner.functions.aggfunctions.";

  private MetadataAggregates() {}

  /** Returns one value for each call, or null unless every one of them is exact. */
  static @Nullable RowData compute(
      PlannedTable source,
      SnapshotName name,
      List<Types.NestedField> input,
      List<AggregateExpression> calls) {
    List<FileAggregate> aggregates = new ArrayList<>();
    for (AggregateExpression call : calls) {
      FileAggregate aggregate = aggregateOf(call, input);
      if (aggregate == null) {
        return null;
      }
      aggregates.add(aggregate);
    }
    // Where all calls are counts, the planner passes COUNT(any expression) off as COUNT(a column).
    if (aggregates.stream().anyMatch(FileAggregate.CountValues.class::isInstance)
        && aggregates.stream().noneMatch(FileAggregate.Extreme.class::isInstance)) {
      return null;
    }
    try (OpenTable open = TableAccess.of(source.loader(), source.options(), null).open()) {
      Snapshot snapshot = name.resolve(open.table());
      if (snapshot != null && !addFiles(open, snapshot, aggregates)) {
        return null;
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read the manifests of table " + source.name(), e);
    }
    return GenericRowData.of(aggregates.stream().map(FileAggregate::result).toArray());
  }

  private static boolean addFiles(OpenTable open, Snapshot snapshot, List<FileAggregate> aggregates)
      throws IOException {
    TableScan scan =
        open.table().newScan().useSnapshot(snapshot.snapshotId()).planWith(open.planningPool());
    if (!aggregates.stream().allMatch(FileAggregate.CountRows.class::isInstance)) {
      scan = scan.includeColumnStats();
    }
    try (CloseableIterable<FileScanTask> tasks = scan.planFiles()) {
      for (FileScanTask task : tasks) {
        for (FileAggregate aggregate : aggregates) {
          if (!aggregate.add(task)) {
            return false;
          }
        }
      }
    }
    return true;
  }

  private static @Nullable FileAggregate aggregateOf(
      AggregateExpression call, List<Types.NestedField> input) {
    String function = call.getFunctionDefinition().getClass().getName();
    if (call.isDistinct() || call.isApproximate() || call.getFilterExpression().isPresent()) {
      return null;
    }
    if (function.equals(PLANNER_FUNCTIONS + "Count1AggFunction")) {
      return new FileAggregate.CountRows();
    }
    if (call.getArgs().size() != 1 || call.getArgs().get(0).getFieldIndex() >= input.size()) {
      return null;
    }
    Types.NestedField field = input.get(call.getArgs().get(0).getFieldIndex());
    if (function.equals(PLANNER_FUNCTIONS + "CountAggFunction")) {
      return field.type().isPrimitiveType() ? new FileAggregate.CountValues(field.fieldId()) : null;
    }
    boolean isMax = function.startsWith(PLANNER_FUNCTIONS + "MaxAggFunction$");
    boolean isMin = function.startsWith(PLANNER_FUNCTIONS + "MinAggFunction$");
    return (isMin || isMax) && FileAggregate.Extreme.hasExactBounds(field.type())
        ? new FileAggregate.Extreme(field, isMax)
        : null;
  }
}
