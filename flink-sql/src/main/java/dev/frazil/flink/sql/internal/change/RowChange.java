package dev.frazil.flink.sql.internal.change;

import dev.frazil.engine.internal.filter.ScanFilters;
import dev.frazil.flink.internal.options.Options;
import dev.frazil.flink.internal.options.WriteOptions;
import dev.frazil.flink.internal.tables.TableAccess;
import dev.frazil.flink.sink.internal.RowChangeTopology;
import dev.frazil.flink.sink.internal.change.ChangeRules;
import dev.frazil.flink.sink.internal.change.ReadFilter;
import dev.frazil.flink.sink.internal.change.RowChangeRequest;
import dev.frazil.flink.source.internal.ScanSource;
import dev.frazil.flink.source.internal.scan.RowChoice;
import dev.frazil.flink.source.internal.scan.SnapshotChoice;
import dev.frazil.flink.source.internal.scan.SnapshotName;
import dev.frazil.flink.sql.internal.table.PlannedTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamSink;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.streaming.api.transformations.SourceTransformation;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.connector.ProviderContext;
import org.apache.flink.table.connector.sink.DataStreamSinkProvider;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;

/** A DELETE or an UPDATE that runs as a job, row by row. */
final class RowChange implements DataStreamSinkProvider {
  private final ChangeRules.Statement statement;
  private final PlannedTable target;
  private final Set<String> assigned;
  private final StatementScans scans;
  private final boolean keepsRowIds;

  RowChange(
      ChangeRules.Statement statement,
      PlannedTable target,
      List<Column> assigned,
      StatementScans scans) {
    for (Column column : assigned) {
      if (!column.isPhysical()) {
        throw new ValidationException(
            "Cannot SET column %s of table %s, since it is not stored."
                .formatted(column.getName(), target.name()));
      }
    }
    this.statement = statement;
    this.target = target;
    this.assigned = assigned.stream().map(Column::getName).collect(Collectors.toSet());
    this.scans = scans;
    this.keepsRowIds =
        statement == ChangeRules.Statement.UPDATE && TableUtil.supportsRowLineage(target.table());
    refuseUncheckedKey();
  }

  /** The committer keeps only the stored key unique, and a connector table may declare another. */
  private void refuseUncheckedKey() {
    List<String> key = declaredKey();
    if (key.stream().anyMatch(assigned::contains)
        && !Set.copyOf(key).equals(target.table().schema().identifierFieldNames())) {
      throw new ValidationException(
          "Cannot SET a column of the primary key %s of table %s, since the Iceberg table does not have that key. Give it the key, or declare none."
              .formatted(key, target.name()));
    }
  }

  private List<String> declaredKey() {
    return target.declared().getPrimaryKey().map(key -> key.getColumns()).orElse(List.of());
  }

  /** Returns the fields of the rows that Flink must deliver. */
  List<Column> requiredColumns() {
    List<Column> columns = new ArrayList<>(physicalColumns());
    if (keepsRowIds) {
      columns.add(AddressColumn.ROW_ID.in(target));
    }
    columns.add(AddressColumn.FILE.in(target));
    columns.add(AddressColumn.POSITION.in(target));
    return columns;
  }

  /** A DELETE needs none, but Flink may be set to shuffle a sink's rows by their primary key. */
  private List<Column> physicalColumns() {
    List<String> key = declaredKey();
    return target.declared().getColumns().stream()
        .filter(Column::isPhysical)
        .filter(
            column -> statement == ChangeRules.Statement.UPDATE || key.contains(column.getName()))
        .toList();
  }

  @Override
  public DataStreamSink<?> consumeDataStream(ProviderContext provider, DataStream<RowData> rows) {
    Snapshot snapshot = scans.snapshot();
    if (snapshot == null) {
      // The table had no rows when the statement began.
      return rows.sinkTo(new DiscardingSink<>());
    }
    Map<String, String> given = new HashMap<>(target.given());
    given.putAll(scans.target().given());
    given.put(WriteOptions.BRANCH.key(), scans.branch());
    // It says how an INSERT finds old rows, and here they are known.
    given.remove(WriteOptions.UPSERT_DELETES.key());
    Options options = Options.of(given, target.flinkConfig());
    return RowChangeTopology.attach(
        rows,
        TableAccess.of(target.loader(), options, null).pinnedTo(scans.target().table()),
        options,
        new RowChangeRequest(
            statement,
            (RowType) ResolvedSchema.of(physicalColumns()).toPhysicalRowDataType().getLogicalType(),
            assigned,
            keepsRowIds,
            snapshot.snapshotId(),
            readBy(rows, snapshot)));
  }

  /** Takes the filters from the job's sources, since the planner tries out many that it drops. */
  private ReadFilter readBy(DataStream<RowData> rows, Snapshot snapshot) {
    SnapshotChoice pinned = new SnapshotChoice.Whole(new SnapshotName.Id(snapshot.snapshotId()));
    Schema schema = target.table().schema();
    Expression read = Expressions.alwaysFalse();
    for (Transformation<?> step : rows.getTransformation().getTransitivePredecessors()) {
      if (step instanceof SourceTransformation<?, ?, ?> source
          && source.getSource() instanceof ScanSource scan
          && scan.spec().snapshots().equals(pinned)) {
        RowChoice choice = scan.spec().rows();
        read =
            Expressions.or(
                read, new ScanFilters(choice.filter(), choice.schema(), true).forFiles(schema));
      }
    }
    return ReadFilter.of(schema, read);
  }
}
