package dev.frazil.flink.maintenance.internal.cleanup;

import dev.frazil.flink.internal.tables.OpenTable;
import dev.frazil.flink.maintenance.internal.plan.CleanupEffort;
import dev.frazil.flink.maintenance.internal.plan.Report;
import dev.frazil.flink.maintenance.internal.plan.Task;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.ExpireSnapshots;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.ReachableFileUtil;
import org.apache.iceberg.Table;
import org.apache.iceberg.util.Tasks;

/** Clean-ups for a user who waits for them, and is told what they deleted. */
public final class RequestedCleanup {
  private static final long NO_SNAPSHOT = -1;

  /** The kinds of files that expiry deletes. Deletion vectors count as position deletes. */
  public enum Kind {
    DATA,
    POSITION_DELETES,
    EQUALITY_DELETES,
    MANIFEST,
    MANIFEST_LIST,
    STATISTICS
  }

  private RequestedCleanup() {}

  /** Expires the snapshots that the caller chooses, and counts the deleted files by kind. */
  public static Map<Kind, Long> expire(
      OpenTable open, CleanupEffort effort, Consumer<ExpireSnapshots> choice) {
    Map<String, Kind> kinds = allButDataFiles(open);
    Map<Kind, Long> counts = new ConcurrentHashMap<>();
    FileDeleter deleter = new FileDeleter(open.table().io(), effort);
    ExpiredFiles expired =
        new ExpiredFiles(
            open,
            location -> {
              counts.merge(kinds.getOrDefault(location, Kind.DATA), 1L, Long::sum);
              deleter.add(location);
            });
    ExpireSnapshots expiry =
        open.table().expireSnapshots().planWith(open.planningPool()).deleteWith(expired::add);
    // Left to itself, Iceberg keeps a replaced file until the snapshot that replaced it expires
    // too. Naming any snapshot makes it look for all files that are no longer reachable.
    if (open.table().currentSnapshot() != null) {
      expiry.expireSnapshotId(NO_SNAPSHOT);
    }
    choice.accept(expiry);
    expiry.commit();
    expired.finish();
    requireDeleted(deleter.finish(Task.EXPIRE));
    return counts;
  }

  /** Deletes the orphans that {@link OrphanRemoval#find} has given. */
  public static void deleteOrphans(OpenTable open, CleanupEffort effort, List<String> orphans) {
    FileDeleter deleter = new FileDeleter(open.table().io(), effort);
    orphans.forEach(deleter::add);
    requireDeleted(deleter.finish(Task.ORPHANS));
  }

  private static void requireDeleted(Report report) {
    if (!report.failures().isEmpty()) {
      throw new IllegalStateException(String.join("; ", report.failures()));
    }
  }

  /** Expiry gives only the locations of files, and only once their metadata is gone. */
  private static Map<String, Kind> allButDataFiles(OpenTable open) {
    Table table = open.table();
    Map<String, Kind> kinds = new ConcurrentHashMap<>();
    ReachableFileUtil.manifestListLocations(table)
        .forEach(list -> kinds.put(list, Kind.MANIFEST_LIST));
    ReachableFileUtil.statisticsFilesLocations(table)
        .forEach(file -> kinds.put(file, Kind.STATISTICS));
    Tasks.foreach(table.snapshots())
        .executeWith(open.planningPool())
        .run(
            snapshot -> {
              for (ManifestFile manifest : snapshot.allManifests(table.io())) {
                if (kinds.put(manifest.path(), Kind.MANIFEST) == null
                    && manifest.content() == ManifestContent.DELETES) {
                  addDeleteFiles(table, manifest, kinds);
                }
              }
            });
    return kinds;
  }

  private static void addDeleteFiles(Table table, ManifestFile manifest, Map<String, Kind> kinds) {
    try (ManifestReader<DeleteFile> files =
        ManifestFiles.readDeleteManifest(manifest, table.io(), table.specs())) {
      for (DeleteFile file : files) {
        boolean byKey = file.content() == FileContent.EQUALITY_DELETES;
        kinds.put(file.location(), byKey ? Kind.EQUALITY_DELETES : Kind.POSITION_DELETES);
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read manifest " + manifest.path(), e);
    }
  }
}
