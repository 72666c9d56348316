package dev.frazil.flink.source.internal.scan;

import dev.frazil.flink.internal.options.ReadOptions;
import dev.frazil.flink.internal.tables.TableAccess;
import dev.frazil.flink.source.internal.split.SplitOrder;
import java.io.Serializable;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expression;

/**
 * All that the enumerator and the readers know of a source.
 *
 * @param binaryRows whether to emit Flink's binary rows where the columns allow it, and not views
 */
public record ScanSpec(
    TableAccess table,
    SnapshotChoice snapshots,
    RowChoice rows,
    PlanSettings planning,
    String engine,
    int batchRows,
    boolean binaryRows)
    implements Serializable {

  public ScanSpec narrowedBy(Expression filter) {
    return new ScanSpec(
        table, snapshots, rows.and(filter), planning, engine, batchRows, binaryRows);
  }

  public ScanSpec reading(Schema projection) {
    return new ScanSpec(
        table, snapshots, rows.reading(projection), planning, engine, batchRows, binaryRows);
  }

  public ScanSpec withBinaryRows() {
    return new ScanSpec(table, snapshots, rows, planning, engine, batchRows, true);
  }

  public boolean isChangelog() {
    return isStreaming() && planning.nonAppends() == ReadOptions.NonAppends.CHANGELOG;
  }

  public SplitOrder splitOrder() {
    if (isChangelog()) {
      return SplitOrder.COMMIT;
    }
    return planning.fileOrder().watermark() == null ? SplitOrder.PLANNED : SplitOrder.EVENT_TIME;
  }

  public boolean isStreaming() {
    return snapshots instanceof SnapshotChoice.Follow;
  }
}
