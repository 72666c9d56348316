package dev.frazil.flink.maintenance.internal.cleanup;

import dev.frazil.flink.internal.options.MaintenanceOptions;
import dev.frazil.flink.internal.tables.OpenTable;
import dev.frazil.flink.internal.tables.TableAccess;
import dev.frazil.flink.maintenance.internal.plan.MaintenancePlan;
import dev.frazil.flink.maintenance.internal.plan.OrphanSettings;
import dev.frazil.flink.maintenance.internal.plan.Report;
import dev.frazil.flink.maintenance.internal.plan.Task;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.actions.DeleteOrphanFiles.PrefixMismatchMode;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.SupportsPrefixOperations;
import org.apache.iceberg.util.LocationUtil;

/** Deletes the files in a table's folder that its metadata does not lead to. */
public final class OrphanRemoval {
  /** Object stores round a file's time down to a second, and their clocks are not the job's. */
  private static final Duration CLOCK_SLACK = Duration.ofSeconds(2);

  private OrphanRemoval() {}

  /**
   * Deletes the orphans that are old enough.
   *
   * @param pendingSinceMillis the time from which on the same job may have files yet to commit
   */
  public static Report run(TableAccess access, OrphanSettings settings, long pendingSinceMillis)
      throws IOException {
    long beforeMillis =
        Math.min(System.currentTimeMillis() - settings.minAge().toMillis(), pendingSinceMillis)
            - CLOCK_SLACK.toMillis();
    try (OpenTable open = access.withPlanningThreads(settings.effort().threads()).open()) {
      FileDeleter deleter = new FileDeleter(open.table().io(), settings.effort());
      find(open, settings, beforeMillis).forEach(deleter::add);
      return deleter.finish(Task.ORPHANS);
    }
  }

  /** Returns the orphans from before a time, which must itself lie before the table was loaded. */
  public static List<String> find(OpenTable open, OrphanSettings settings, long beforeMillis) {
    Table table = open.table();
    MaintenancePlan.requireOwnFiles(table);
    if (!(table.io() instanceof SupportsPrefixOperations listing)) {
      throw new UnsupportedOperationException(
          "Cannot look for orphans of table %s: its FileIO cannot list files"
              .formatted(table.name()));
    }
    UsedFiles used = UsedFiles.of(open, settings);
    List<String> orphans = new ArrayList<>();
    // With the slash, so that the table "events" does not take in "events_v2".
    String folder =
        LocationUtil.stripTrailingSlash(
                Objects.requireNonNullElse(settings.location(), table.location()))
            + "/";
    OtherTables others = new OtherTables(table, used, folder);
    for (FileInfo file : listing.listPrefix(folder)) {
      String location = file.location();
      if (isHidden(used.pathBelow(folder, location))) {
        continue;
      }
      others.refuse(location);
      if (file.createdAtMillis() < beforeMillis
          && isOrphan(table, location, used.match(location), settings.onMismatch())) {
        orphans.add(location);
      }
    }
    return orphans;
  }

  /** Other tools keep their markers so. A partition's folder may start in the same way. */
  private static boolean isHidden(String relativePath) {
    return relativePath.endsWith("/")
        || Stream.of(relativePath.split("/"))
            .anyMatch(
                part -> (part.startsWith("_") || part.startsWith(".")) && !part.contains("="));
  }

  private static boolean isOrphan(
      Table table, String location, UsedFiles.Match match, PrefixMismatchMode onMismatch) {
    if (match == UsedFiles.Match.OTHER_PREFIX && onMismatch == PrefixMismatchMode.ERROR) {
      throw new IllegalStateException(
          "Table %s knows the file %s under another scheme or authority, so no orphan was deleted. Declare them equal with %s or %s, or set %s."
              .formatted(
                  table.name(),
                  location,
                  MaintenanceOptions.EQUAL_SCHEMES.key(),
                  MaintenanceOptions.EQUAL_AUTHORITIES.key(),
                  MaintenanceOptions.PREFIX_MISMATCH.key()));
    }
    return match == UsedFiles.Match.UNUSED
        || (match == UsedFiles.Match.OTHER_PREFIX && onMismatch == PrefixMismatchMode.DELETE);
  }
}
