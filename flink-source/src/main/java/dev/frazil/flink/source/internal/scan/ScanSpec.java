package dev.frazil.flink.source.internal.scan;

import dev.frazil.flink.internal.tables.TableAccess;
import java.io.Serializable;
import org.apache.iceberg.expressions.Expression;

/** All that the enumerator and the readers know of a source. */
public record ScanSpec(
    TableAccess table,
    SnapshotChoice snapshots,
    RowChoice rows,
    PlanSettings planning,
    String engine,
    int batchRows)
    implements Serializable {

  public ScanSpec narrowedBy(Expression filter) {
    return new ScanSpec(table, snapshots, rows.and(filter), planning, engine, batchRows);
  }

  public boolean isStreaming() {
    return snapshots instanceof SnapshotChoice.Follow;
  }
}
