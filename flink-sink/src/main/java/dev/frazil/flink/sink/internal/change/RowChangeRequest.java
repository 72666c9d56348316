package dev.frazil.flink.sink.internal.change;

import java.util.Set;
import org.apache.flink.table.types.logical.RowType;

/**
 * A DELETE or an UPDATE, as its planner asks for it. Its rows have the given columns, then the old
 * row's id if it {@link #keepsRowIds}, then the old row's file and position.
 *
 * @param columns the new rows' physical columns; a DELETE's are ignored
 * @param assigned the names of the columns that an UPDATE sets
 * @param snapshotId the snapshot that the rows come from
 */
public record RowChangeRequest(
    ChangeRules.Statement statement,
    RowType columns,
    Set<String> assigned,
    boolean keepsRowIds,
    long snapshotId,
    ReadFilter filter) {}
