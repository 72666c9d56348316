package dev.frazil.flink.source.internal.planner;

import dev.frazil.flink.source.internal.scan.ScanSpec;

/** The table's history does not let a read go on, and trying again will not change that. */
public final class HistoryException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  HistoryException(String message) {
    super(message);
  }

  static HistoryException plannedOtherwise(ScanSpec spec, Progress progress) {
    return new HistoryException(
        ("Cannot go on reading table %s: the state was taken in the middle of snapshot %d, with another order of splits"
                + " or another filter. Restore it as it was, and take a savepoint when the job has caught up.")
            .formatted(spec.table(), progress.snapshotId()));
  }
}
