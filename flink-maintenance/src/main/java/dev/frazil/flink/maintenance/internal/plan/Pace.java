package dev.frazil.flink.maintenance.internal.plan;

import dev.frazil.flink.internal.options.MaintenanceOptions;
import dev.frazil.flink.internal.options.Option;
import dev.frazil.flink.internal.options.Options;
import dev.frazil.flink.maintenance.internal.plan.Schedule.Amount;
import java.io.Serializable;
import java.time.Duration;
import java.util.EnumMap;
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
  private static final Duration NEVER = Duration.ofSeconds(Integer.MAX_VALUE);

  public static Pace of(Options options) {
    return new Pace(
        Map.of(
            Task.REWRITE,
            schedule(
                options,
                MaintenanceOptions.REWRITE_SECONDS,
                Map.of(
                    Amount.COMMITS, MaintenanceOptions.REWRITE_COMMITS,
                    Amount.DATA_FILES, MaintenanceOptions.REWRITE_FILES,
                    Amount.FILE_BYTES, MaintenanceOptions.REWRITE_BYTES,
                    Amount.POSITION_DELETE_FILES, MaintenanceOptions.REWRITE_POSITION_DELETE_FILES,
                    Amount.POSITION_DELETES, MaintenanceOptions.REWRITE_POSITION_DELETES,
                    Amount.EQUALITY_DELETE_FILES, MaintenanceOptions.REWRITE_EQUALITY_DELETE_FILES,
                    Amount.EQUALITY_DELETES, MaintenanceOptions.REWRITE_EQUALITY_DELETES)),
            Task.CONVERT,
            schedule(
                options,
                MaintenanceOptions.CONVERT_SECONDS,
                Map.of(Amount.COMMITS, MaintenanceOptions.CONVERT_COMMITS)),
            Task.EXPIRE,
            schedule(
                options,
                MaintenanceOptions.EXPIRE_SECONDS,
                Map.of(Amount.COMMITS, MaintenanceOptions.EXPIRE_COMMITS)),
            Task.ORPHANS,
            schedule(options, MaintenanceOptions.ORPHAN_SECONDS, Map.of())),
        seconds(options, MaintenanceOptions.RATE_LIMIT_SECONDS),
        seconds(options, MaintenanceOptions.LOCK_CHECK_DELAY_SECONDS));
  }

  /** Returns whether looks are held back by more than the shortest wait. */
  public boolean limitsRate() {
    return lookInterval.compareTo(SHORTEST_WAIT) > 0;
  }

  private static Schedule schedule(
      Options options, Option<Long> interval, Map<Amount, Option<?>> triggers) {
    Map<Amount, Long> amounts = new EnumMap<>(Amount.class);
    triggers.forEach(
        (amount, option) -> {
          if (hasValue(options, option)) {
            amounts.put(amount, options.bounded(option, 1, Long.MAX_VALUE));
          }
        });
    return new Schedule(amounts, hasValue(options, interval) ? seconds(options, interval) : NEVER);
  }

  private static boolean hasValue(Options options, Option<?> option) {
    return option.declaration().hasDefaultValue() || options.find(option).isPresent();
  }

  private static Duration seconds(Options options, Option<Long> option) {
    long seconds = options.bounded(option, 0, Integer.MAX_VALUE);
    return seconds == 0 ? SHORTEST_WAIT : Duration.ofSeconds(seconds);
  }
}
