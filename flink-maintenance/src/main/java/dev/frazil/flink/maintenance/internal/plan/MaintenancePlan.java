package dev.frazil.flink.maintenance.internal.plan;

import dev.frazil.flink.internal.options.MaintenanceOptions;
import dev.frazil.flink.internal.options.Options;
import dev.frazil.flink.internal.options.WriteOptions;
import dev.frazil.flink.internal.tables.TableAccess;
import java.io.Serializable;
import java.util.EnumSet;
import java.util.Set;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.util.PropertyUtil;
import org.jspecify.annotations.Nullable;

/**
 * The maintenance of one table. A task whose settings are null is off.
 *
 * @param branch the branch to compact
 * @param parallelism how many subtasks rewrite files; null leaves it to the job
 */
public record MaintenancePlan(
    TableAccess table,
    String branch,
    @Nullable RewriteSettings rewrite,
    @Nullable ExpirySettings expiry,
    @Nullable OrphanSettings orphans,
    Pace pace,
    @Nullable Integer parallelism,
    @Nullable String slotSharingGroup)
    implements Serializable {

  /**
   * Reads the options, with the table's properties under them.
   *
   * @param writtenSpecId the partition spec that the same job writes with, if it writes
   */
  public static MaintenancePlan of(
      TableAccess access, Table table, Options options, @Nullable Integer writtenSpecId) {
    return of(access, table, options, writtenSpecId, Expressions.alwaysTrue());
  }

  /** Limits compaction to the files that may hold rows that match a filter. */
  public static MaintenancePlan of(
      TableAccess access,
      Table table,
      Options options,
      @Nullable Integer writtenSpecId,
      Expression filter) {
    Set<Task> rewrites = EnumSet.noneOf(Task.class);
    if (options
        .find(MaintenanceOptions.REWRITE)
        .orElse(options.get(MaintenanceOptions.COMPACTION_ENABLED))) {
      rewrites.add(Task.REWRITE);
    }
    if (options.get(MaintenanceOptions.CONVERT)) {
      refuseStagingBranch(table, options);
      rewrites.add(Task.CONVERT);
    }
    boolean expires = options.get(MaintenanceOptions.EXPIRE);
    boolean removesOrphans = options.get(MaintenanceOptions.ORPHANS);
    if (expires || removesOrphans) {
      requireOwnFiles(table);
    }
    return new MaintenancePlan(
        access.pinnedTo(table),
        options.get(WriteOptions.BRANCH),
        rewrites.isEmpty() ? null : RewriteSettings.of(table, options, filter, rewrites),
        expires ? ExpirySettings.of(options, writtenSpecId) : null,
        removesOrphans ? OrphanSettings.of(options) : null,
        Pace.of(options),
        options
            .boundedIfSet(MaintenanceOptions.PARALLELISM, 1, Short.MAX_VALUE)
            .map(Long::intValue)
            .orElse(null),
        options.find(MaintenanceOptions.SLOT_SHARING_GROUP).orElse(null));
  }

  private static void refuseStagingBranch(Table table, Options options) {
    String branch = options.get(WriteOptions.BRANCH);
    String target = options.find(MaintenanceOptions.CONVERT_TARGET_BRANCH).orElse(branch);
    if (!target.equals(branch)) {
      throw new IllegalArgumentException(
          ("Option %s names branch '%s' of table %s, but the job works on '%s'. Upserts need no"
                  + " staging branch, since they commit no equality deletes. Let the old job convert"
                  + " what it has staged, and then set option %s to '%s'.")
              .formatted(
                  MaintenanceOptions.CONVERT_TARGET_BRANCH.key(),
                  target,
                  table.name(),
                  branch,
                  WriteOptions.BRANCH.key(),
                  target));
    }
  }

  /** Refuses a table that has declared its files shared. */
  public static void requireOwnFiles(Table table) {
    if (!PropertyUtil.propertyAsBoolean(
        table.properties(), TableProperties.GC_ENABLED, TableProperties.GC_ENABLED_DEFAULT)) {
      throw new IllegalArgumentException(
          "Cannot delete files of table %s: its property %s is false, so other tables may use them"
              .formatted(table.name(), TableProperties.GC_ENABLED));
    }
  }

  public Set<Task> tasks() {
    Set<Task> tasks = EnumSet.noneOf(Task.class);
    if (rewrite != null) {
      tasks.addAll(rewrite.tasks());
    }
    if (expiry != null) {
      tasks.add(Task.EXPIRE);
    }
    if (orphans != null) {
      tasks.add(Task.ORPHANS);
    }
    return tasks;
  }
}
