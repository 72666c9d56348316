package dev.frazil.flink.source.internal.scan;

import dev.frazil.flink.internal.tables.OpenTable;
import dev.frazil.flink.internal.tables.TableAccess;
import java.io.Serializable;
import java.util.Objects;
import org.apache.flink.util.IOUtils;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expression;

/** All that the enumerator and the readers know of a source. */
public record ScanSpec(
    TableAccess table,
    String tableUuid,
    SnapshotChoice snapshots,
    RowChoice rows,
    PlanSettings planning,
    String engine,
    int batchRows)
    implements Serializable {

  /** Returns a table's identity, which is empty for the oldest tables. */
  public static String uuidOf(Table table) {
    return table instanceof HasTableOperations stored
        ? Objects.requireNonNullElse(stored.operations().current().uuid(), "")
        : table.uuid().toString();
  }

  public ScanSpec narrowedBy(Expression filter) {
    return new ScanSpec(table, tableUuid, snapshots, rows.and(filter), planning, engine, batchRows);
  }

  public boolean isStreaming() {
    return snapshots instanceof SnapshotChoice.Follow;
  }

  /** Loads the table, and makes sure that its field ids are those that the job was built with. */
  public OpenTable openTable() {
    OpenTable open = table.open();
    if (!tableUuid.isEmpty() && !tableUuid.equals(uuidOf(open.table()))) {
      IOUtils.closeQuietly(open);
      throw new IllegalStateException(
          "Table %s was dropped and made again after this job was built. Submit the job again."
              .formatted(table));
    }
    return open;
  }
}
