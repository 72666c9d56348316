package dev.frazil.flink;

/** Where a streaming read begins. Afterwards it follows the table's appends. */
public enum StartingStrategy {
  /** With all rows of the current snapshot. */
  TABLE_SCAN_THEN_INCREMENTAL,
  /** With the rows that the current snapshot appended. */
  INCREMENTAL_FROM_LATEST_SNAPSHOT,
  /** With the next snapshot. */
  INCREMENTAL_FROM_LATEST_SNAPSHOT_EXCLUSIVE,
  /** With the rows that the oldest retained snapshot appended. */
  INCREMENTAL_FROM_EARLIEST_SNAPSHOT,
  /** With the rows that {@code start-snapshot-id} or {@code start-tag} appended. */
  INCREMENTAL_FROM_SNAPSHOT_ID,
  /** With the first snapshot at or after {@code start-snapshot-timestamp}. */
  INCREMENTAL_FROM_SNAPSHOT_TIMESTAMP
}
