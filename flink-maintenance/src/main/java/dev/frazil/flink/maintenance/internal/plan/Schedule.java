package dev.frazil.flink.maintenance.internal.plan;

import java.io.Serializable;
import java.time.Duration;
import java.util.Map;

/** A task is due when any of these amounts has been reached since it last ran. */
public record Schedule(Map<Amount, Long> amounts, Duration interval) implements Serializable {
  /** What commits add up to. */
  public enum Amount {
    COMMITS,
    DATA_FILES,
    FILE_BYTES,
    POSITION_DELETE_FILES,
    POSITION_DELETES,
    EQUALITY_DELETE_FILES,
    EQUALITY_DELETES
  }
}
