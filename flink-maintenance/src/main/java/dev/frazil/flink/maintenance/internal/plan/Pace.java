package dev.frazil.flink.maintenance.internal.plan;

import dev.frazil.flink.internal.options.MaintenanceOptions;
import dev.frazil.flink.internal.options.Option;
import dev.frazil.flink.internal.options.Options;
import java.io.Serializable;
import java.time.Duration;
import java.util.Map;

/**
 * When tasks start in a job that keeps running.
 *
 * @param lookInterval the time between looks at whether a task is due
 * @param checkInterval the time between checks whether a run has ended
 */
public record Pace(Map<Task, Schedule> schedules, Duration lookInterval, Duration checkInterval)
    implements Serializable {
  private static final Duration SHORTEST_WAIT = Duration.ofMillis(50);

  static Pace of(Options options) {
    return new Pace(
        Map.of(
            Task.REWRITE,
            new Schedule(
                amount(options, MaintenanceOptions.REWRITE_COMMITS),
                amount(options, MaintenanceOptions.REWRITE_FILES),
                amount(options, MaintenanceOptions.REWRITE_BYTES),
                seconds(options, MaintenanceOptions.REWRITE_SECONDS)),
            Task.EXPIRE,
            new Schedule(
                amount(options, MaintenanceOptions.EXPIRE_COMMITS),
                Schedule.NEVER,
                Schedule.NEVER,
                seconds(options, MaintenanceOptions.EXPIRE_SECONDS)),
            Task.ORPHANS,
            new Schedule(
                Schedule.NEVER,
                Schedule.NEVER,
                Schedule.NEVER,
                seconds(options, MaintenanceOptions.ORPHAN_SECONDS))),
        seconds(options, MaintenanceOptions.RATE_LIMIT_SECONDS),
        seconds(options, MaintenanceOptions.LOCK_CHECK_DELAY_SECONDS));
  }

  private static long amount(Options options, Option<?> option) {
    return options.bounded(option, 1, Long.MAX_VALUE);
  }

  private static Duration seconds(Options options, Option<Long> option) {
    long seconds = options.bounded(option, 0, Integer.MAX_VALUE);
    return seconds == 0 ? SHORTEST_WAIT : Duration.ofSeconds(seconds);
  }
}
