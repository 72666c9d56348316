package dev.frazil.engine.internal.deletes;

import dev.frazil.engine.internal.Reasons;
import dev.frazil.engine.internal.scan.FileOpener;
import dev.frazil.engine.internal.scan.StorageAccess;
import dev.frazil.io.IoScope;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.ExecutorService;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.util.ContentFileUtil;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * Deletes rows by position: in deletion vectors on format 3, and in a position delete file for each
 * data file on format 2. It commits nothing. One thread uses it, and keeps it from commit to
 * commit, since it remembers the manifests that it has read.
 */
public final class PositionDeletes {
  private static final int FIRST_FORMAT_WITH_DELETES = 2;
  private static final int FIRST_FORMAT_WITH_VECTORS = 3;

  private final Table table;
  private final Map<String, String> overrides;
  private final String scanEngine;
  private final String writeEngine;
  private final PositionDeleteLookup lookup;

  /**
   * Does no IO.
   *
   * @param overrides the job's write properties, laid over the table's
   * @param planningPool the threads that read manifests
   */
  public PositionDeletes(
      Table table,
      Map<String, String> overrides,
      String scanEngine,
      String writeEngine,
      ExecutorService planningPool) {
    this.table = table;
    this.overrides = overrides;
    this.scanEngine = scanEngine;
    this.writeEngine = writeEngine;
    this.lookup = new PositionDeleteLookup(table, planningPool);
  }

  /** Returns the positions that a snapshot deletes from each of the files, by its location. */
  public Map<String, RoaringBitmap> read(@Nullable Snapshot base, Collection<FileRows> files)
      throws IOException {
    try (IoScope scope = IoScope.open(table.io())) {
      return positionsIn(find(base, files), scope);
    }
  }

  /**
   * Stores the given positions together with those that a snapshot deletes from the same files. A
   * file that gains no position is left out, and a file need not be in the snapshot yet.
   */
  public DeleteChange write(@Nullable Snapshot base, Collection<FileRows> deletes)
      throws IOException {
    Map<String, FileRows> byFile = new TreeMap<>();
    for (FileRows rows : deletes) {
      if (!rows.positions().isEmpty()) {
        byFile.merge(rows.location(), rows, (one, other) -> with(one, other.positions()));
      }
    }
    if (byFile.isEmpty()) {
      return DeleteChange.NONE;
    }
    Map<String, List<DeleteFile>> present = find(base, byFile.values());
    try (IoScope scope = IoScope.open(table.io())) {
      Map<String, RoaringBitmap> before = positionsIn(present, scope);
      List<FileRows> merged = new ArrayList<>();
      List<DeleteFile> superseded = new ArrayList<>();
      for (FileRows rows : byFile.values()) {
        RoaringBitmap old = Objects.requireNonNull(before.remove(rows.location()));
        if (!old.contains(rows.positions())) {
          merged.add(with(rows, old));
          // A file that names several data files stays for the others.
          Objects.requireNonNull(present.get(rows.location())).stream()
              .filter(ContentFileUtil::isFileScoped)
              .forEach(superseded::add);
        }
      }
      return merged.isEmpty()
          ? DeleteChange.NONE
          : new DeleteChange(store(merged, scope), superseded);
    }
  }

  /** Removes the files of a change that surely was not committed. A failure is only logged. */
  public void discard(DeleteChange change) {
    if (!change.isEmpty()) {
      CatalogUtil.deleteFiles(
          table.io(),
          change.added().stream().map(DeleteFile::location).distinct().toList(),
          "unused delete",
          false);
    }
  }

  private static FileRows with(FileRows rows, RoaringBitmap more) {
    return new FileRows(
        rows.location(), rows.specId(), rows.partition(), RoaringBitmap.or(rows.positions(), more));
  }

  private Map<String, List<DeleteFile>> find(@Nullable Snapshot base, Collection<FileRows> files) {
    if (base != null) {
      return lookup.find(base, files);
    }
    Map<String, List<DeleteFile>> none = new HashMap<>();
    files.forEach(file -> none.put(file.location(), List.of()));
    return none;
  }

  private Map<String, RoaringBitmap> positionsIn(
      Map<String, List<DeleteFile>> deletesByDataFile, IoScope scope) throws IOException {
    Map<String, RoaringBitmap> positions = new HashMap<>();
    List<DeleteFile> files = new ArrayList<>();
    Map<String, List<String>> dataFilesOf = new HashMap<>();
    deletesByDataFile.forEach(
        (dataFile, deletes) -> {
          positions.put(dataFile, new RoaringBitmap());
          for (DeleteFile file : deletes) {
            List<String> named =
                dataFilesOf.computeIfAbsent(
                    DeleteFileReads.identity(file), id -> new ArrayList<>());
            if (named.isEmpty()) {
              files.add(file);
            }
            named.add(dataFile);
          }
        });
    StorageAccess storage = new StorageAccess(scope, table.encryption());
    try (FileOpener engines = new FileOpener(scanEngine, storage);
        DeleteFileReads reads =
            new DeleteFileReads(
                engines::open, storage, new EqualityFields(table, table.schema()), null)) {
      int fetched = 0;
      for (int index = 0; index < files.size(); index++) {
        fetched = Math.max(fetched, index);
        while (fetched < files.size() && reads.fetchAhead(files.get(fetched))) {
          fetched++;
        }
        DeleteFile file = files.get(index);
        DeletedPositions loaded = DeletedPositions.load(file, reads);
        reads.prefetch();
        for (String dataFile :
            Objects.requireNonNull(dataFilesOf.get(DeleteFileReads.identity(file)))) {
          loaded.addTo(Objects.requireNonNull(positions.get(dataFile)), dataFile);
        }
      }
    } catch (IOException e) {
      throw new IOException("Cannot read table %s, %s".formatted(table.name(), e.getMessage()), e);
    }
    return positions;
  }

  private List<DeleteFile> store(List<FileRows> deletes, IoScope scope) throws IOException {
    int format = TableUtil.formatVersion(table);
    if (format < FIRST_FORMAT_WITH_DELETES) {
      throw new UnsupportedOperationException(
          "Cannot delete rows of table %s, since format version 1 has no delete files. Set its property format-version to 2 or 3"
              .formatted(table.name()));
    }
    for (FileRows rows : deletes) {
      if (rows.positions().last() < 0) {
        throw new IllegalArgumentException(
            "Cannot delete rows of table %s beyond position %d of file %s. Compact it into smaller files"
                .formatted(table.name(), Integer.MAX_VALUE, rows.location()));
      }
    }
    try {
      if (format >= FIRST_FORMAT_WITH_VECTORS) {
        return DeletionVectors.write(table, deletes, scope);
      }
      Map<String, String> properties = new HashMap<>(table.properties());
      properties.putAll(overrides);
      return PositionDeleteFiles.write(table, properties, writeEngine, deletes, scope);
    } catch (IOException | UncheckedIOException e) {
      throw new IOException(
          "Cannot write the deletes of table %s: %s".formatted(table.name(), Reasons.of(e)), e);
    }
  }
}
