package dev.frazil.flink.sql.internal.procedures;

import dev.frazil.flink.internal.options.KnownOptions;
import dev.frazil.flink.internal.options.MaintenanceOptions;
import dev.frazil.flink.internal.options.Option;
import dev.frazil.flink.internal.options.WriteOptions;
import dev.frazil.flink.maintenance.internal.flow.MaintenanceFlow;
import dev.frazil.flink.maintenance.internal.flow.Messages;
import dev.frazil.flink.maintenance.internal.flow.Mode;
import dev.frazil.flink.maintenance.internal.plan.MaintenancePlan;
import dev.frazil.flink.maintenance.internal.plan.Report;
import dev.frazil.flink.maintenance.internal.plan.Report.Count;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.flink.table.annotation.ArgumentHint;
import org.apache.flink.table.annotation.DataTypeHint;
import org.apache.flink.table.procedure.ProcedureContext;
import org.apache.flink.table.procedures.Procedure;
import org.apache.flink.types.Row;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;

/** {@code rewrite_data_files}. */
public record RewriteDataFilesProcedure(Call named) implements Procedure {
  private static final String REWRITE_PREFIX = MaintenanceOptions.PREFIX + "rewrite.";

  /** Spark's names, which are those of the maintenance options without their prefix. */
  private static final Map<String, Option<?>> OPTIONS = options();

  @DataTypeHint(
      "ROW<rewritten_data_files_count INT, added_data_files_count INT, rewritten_bytes_count BIGINT,"
          + " failed_data_files_count INT, removed_delete_files_count INT>")
  public Row[] call(
      ProcedureContext context,
      @ArgumentHint(name = "table") String table,
      @ArgumentHint(name = "strategy", isOptional = true) @Nullable String strategy,
      @ArgumentHint(name = "sort_order", isOptional = true) @Nullable String sortOrder,
      @ArgumentHint(name = "options", isOptional = true) @Nullable String options,
      @ArgumentHint(name = "where", isOptional = true) @Nullable String where,
      @ArgumentHint(name = "branch", isOptional = true) @Nullable String branch) {
    return named.on(
        context,
        table,
        target -> {
          if (strategy != null && !strategy.strip().equalsIgnoreCase("binpack")) {
            throw new IllegalArgumentException(
                "the strategy '%s' is not supported. The only one is 'binpack'."
                    .formatted(strategy));
          }
          Arguments.refuse("sort_order", sortOrder, "compaction does not sort rows");
          Map<String, String> given = onlyCompaction(options);
          given.put(WriteOptions.BRANCH.key(), existingBranch(target, branch));
          Expression filter =
              where == null
                  ? Expressions.alwaysTrue()
                  : WhereClause.toIceberg(
                      where,
                      target.table().schema(),
                      context.getExecutionEnvironment().getConfiguration());
          MaintenancePlan plan =
              MaintenancePlan.of(
                  target.access(), target.table(), target.options(given), null, filter);
          List<byte[]> reports =
              target.inJob(
                  "Rewrite data files of", start -> MaintenanceFlow.attach(start, plan, Mode.ONCE));
          return List.of(
              result(
                  Messages.decode(reports.get(0), Report.class),
                  Objects.requireNonNull(plan.rewrite()).partialProgress()));
        });
  }

  private static Map<String, Option<?>> options() {
    Map<String, Option<?>> options = new TreeMap<>();
    for (Option<?> option : KnownOptions.declaredIn(MaintenanceOptions.class)) {
      String key = option.key();
      if (key.startsWith(REWRITE_PREFIX)
          && !key.contains(".schedule.")
          && !option.equals(MaintenanceOptions.REWRITE)) {
        options.put(key.substring(REWRITE_PREFIX.length()), option);
      }
    }
    options.put("max-concurrent-file-group-rewrites", MaintenanceOptions.PARALLELISM);
    return options;
  }

  /** The session or the table may turn other tasks on, for the jobs that write it. */
  private static Map<String, String> onlyCompaction(@Nullable String options) {
    Map<String, String> given = new HashMap<>();
    Stream.of(MaintenanceOptions.CONVERT, MaintenanceOptions.EXPIRE, MaintenanceOptions.ORPHANS)
        .forEach(task -> given.put(task.key(), "false"));
    given.put(MaintenanceOptions.REWRITE.key(), "true");
    Arguments.map("options", options)
        .forEach(
            (key, value) -> {
              Option<?> option = OPTIONS.get(key);
              if (option == null) {
                throw new IllegalArgumentException(
                    "the option '%s' is unknown or not supported. The options are %s."
                        .formatted(key, OPTIONS.keySet()));
              }
              given.put(option.key(), value);
            });
    return given;
  }

  private static String existingBranch(Target target, @Nullable String branch) {
    if (branch == null) {
      return SnapshotRef.MAIN_BRANCH;
    }
    SnapshotRef ref = target.table().refs().get(branch);
    if (ref == null ? !branch.equals(SnapshotRef.MAIN_BRANCH) : ref.isTag()) {
      throw new IllegalArgumentException("it has no branch '%s'.".formatted(branch));
    }
    return branch;
  }

  private static Row result(Report report, boolean partialProgress) {
    boolean committed = count(report, Count.REMOVED_FILES) > 0;
    if (!report.failures().isEmpty() && !(partialProgress && committed)) {
      throw new IllegalStateException(String.join("; ", report.failures()));
    }
    return Row.of(
        count(report, Count.REMOVED_FILES),
        count(report, Count.ADDED_FILES),
        report.counts().getOrDefault(Count.REMOVED_BYTES, 0L),
        count(report, Count.FAILED_FILES),
        count(report, Count.REMOVED_DELETE_FILES));
  }

  private static int count(Report report, Count count) {
    return Math.toIntExact(report.counts().getOrDefault(count, 0L));
  }
}
