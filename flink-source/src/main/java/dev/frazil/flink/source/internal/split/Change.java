package dev.frazil.flink.source.internal.split;

import org.apache.flink.types.RowKind;

/**
 * What the rows of a split mean to a changelog.
 *
 * @param step numbers the snapshots that a job reads, in commit order
 * @param removes whether the rows leave the table, rather than enter it
 * @param netted whether other rows of the step may cancel them, or make updates of them
 */
public record Change(long step, boolean removes, boolean netted) {
  /** The rows that a read of appends had planned before it became a changelog. */
  static final Change EARLIER_INSERTS = new Change(0, false, false);

  public RowKind kind() {
    return removes ? RowKind.DELETE : RowKind.INSERT;
  }
}
