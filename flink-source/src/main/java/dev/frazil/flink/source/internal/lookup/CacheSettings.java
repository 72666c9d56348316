package dev.frazil.flink.source.internal.lookup;

import dev.frazil.flink.internal.options.LookupOptions;
import dev.frazil.flink.internal.options.Option;
import dev.frazil.flink.internal.options.Options;
import dev.frazil.flink.internal.options.ReadOptions;
import java.io.Serializable;
import java.time.Duration;
import org.apache.flink.table.connector.source.lookup.LookupOptions.LookupCacheType;
import org.jspecify.annotations.Nullable;

/**
 * How much a lookup join's subtask keeps, and for how long.
 *
 * @param type null for a full cache that gives way to a partial one
 */
public record CacheSettings(
    @Nullable LookupCacheType type,
    Duration fullInterval,
    Duration partialInterval,
    long partialRows,
    long memoryBytes,
    long diskBytes,
    int maxRetries)
    implements Serializable {
  private static final long LEAST_MEMORY_BYTES = 128 << 10;

  /** What a data file costs a cache, generously. Files get a quarter of the memory. */
  private static final int BYTES_PER_FILE = 1024;

  public static CacheSettings of(Options options) {
    LookupCacheType type = options.find(LookupOptions.CACHE).orElse(null);
    refuseUnless(options, LookupOptions.RELOAD_INTERVAL, type, LookupCacheType.FULL);
    refuseUnless(options, LookupOptions.EXPIRE_AFTER_WRITE, type, LookupCacheType.PARTIAL);
    refuseUnless(options, LookupOptions.MAX_ROWS, type, LookupCacheType.PARTIAL);
    Duration full =
        options
            .find(LookupOptions.RELOAD_INTERVAL)
            .or(() -> options.find(LookupOptions.EXPIRE_AFTER_WRITE))
            .orElse(options.get(ReadOptions.MONITOR_INTERVAL));
    boolean none = type == LookupCacheType.NONE;
    return new CacheSettings(
        type,
        full,
        none ? Duration.ZERO : options.find(LookupOptions.EXPIRE_AFTER_WRITE).orElse(full),
        none
            ? 0
            : options
                .boundedIfSet(LookupOptions.MAX_ROWS, 1, Long.MAX_VALUE)
                .orElse(Long.MAX_VALUE),
        options.bounded(LookupOptions.MEMORY_BUDGET, LEAST_MEMORY_BYTES, Long.MAX_VALUE),
        options.bounded(LookupOptions.DISK_BUDGET, 0, Long.MAX_VALUE),
        (int) options.bounded(LookupOptions.MAX_RETRIES, 0, Integer.MAX_VALUE));
  }

  private static void refuseUnless(
      Options options, Option<?> option, @Nullable LookupCacheType type, LookupCacheType needed) {
    if (type != null && type != needed && options.find(option).isPresent()) {
      throw new IllegalArgumentException(
          "Option %s has no effect under '%s'='%s'. Remove one of them."
              .formatted(option.key(), LookupOptions.CACHE.key(), type));
    }
  }

  int maxFiles() {
    return (int) Math.min(Integer.MAX_VALUE - 1, memoryBytes / 4 / BYTES_PER_FILE);
  }
}
