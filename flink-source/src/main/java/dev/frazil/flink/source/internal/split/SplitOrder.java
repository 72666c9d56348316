package dev.frazil.flink.source.internal.split;

import java.util.Objects;

/** The order in which splits are handed out: by rank, and within a rank as they were planned. */
public enum SplitOrder {
  PLANNED,
  /** By the watermark column. */
  EVENT_TIME,
  /** By snapshot, and none before all of the snapshots before it have been read. */
  COMMIT;

  /** Lower than any rank that gives a watermark. */
  public static final long UNRANKED = Long.MIN_VALUE;

  public long rank(ScanSplit split) {
    return switch (this) {
      case PLANNED -> UNRANKED;
      case EVENT_TIME -> Objects.requireNonNullElse(split.earliestMillis(), UNRANKED);
      case COMMIT -> split.changeOrInserts().step();
    };
  }
}
