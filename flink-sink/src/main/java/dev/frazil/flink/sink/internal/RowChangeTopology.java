package dev.frazil.flink.sink.internal;

import dev.frazil.flink.internal.options.Options;
import dev.frazil.flink.internal.options.ReadOptions;
import dev.frazil.flink.internal.options.WriteOptions;
import dev.frazil.flink.internal.tables.OpenTable;
import dev.frazil.flink.internal.tables.TableAccess;
import dev.frazil.flink.sink.internal.change.CarriedColumns;
import dev.frazil.flink.sink.internal.change.ChangeRows;
import dev.frazil.flink.sink.internal.change.ChangeRules;
import dev.frazil.flink.sink.internal.change.FileEngines;
import dev.frazil.flink.sink.internal.change.RowChangeRequest;
import dev.frazil.flink.sink.internal.shuffle.Distribution;
import dev.frazil.flink.sink.internal.shuffle.Parallelism;
import dev.frazil.flink.sink.internal.write.WriterPlan;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamSink;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.BigIntType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.VarCharType;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;

/** Attaches the sink of a DELETE or an UPDATE to a batch job. */
public final class RowChangeTopology {
  private static final String UID = "frazil-row-change";

  private RowChangeTopology() {}

  public static DataStreamSink<RowData> attach(
      DataStream<RowData> rows, TableAccess access, Options options, RowChangeRequest request) {
    try (OpenTable open = access.open()) {
      Table table = open.table();
      boolean isUpdate = request.statement() == ChangeRules.Statement.UPDATE;
      RowType input = withRowId(request);
      checkLayout(rows, input, table);
      SinkPlanner planner =
          new SinkPlanner(
              new SinkRequest(
                  access, options, isUpdate ? request.columns() : null, List.of(), null, Map.of()),
              table);
      TwoPhaseSink usual =
          planner.sink(
              TypeInformation.of(RowData.class),
              null,
              change(table, options.withTableProperties(table.properties()), request));
      Parallelism writers = SinkTopology.writers(rows, options);
      Distribution distribution = isUpdate ? planner.distribution(null) : new Distribution.None();
      DataStreamSink<RowData> attached =
          distribution
              .apply(rows, request.columns(), writers, UID)
              .sinkTo(
                  new RowChangeSink(
                      usual,
                      isUpdate ? newRows(usual.writers(), input, request) : null,
                      input.getFieldCount()))
              .name(usual.target().name())
              .uid(UID);
      writers.applyTo(attached.getTransformation());
      return attached;
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot plan the change to table " + access, e);
    }
  }

  private static RowType withRowId(RowChangeRequest request) {
    List<RowType.RowField> fields = new ArrayList<>(request.columns().getFields());
    if (request.keepsRowIds()) {
      fields.add(new RowType.RowField(MetadataColumns.ROW_ID.name(), new BigIntType()));
    }
    return new RowType(fields);
  }

  /** Flink's planner puts these rows together in an unusual way, and a mistake would go unseen. */
  private static void checkLayout(DataStream<RowData> rows, RowType input, Table table) {
    List<LogicalType> fields = new ArrayList<>(input.getChildren());
    fields.addAll(List.of(VarCharType.STRING_TYPE, new BigIntType()));
    RowType expected = RowType.of(fields.toArray(LogicalType[]::new));
    if (rows.getType() instanceof InternalTypeInfo<RowData> actual
        && !RowLayouts.readAlike(actual.toLogicalType(), expected)) {
      throw new IllegalStateException(
          "Cannot change rows of table %s: Flink planned rows of type %s instead of %s."
              .formatted(
                  table.name(),
                  actual.toLogicalType().asSummaryString(),
                  expected.asSummaryString()));
    }
  }

  private static ChangeRows change(Table table, Options options, RowChangeRequest request) {
    Schema assigned = table.schema().select(request.assigned());
    return new ChangeRows(
        ChangeRules.of(request.statement(), table),
        request.snapshotId(),
        request.filter(),
        table.schema().identifierFieldIds().stream().anyMatch(id -> assigned.findField(id) != null),
        request.statement() == ChangeRules.Statement.UPDATE
            ? CarriedColumns.of(table, request.columns(), request.assigned())
            : CarriedColumns.NONE,
        new FileEngines(
            options.get(ReadOptions.ENGINE),
            options.get(WriteOptions.ENGINE),
            options.get(WriteOptions.MEMORY_BUDGET).getBytes()));
  }

  /** An updated row keeps its id, and inherits the commit's sequence number through a null. */
  private static WriterPlan newRows(WriterPlan plan, RowType input, RowChangeRequest request) {
    return !request.keepsRowIds()
        ? plan
        : new WriterPlan(
            input,
            MetadataColumns.schemaWithRowLineage(plan.schema()),
            plan.spec(),
            plan.format(),
            plan.propertyOverrides(),
            plan.targetFileSizeBytes(),
            plan.memoryBudgetBytes(),
            plan.engine());
  }
}
