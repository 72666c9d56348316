package dev.frazil.flink.source.internal.planner;

import dev.frazil.flink.internal.tables.OpenTable;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.util.ContentFileUtil;
import org.apache.iceberg.util.PartitionSet;
import org.jspecify.annotations.Nullable;

/**
 * Tells which data files a commit may have changed, so that only those are kept in memory. It
 * compares the live entries of the manifests that differ, whatever status a writer gave them.
 */
final class TouchedFiles {
  private final Table table;
  private final Set<String> locations = new HashSet<>();
  private final PartitionSet partitions;
  private boolean isEverywhere;

  private TouchedFiles(Table table) {
    this.table = table;
    this.partitions = PartitionSet.create(table.specs());
  }

  static TouchedFiles between(OpenTable open, @Nullable Snapshot parent, Snapshot snapshot) {
    Table table = open.table();
    Set<ManifestFile> before =
        new HashSet<>(parent == null ? List.of() : parent.allManifests(table.io()));
    Set<ManifestFile> after = new HashSet<>(snapshot.allManifests(table.io()));
    TouchedFiles touched = new TouchedFiles(table);
    Map<String, Integer> balance = new HashMap<>();
    Map<String, ContentFile<?>> unbalanced = new HashMap<>();
    for (int sign : new int[] {-1, 1}) {
      for (ManifestFile manifest : sign < 0 ? before : after) {
        if (!(sign < 0 ? after : before).contains(manifest)) {
          touched.read(
              manifest,
              file -> {
                String entry = entry(file);
                if (balance.merge(entry, sign, (a, b) -> a + b == 0 ? null : a + b) == null) {
                  unbalanced.remove(entry);
                } else {
                  unbalanced.put(entry, withoutStatistics(file));
                }
              });
        }
      }
    }
    unbalanced.values().forEach(touched::add);
    return touched;
  }

  /** Returns what tells live entries apart. One Puffin file holds many deletion vectors. */
  static String entry(ContentFile<?> file) {
    Long offset = file instanceof DeleteFile deletes ? deletes.contentOffset() : null;
    return file.location() + '\n' + offset + '\n' + file.dataSequenceNumber();
  }

  boolean mayInclude(FileScanTask task) {
    DataFile file = task.file();
    return isEverywhere
        || locations.contains(file.location())
        || partitions.contains(file.specId(), file.partition());
  }

  private void read(ManifestFile manifest, Consumer<ContentFile<?>> consumer) {
    if (manifest.content() == ManifestContent.DATA) {
      Scans.drain(
          ManifestFiles.read(manifest, table.io(), table.specs()).select(List.of("file_path")),
          consumer::accept);
    } else {
      Scans.drain(
          ManifestFiles.readDeleteManifest(manifest, table.io(), table.specs()), consumer::accept);
    }
  }

  /** The bounds of a position delete file may be all that names its data file. */
  private static ContentFile<?> withoutStatistics(ContentFile<?> file) {
    return file instanceof DeleteFile deletes
            && ContentFileUtil.referencedDataFileLocation(deletes) == null
        ? deletes.copyWithoutStats()
        : file;
  }

  private void add(ContentFile<?> file) {
    String location =
        file instanceof DeleteFile deletes
            ? ContentFileUtil.referencedDataFileLocation(deletes)
            : file.location();
    if (location != null) {
      locations.add(location);
    } else if (table.specs().entrySet().stream()
        .anyMatch(spec -> spec.getKey() == file.specId() && spec.getValue().isUnpartitioned())) {
      isEverywhere = true;
    } else {
      partitions.add(file.specId(), file.partition());
    }
  }
}
