package dev.frazil.flink.sql.internal.procedures;

import dev.frazil.flink.internal.options.MaintenanceOptions;
import dev.frazil.flink.maintenance.internal.cleanup.OrphanRemoval;
import dev.frazil.flink.maintenance.internal.cleanup.RequestedCleanup;
import dev.frazil.flink.maintenance.internal.plan.MaintenancePlan;
import dev.frazil.flink.maintenance.internal.plan.OrphanSettings;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.table.annotation.ArgumentHint;
import org.apache.flink.table.annotation.DataTypeHint;
import org.apache.flink.table.procedure.ProcedureContext;
import org.apache.flink.table.procedures.Procedure;
import org.apache.flink.types.Row;
import org.jspecify.annotations.Nullable;

/** {@code remove_orphan_files}. */
public record RemoveOrphanFilesProcedure(Call named) implements Procedure {
  private static final Duration SAFE_AGE = Duration.ofDays(1);

  @DataTypeHint("ROW<orphan_file_location STRING>")
  public Row[] call(
      ProcedureContext context,
      @ArgumentHint(name = "table") String table,
      @ArgumentHint(name = "older_than", isOptional = true) @Nullable LocalDateTime olderThan,
      @ArgumentHint(name = "location", isOptional = true) @Nullable String location,
      @ArgumentHint(name = "dry_run", isOptional = true) @Nullable Boolean dryRun,
      @ArgumentHint(name = "max_concurrent_deletes", isOptional = true)
          @Nullable Integer maxConcurrentDeletes,
      @ArgumentHint(name = "file_list_view", isOptional = true) @Nullable String fileListView,
      @ArgumentHint(name = "equal_schemes", isOptional = true) @Nullable String equalSchemes,
      @ArgumentHint(name = "equal_authorities", isOptional = true)
          @Nullable String equalAuthorities,
      @ArgumentHint(name = "prefix_mismatch_mode", isOptional = true) @Nullable String onMismatch,
      @ArgumentHint(name = "prefix_listing", isOptional = true) @Nullable Boolean prefixListing,
      @ArgumentHint(name = "stream_results", isOptional = true) @Nullable Boolean streamResults) {
    return named.on(
        context,
        table,
        target -> {
          Arguments.refuseSparkTuning(maxConcurrentDeletes, streamResults);
          Arguments.refuse(
              "file_list_view", fileListView, "a procedure cannot see the session's views");
          if (Boolean.FALSE.equals(prefixListing)) {
            Arguments.refuse(
                "prefix_listing", false, "files are always listed through the table's FileIO");
          }
          MaintenancePlan.requireOwnFiles(target.table());
          Map<String, String> given = new HashMap<>();
          Arguments.putIfGiven(given, MaintenanceOptions.ORPHAN_LOCATION, location);
          Arguments.putIfGiven(given, MaintenanceOptions.EQUAL_SCHEMES, equalSchemes);
          Arguments.putIfGiven(given, MaintenanceOptions.EQUAL_AUTHORITIES, equalAuthorities);
          Arguments.putIfGiven(given, MaintenanceOptions.PREFIX_MISMATCH, onMismatch);
          OrphanSettings settings = OrphanSettings.of(target.options(given));
          boolean deletes = !Boolean.TRUE.equals(dryRun);
          long beforeMillis =
              before(
                      olderThan == null ? null : target.instant(olderThan),
                      settings.minAge(),
                      deletes)
                  .toEpochMilli();
          return target.inJob(
              "Remove orphan files of",
              settings.effort().threads(),
              Types.ROW(Types.STRING),
              open -> {
                List<String> orphans = OrphanRemoval.find(open, settings, beforeMillis);
                if (deletes) {
                  RequestedCleanup.deleteOrphans(open, settings.effort(), orphans);
                }
                return orphans.stream().map(Row::of).toList();
              });
        });
  }

  private static Instant before(@Nullable Instant olderThan, Duration minAge, boolean deletes) {
    Instant now = Instant.now();
    if (olderThan == null) {
      return now.minus(minAge);
    }
    Instant latest = now.minus(minAge.compareTo(SAFE_AGE) < 0 ? minAge : SAFE_AGE);
    if (deletes && olderThan.isAfter(latest)) {
      throw new IllegalArgumentException(
          "older_than must be %s or earlier, since a writer may yet commit younger files. If none is at work, lower %s."
              .formatted(latest, MaintenanceOptions.ORPHAN_MIN_AGE_SECONDS.key()));
    }
    return olderThan;
  }
}
