package dev.frazil.engine.internal.deletes;

import dev.frazil.engine.batch.Batch;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.roaringbitmap.RoaringBitmap;

/**
 * One reader's deletes. A delete file is fetched once and kept for later tasks, until its {@link
 * DeleteMemory} is half used; from then on, what the present task does not need is dropped.
 * Positions in a single data file are soon of no use, so only the latest of those are kept.
 */
public final class DeleteCache implements Closeable {
  private static final int KEPT_OF_ONE_DATA_FILE = 64;

  private final DeleteFileReads reads;
  private final DeleteMemory memory;
  private final Map<String, DeletedPositions> positions = new LinkedHashMap<>(16, 0.75f, true);
  private final Set<String> ofOneDataFile = new LinkedHashSet<>();
  private final Map<Set<Integer>, DeletedKeys> keys = new HashMap<>();

  public DeleteCache(DeleteFileReads reads, DeleteMemory memory) {
    this.reads = reads;
    this.memory = memory;
  }

  /** Starts to fetch the deletes of a task that is still waiting, as far as there is room. */
  public void fetchAhead(FileScanTask task) {
    fetchAhead(task.deletes(), 0);
  }

  /** Lets the files that are being fetched ask for more, without waiting. */
  public void prefetch() {
    reads.prefetch();
  }

  /**
   * Loads a task's deletes and returns the steps that unselect its deleted rows, cheapest first.
   * They are valid until the next call.
   */
  public List<Consumer<Batch>> filtersFor(FileScanTask task, Schema batchSchema)
      throws IOException {
    List<DeleteFile> deletes = task.deletes();
    if (deletes.isEmpty()) {
      return List.of();
    }
    Map<Set<Integer>, List<DeleteFile>> equalityFiles = new HashMap<>();
    for (DeleteFile file : deletes) {
      if (file.content() == FileContent.EQUALITY_DELETES) {
        equalityFiles.computeIfAbsent(fieldIds(file), ids -> new ArrayList<>()).add(file);
      }
    }
    if (memory.isCrowded() || ofOneDataFile.size() > KEPT_OF_ONE_DATA_FILE) {
      dropUnneeded(deletes, equalityFiles);
    }
    RoaringBitmap deleted = new RoaringBitmap();
    int fetched = 0;
    for (DeleteFile file : deletes) {
      fetched = fetchAhead(deletes, fetched);
      if (file.content() == FileContent.POSITION_DELETES) {
        loadPositions(file).addTo(deleted, task.file().location());
      } else if (!isLoaded(file)) {
        keysOf(fieldIds(file)).load(file, reads);
      }
    }
    List<Consumer<Batch>> filters = new ArrayList<>();
    if (!deleted.isEmpty()) {
      filters.add(batch -> DeletedPositions.unselect(batch, deleted));
    }
    equalityFiles.forEach((ids, files) -> filters.add(keysOf(ids).filter(files, batchSchema)));
    return filters;
  }

  /** Forgets everything. The cache may be used again. */
  @Override
  public void close() throws IOException {
    positions.values().forEach(loaded -> memory.release(loaded.sizeBytes()));
    positions.clear();
    ofOneDataFile.clear();
    keys.values().forEach(DeletedKeys::release);
    keys.clear();
    reads.close();
  }

  /** Returns the index of the first file, from a given one on, for which there was no room. */
  private int fetchAhead(List<DeleteFile> files, int from) {
    int next = from;
    while (next < files.size()
        && (isLoaded(files.get(next)) || reads.fetchAhead(files.get(next)))) {
      next++;
    }
    return next;
  }

  private boolean isLoaded(DeleteFile file) {
    if (file.content() == FileContent.POSITION_DELETES) {
      return positions.containsKey(DeleteFileReads.identity(file));
    }
    DeletedKeys loaded = keys.get(fieldIds(file));
    return loaded != null && loaded.has(file);
  }

  private DeletedPositions loadPositions(DeleteFile file) throws IOException {
    DeletedPositions loaded = positions.get(DeleteFileReads.identity(file));
    if (loaded == null) {
      loaded = DeletedPositions.load(file, reads);
      memory.take(loaded.sizeBytes());
      positions.put(DeleteFileReads.identity(file), loaded);
      if (loaded.isOfOneDataFile()) {
        ofOneDataFile.add(DeleteFileReads.identity(file));
      }
    }
    return loaded;
  }

  private DeletedKeys keysOf(Set<Integer> fieldIds) {
    return keys.computeIfAbsent(fieldIds, ids -> new DeletedKeys(ids, memory));
  }

  private void dropUnneeded(
      List<DeleteFile> needed, Map<Set<Integer>, List<DeleteFile>> equalityFiles) {
    Set<String> identities = new HashSet<>();
    needed.forEach(file -> identities.add(DeleteFileReads.identity(file)));
    Iterator<String> oldest = ofOneDataFile.iterator();
    while (oldest.hasNext() && ofOneDataFile.size() > KEPT_OF_ONE_DATA_FILE) {
      String identity = oldest.next();
      if (!identities.contains(identity)) {
        memory.release(Objects.requireNonNull(positions.remove(identity)).sizeBytes());
        oldest.remove();
      }
    }
    Iterator<Map.Entry<String, DeletedPositions>> leastRecent = positions.entrySet().iterator();
    while (leastRecent.hasNext() && memory.isCrowded()) {
      Map.Entry<String, DeletedPositions> entry = leastRecent.next();
      if (!identities.contains(entry.getKey())) {
        memory.release(entry.getValue().sizeBytes());
        ofOneDataFile.remove(entry.getKey());
        leastRecent.remove();
      }
    }
    Iterator<Map.Entry<Set<Integer>, DeletedKeys>> groups = keys.entrySet().iterator();
    while (groups.hasNext() && memory.isCrowded()) {
      Map.Entry<Set<Integer>, DeletedKeys> group = groups.next();
      // The files of a group share their keys, so it goes as a whole or not at all.
      List<DeleteFile> files = equalityFiles.getOrDefault(group.getKey(), List.of());
      if (!group.getValue().isMostlyNeededBy(files)) {
        group.getValue().release();
        groups.remove();
      }
    }
  }

  private static Set<Integer> fieldIds(DeleteFile file) {
    return EqualityFields.idsOf(List.of(file));
  }
}
