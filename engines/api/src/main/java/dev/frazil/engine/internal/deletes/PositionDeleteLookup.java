package dev.frazil.engine.internal.deletes;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.stream.Collectors;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.util.ContentFileUtil;
import org.apache.iceberg.util.PartitionMap;
import org.apache.iceberg.util.Tasks;

/**
 * Finds the position deletes of given data files from the delete manifests alone, where a scan
 * would read all data manifests too. Manifests never change, so each is read once.
 */
final class PositionDeleteLookup {
  private static final Set<Integer> PATH = Set.of(MetadataColumns.DELETE_FILE_PATH.fieldId());

  private final Table table;
  private final ExecutorService pool;
  private final Map<String, Listed> manifests = new ConcurrentHashMap<>();
  private int schemaId = -1;

  /** One manifest's position deletes. */
  private record Listed(Map<String, List<DeleteFile>> byDataFile, List<DeleteFile> shared) {}

  PositionDeleteLookup(Table table, ExecutorService pool) {
    this.table = table;
    this.pool = pool;
  }

  /** Returns the delete files that a reader applies to each of the files, by its location. */
  Map<String, List<DeleteFile>> find(Snapshot snapshot, Collection<FileRows> files) {
    List<Listed> listed = load(snapshot);
    PartitionMap<List<DeleteFile>> shared = PartitionMap.create(table.specs());
    Map<String, List<DeleteFile>> found = new HashMap<>();
    files.forEach(file -> found.put(file.location(), new ArrayList<>()));
    for (Listed manifest : listed) {
      for (DeleteFile file : manifest.shared()) {
        shared.computeIfAbsent(file.specId(), file.partition(), ArrayList::new).add(file);
      }
      Set<String> fewer =
          found.size() < manifest.byDataFile().size()
              ? found.keySet()
              : manifest.byDataFile().keySet();
      for (String location : fewer) {
        List<DeleteFile> deletes = found.get(location);
        if (deletes != null) {
          deletes.addAll(manifest.byDataFile().getOrDefault(location, List.of()));
        }
      }
    }
    for (FileRows file : files) {
      List<DeleteFile> deletes = Objects.requireNonNull(found.get(file.location()));
      // A deletion vector holds all that the older position delete files say of its data file.
      if (!shared.isEmpty() && deletes.stream().noneMatch(ContentFileUtil::isDV)) {
        deletes.addAll(
            Objects.requireNonNullElse(shared.get(file.specId(), file.partition()), List.of()));
      }
    }
    return found;
  }

  private List<Listed> load(Snapshot snapshot) {
    List<ManifestFile> all = snapshot.deleteManifests(table.io());
    // A partition value that was read before its column was widened matches no present one.
    if (schemaId != table.schema().schemaId()) {
      schemaId = table.schema().schemaId();
      manifests.clear();
    }
    manifests.keySet().retainAll(all.stream().map(ManifestFile::path).collect(Collectors.toSet()));
    List<ManifestFile> live =
        all.stream()
            .filter(manifest -> manifest.hasAddedFiles() || manifest.hasExistingFiles())
            .toList();
    Tasks.foreach(
            live.stream().filter(manifest -> !manifests.containsKey(manifest.path())).toList())
        .executeWith(pool)
        .stopOnFailure()
        .throwFailureWhenFinished()
        .run(manifest -> manifests.put(manifest.path(), read(manifest)));
    return live.stream().map(manifest -> manifests.get(manifest.path())).toList();
  }

  private Listed read(ManifestFile manifest) {
    Listed listed = new Listed(new HashMap<>(), new ArrayList<>());
    try (ManifestReader<DeleteFile> reader =
        ManifestFiles.readDeleteManifest(manifest, table.io(), table.specs())) {
      for (DeleteFile file : reader) {
        if (file.content() == FileContent.POSITION_DELETES) {
          String dataFile = ContentFileUtil.referencedDataFileLocation(file);
          (dataFile == null
                  ? listed.shared()
                  : listed.byDataFile().computeIfAbsent(dataFile, location -> new ArrayList<>(1)))
              .add(file.copyWithStats(PATH));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read manifest " + manifest.path(), e);
    }
    return listed;
  }
}
