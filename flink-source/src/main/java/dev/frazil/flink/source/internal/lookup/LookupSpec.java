package dev.frazil.flink.source.internal.lookup;

import dev.frazil.flink.internal.tables.TableAccess;
import dev.frazil.flink.source.internal.scan.RowChoice;
import dev.frazil.flink.source.internal.scan.SnapshotName;
import java.io.Serializable;
import java.util.List;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/**
 * All that a lookup join's subtasks know of its table.
 *
 * @param snapshot resolved again at each look, so a branch is followed
 * @param toOutput turns a row of the projection into one of {@code outputType}
 */
public record LookupSpec(
    TableAccess table,
    SnapshotName snapshot,
    RowChoice rows,
    MapFunction<RowData, RowData> toOutput,
    RowType outputType,
    List<KeyColumn> keys,
    CacheSettings cache,
    String engine)
    implements Serializable {

  /**
   * One column of the key.
   *
   * @param position where it stands in the output
   * @param fieldId the table's field that holds the very same values, if there is one
   */
  public record KeyColumn(int position, @Nullable Integer fieldId) implements Serializable {}
}
