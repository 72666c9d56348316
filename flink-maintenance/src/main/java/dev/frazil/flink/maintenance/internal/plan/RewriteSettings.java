package dev.frazil.flink.maintenance.internal.plan;

import dev.frazil.flink.internal.options.MaintenanceOptions;
import dev.frazil.flink.internal.options.Option;
import dev.frazil.flink.internal.options.Options;
import dev.frazil.flink.internal.options.ReadOptions;
import dev.frazil.flink.internal.options.WriteOptions;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.configuration.MemorySize;
import org.apache.iceberg.Table;
import org.apache.iceberg.actions.BinPackRewriteFilePlanner;
import org.apache.iceberg.expressions.Expression;

/**
 * How files are compacted.
 *
 * @param plannerOptions the options of Iceberg's bin-pack planner
 * @param filter limits compaction to the files that may hold matching rows
 * @param maxCommits more than one only with partial progress
 * @param tasks those that are on of the two that rewrite files
 */
public record RewriteSettings(
    Map<String, String> plannerOptions,
    Expression filter,
    long maxBytes,
    boolean partialProgress,
    int maxCommits,
    String scanEngine,
    String writeEngine,
    long writerMemoryBytes,
    Set<Task> tasks)
    implements Serializable {
  private static final String PLANNER_PREFIX = MaintenanceOptions.PREFIX + "rewrite.";
  private static final List<Option<?>> PLANNER_OPTIONS =
      List.of(
          MaintenanceOptions.TARGET_FILE_SIZE,
          MaintenanceOptions.MIN_FILE_SIZE,
          MaintenanceOptions.MAX_FILE_SIZE,
          MaintenanceOptions.MIN_INPUT_FILES,
          MaintenanceOptions.DELETE_FILE_THRESHOLD,
          MaintenanceOptions.DELETE_RATIO_THRESHOLD,
          MaintenanceOptions.REWRITE_ALL,
          MaintenanceOptions.MAX_GROUP_SIZE,
          MaintenanceOptions.MAX_GROUP_FILES,
          MaintenanceOptions.MAX_FILES);

  public static RewriteSettings of(Table table, Options options, Expression filter) {
    return of(table, options, filter, Set.of(Task.REWRITE));
  }

  static RewriteSettings of(Table table, Options options, Expression filter, Set<Task> tasks) {
    Map<String, String> plannerOptions = new HashMap<>();
    for (Option<?> option : PLANNER_OPTIONS) {
      options
          .find(option)
          .ifPresent(
              value ->
                  plannerOptions.put(
                      option.key().substring(PLANNER_PREFIX.length()),
                      String.valueOf(
                          value instanceof MemorySize size ? (Object) size.getBytes() : value)));
    }
    try {
      new BinPackRewriteFilePlanner(table).init(plannerOptions);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "The options under %s do not fit: %s".formatted(PLANNER_PREFIX, e.getMessage()), e);
    }
    boolean partialProgress = options.get(MaintenanceOptions.PARTIAL_PROGRESS);
    return new RewriteSettings(
        plannerOptions,
        filter,
        options
            .boundedIfSet(MaintenanceOptions.REWRITE_MAX_BYTES, 1, Long.MAX_VALUE)
            .orElse(Long.MAX_VALUE),
        partialProgress,
        partialProgress
            ? (int)
                options.bounded(
                    MaintenanceOptions.PARTIAL_PROGRESS_MAX_COMMITS, 1, Integer.MAX_VALUE)
            : 1,
        options.get(ReadOptions.ENGINE),
        options.get(WriteOptions.ENGINE),
        options.bounded(WriteOptions.MEMORY_BUDGET, 1, Long.MAX_VALUE),
        tasks);
  }
}
