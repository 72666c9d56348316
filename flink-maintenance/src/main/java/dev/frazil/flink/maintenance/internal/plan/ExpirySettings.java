package dev.frazil.flink.maintenance.internal.plan;

import dev.frazil.flink.internal.options.MaintenanceOptions;
import dev.frazil.flink.internal.options.Options;
import java.io.Serializable;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How snapshots expire. Where a value is null, the table's property holds.
 *
 * @param writtenSpecId the partition spec that the job's writers use, which must not be dropped
 */
public record ExpirySettings(
    @Nullable Duration maxAge,
    @Nullable Integer retainLast,
    boolean cleanMetadata,
    @Nullable Integer writtenSpecId,
    CleanupEffort effort)
    implements Serializable {

  public static ExpirySettings of(Options options, @Nullable Integer writtenSpecId) {
    return new ExpirySettings(
        options
            .boundedIfSet(MaintenanceOptions.MAX_SNAPSHOT_AGE_SECONDS, 0, Integer.MAX_VALUE)
            .map(Duration::ofSeconds)
            .orElse(null),
        options
            .boundedIfSet(MaintenanceOptions.RETAIN_LAST, 1, Integer.MAX_VALUE)
            .map(Long::intValue)
            .orElse(null),
        options.get(MaintenanceOptions.CLEAN_METADATA),
        writtenSpecId,
        CleanupEffort.of(
            options, MaintenanceOptions.EXPIRE_THREADS, MaintenanceOptions.EXPIRE_DELETE_BATCH));
  }
}
