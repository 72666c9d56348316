package dev.frazil.flink.maintenance.internal.plan;

import java.io.Serializable;
import java.time.Duration;

/** A task is due when any of these amounts has been reached since it last ran. */
public record Schedule(long commits, long dataFiles, long fileBytes, Duration interval)
    implements Serializable {
  static final long NEVER = Long.MAX_VALUE;
}
