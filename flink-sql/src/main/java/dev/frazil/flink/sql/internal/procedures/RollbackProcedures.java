package dev.frazil.flink.sql.internal.procedures;

import java.time.LocalDateTime;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.flink.table.annotation.ArgumentHint;
import org.apache.flink.table.annotation.DataTypeHint;
import org.apache.flink.table.procedure.ProcedureContext;
import org.apache.flink.table.procedures.Procedure;
import org.apache.flink.types.Row;
import org.apache.iceberg.ManageSnapshots;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Table;

/** The procedures that move the main branch back to one of its ancestors. */
public final class RollbackProcedures {
  private static final String RESULT =
      "ROW<previous_snapshot_id BIGINT, current_snapshot_id BIGINT>";

  private RollbackProcedures() {}

  /** {@code rollback_to_snapshot}. */
  public record ToSnapshot(Call named) implements Procedure {
    @DataTypeHint(RESULT)
    public Row[] call(
        ProcedureContext context,
        @ArgumentHint(name = "table") String table,
        @ArgumentHint(name = "snapshot_id") Long snapshotId) {
      return named.on(
          context,
          table,
          target ->
              rollBack(
                  target.table(),
                  change -> change.rollbackTo(Arguments.required("snapshot_id", snapshotId))));
    }
  }

  /** {@code rollback_to_timestamp}. */
  public record ToTimestamp(Call named) implements Procedure {
    @DataTypeHint(RESULT)
    public Row[] call(
        ProcedureContext context,
        @ArgumentHint(name = "table") String table,
        @ArgumentHint(name = "timestamp") LocalDateTime timestamp) {
      return named.on(
          context,
          table,
          target ->
              rollBack(
                  target.table(),
                  change ->
                      change.rollbackToTime(
                          target
                              .instant(Arguments.required("timestamp", timestamp))
                              .toEpochMilli())));
    }
  }

  private static List<Row> rollBack(Table table, UnaryOperator<ManageSnapshots> rollback) {
    Long previous = RefProcedures.snapshotId(table, SnapshotRef.MAIN_BRANCH);
    rollback.apply(table.manageSnapshots()).commit();
    return List.of(Row.of(previous, RefProcedures.snapshotId(table, SnapshotRef.MAIN_BRANCH)));
  }
}
