package dev.frazil.flink.source.internal.planner;

import dev.frazil.flink.source.internal.scan.RowChoice;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Binder;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.util.SnapshotUtil;

/**
 * A rewrite leaves a dropped column out of its files without changing a row. A changelog that went
 * on would later retract rows with other values than it gave them.
 */
final class DroppedColumns {
  private DroppedColumns() {}

  static void refuse(Table table, Snapshot snapshot, RowChoice rows) {
    Set<Integer> read = new TreeSet<>(TypeUtil.indexById(rows.projection().asStruct()).keySet());
    read.addAll(
        Binder.boundReferences(
            rows.schema().asStruct(), List.of(rows.filter()), rows.caseSensitive()));
    Schema written = SnapshotUtil.schemaFor(table, snapshot.snapshotId());
    for (int id : read) {
      String name = rows.schema().findColumnName(id);
      if (name != null && written.findField(id) == null && table.schema().findField(id) == null) {
        throw new HistoryException(
            "Cannot read the changes of table %s in snapshot %d: column %s, which the job reads, has been dropped. Submit the job again without that column."
                .formatted(table.name(), snapshot.snapshotId(), name));
      }
    }
  }
}
