package dev.frazil.flink.internal.options;

import static org.apache.flink.configuration.ConfigOptions.key;

import java.time.Duration;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.table.connector.source.lookup.LookupOptions.LookupCacheType;

/** The options of lookup joins. Those that start with {@code lookup.} have Flink's usual names. */
public final class LookupOptions {
  public static final Option<LookupCacheType> CACHE =
      Option.of(
          key("lookup.cache")
              .enumType(LookupCacheType.class)
              .noDefaultValue()
              .withDescription(
                  "FULL keeps all rows, PARTIAL those of recent keys, and NONE scans for each key. By default FULL, and PARTIAL once the table outgrows the budgets."));

  public static final Option<Duration> RELOAD_INTERVAL =
      Option.of(
          key("lookup.full-cache.periodic-reload.interval")
              .durationType()
              .noDefaultValue()
              .withDescription(
                  "Time between a full cache's looks for a new snapshot. By default monitor-interval."));

  public static final Option<Duration> EXPIRE_AFTER_WRITE =
      Option.of(
          key("lookup.partial-cache.expire-after-write")
              .durationType()
              .noDefaultValue()
              .withDescription(
                  "Time between a partial cache's looks for a new snapshot, which empties it. By default that of the full cache."));

  public static final Option<Long> MAX_ROWS =
      Option.of(
          key("lookup.partial-cache.max-rows")
              .longType()
              .noDefaultValue()
              .withDescription("Most rows in a partial cache. A key without rows counts as one."));

  public static final Option<Integer> MAX_RETRIES =
      Option.of(
          key("lookup.max-retries")
              .intType()
              .defaultValue(3)
              .withDescription(
                  "Further tries of a failed lookup, each on the table as it is then."));

  public static final Option<MemorySize> MEMORY_BUDGET =
      Option.everywhere(
          key("frazil.lookup.memory-budget")
              .memoryType()
              .defaultValue(MemorySize.ofMebiBytes(64))
              .withDescription("Heap for the cache of each subtask of a lookup join."));

  public static final Option<MemorySize> DISK_BUDGET =
      Option.everywhere(
          key("frazil.lookup.disk-budget")
              .memoryType()
              .defaultValue(MemorySize.ofMebiBytes(2048))
              .withDescription(
                  "Space in java.io.tmpdir for what a subtask's full cache cannot keep on the heap."));

  private LookupOptions() {}
}
