package dev.frazil.flink.source.internal.planner;

/** The table's history does not let a read go on, and trying again will not change that. */
public final class HistoryException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  HistoryException(String message) {
    super(message);
  }
}
