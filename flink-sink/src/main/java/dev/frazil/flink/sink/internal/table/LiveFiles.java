package dev.frazil.flink.sink.internal.table;

import dev.frazil.flink.internal.tables.OpenTable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.util.Tasks;
import org.jspecify.annotations.Nullable;

/**
 * Finds a snapshot's data files, without their statistics. It remembers the last snapshot's
 * manifests, up to a limit, so that a commit mostly reads only the one that is new.
 */
public final class LiveFiles {
  private static final long MAX_REMEMBERED_FILES = 100_000;

  private final OpenTable open;
  private final Map<String, List<DataFile>> byManifest = new ConcurrentHashMap<>();
  private int schemaId = -1;

  public LiveFiles(OpenTable open) {
    this.open = open;
  }

  /** Returns those of the snapshot's files that are wanted, by location. */
  public Map<String, DataFile> find(@Nullable Snapshot snapshot, Predicate<DataFile> wanted)
      throws IOException {
    Map<String, DataFile> found = new ConcurrentHashMap<>();
    if (snapshot == null) {
      return found;
    }
    Table table = open.table();
    List<ManifestFile> manifests = snapshot.dataManifests(table.io());
    // Partition values are read by the types of the present schema.
    if (schemaId != table.schema().schemaId()) {
      schemaId = table.schema().schemaId();
      byManifest.clear();
    }
    byManifest.keySet().retainAll(Set.copyOf(manifests.stream().map(ManifestFile::path).toList()));
    AtomicLong room =
        new AtomicLong(
            MAX_REMEMBERED_FILES - byManifest.values().stream().mapToLong(List::size).sum());
    Map<Integer, PartitionSpec> specs = table.specs();
    Tasks.foreach(manifests)
        .executeWith(open.planningPool())
        .stopOnFailure()
        .throwFailureWhenFinished()
        .run(
            manifest -> {
              List<DataFile> files = byManifest.get(manifest.path());
              if (files == null) {
                files = read(manifest, specs);
                if (room.addAndGet(-files.size()) >= 0) {
                  byManifest.put(manifest.path(), files);
                }
              }
              files.stream().filter(wanted).forEach(file -> found.put(file.location(), file));
            },
            IOException.class);
    return found;
  }

  private List<DataFile> read(ManifestFile manifest, Map<Integer, PartitionSpec> specs)
      throws IOException {
    List<DataFile> files = new ArrayList<>();
    try (ManifestReader<DataFile> reader = ManifestFiles.read(manifest, open.table().io(), specs)) {
      reader.forEach(file -> files.add(file.copyWithoutStats()));
    }
    return files;
  }
}
