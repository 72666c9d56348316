package dev.frazil.flink.source.internal.scan;

import dev.frazil.flink.internal.options.Option;
import dev.frazil.flink.internal.options.Options;
import dev.frazil.flink.internal.options.ReadOptions;
import java.io.Serializable;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** How snapshots are found and cut into splits. */
public record PlanSettings(
    long splitBytes,
    int splitLookback,
    long fileOpenCostBytes,
    Duration monitorInterval,
    int snapshotsPerLook,
    int allowedFailures,
    ReadOptions.NonAppends nonAppends,
    FileOrder fileOrder)
    implements Serializable {

  private static final Logger LOG = LoggerFactory.getLogger(PlanSettings.class);

  public static PlanSettings of(Options options, FileOrder fileOrder) {
    // Refuses any other value.
    options.get(ReadOptions.SPLIT_ASSIGNER);
    warnIfSet(options, ReadOptions.FLIP27_SOURCE, "Frazil has no other source");
    warnIfSet(options, ReadOptions.EXPOSE_LOCALITY, "any reader takes any split");
    Duration monitorInterval = options.get(ReadOptions.MONITOR_INTERVAL);
    if (monitorInterval.toMillis() < 1) {
      throw new IllegalArgumentException(
          "Option " + ReadOptions.MONITOR_INTERVAL.key() + " must be at least 1 ms");
    }
    int allowedFailures =
        (int) options.bounded(ReadOptions.MAX_ALLOWED_PLANNING_FAILURES, -1, Integer.MAX_VALUE);
    return new PlanSettings(
        options.bounded(ReadOptions.SPLIT_SIZE, 1, Long.MAX_VALUE),
        (int) options.bounded(ReadOptions.SPLIT_LOOKBACK, 1, Integer.MAX_VALUE),
        options.bounded(ReadOptions.SPLIT_FILE_OPEN_COST, 0, Long.MAX_VALUE),
        monitorInterval,
        (int) options.bounded(ReadOptions.MAX_PLANNING_SNAPSHOT_COUNT, 1, Integer.MAX_VALUE),
        allowedFailures < 0 ? Integer.MAX_VALUE : allowedFailures,
        options.get(ReadOptions.CHANGES),
        fileOrder);
  }

  /** A whole cluster's configuration may hold these, and no result depends on them. */
  private static void warnIfSet(Options options, Option<Boolean> option, String reason) {
    if (!options.get(option).equals(option.declaration().defaultValue())) {
      LOG.warn("Option {} has no effect: {}", option.key(), reason);
    }
  }
}
