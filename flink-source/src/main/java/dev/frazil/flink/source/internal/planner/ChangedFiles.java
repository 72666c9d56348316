package dev.frazil.flink.source.internal.planner;

import dev.frazil.flink.source.internal.split.Change;
import dev.frazil.flink.source.internal.split.ScanSplit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Snapshot;
import org.jspecify.annotations.Nullable;

/**
 * The rows that are live in only one of a snapshot and its parent. Iceberg plans both, so every
 * kind of delete applies here exactly as it does in a scan.
 */
final class ChangedFiles implements SnapshotPages {
  private final Progress start;
  private final Deque<Difference> rest = new ArrayDeque<>();
  private final boolean addsFiles;
  private final boolean removesRows;
  private @Nullable String lastFile;

  /**
   * The live rows of a task, which leave the table or enter it.
   *
   * @param other the same file in the other snapshot, whose live rows do not count
   */
  private record Difference(
      String id, FileScanTask task, @Nullable FileScanTask other, boolean removes) {
    Difference(FileScanTask task, @Nullable FileScanTask other, boolean removes) {
      this(Scans.identity(task) + (removes ? '-' : '+'), task, other, removes);
    }
  }

  ChangedFiles(Scans scans, @Nullable Snapshot parent, Snapshot snapshot, Progress start) {
    List<Difference> all = differences(scans, parent, snapshot);
    this.start = start;
    this.lastFile = start.lastFile();
    this.addsFiles = all.stream().anyMatch(rows -> !rows.removes() && rows.other() == null);
    this.removesRows = all.stream().anyMatch(Difference::removes);
    all.sort(Comparator.comparing(Difference::id));
    for (Difference difference : all) {
      if (lastFile == null || difference.id().compareTo(lastFile) > 0) {
        rest.add(difference);
      }
    }
  }

  private static List<Difference> differences(
      Scans scans, @Nullable Snapshot parent, Snapshot snapshot) {
    TouchedFiles touched = TouchedFiles.between(scans.open(), parent, snapshot);
    Map<String, Deque<FileScanTask>> before =
        parent == null ? new HashMap<>() : byLocation(scans, parent, touched);
    List<Difference> differences = new ArrayList<>();
    byLocation(scans, snapshot, touched)
        .forEach(
            (location, tasks) -> {
              Deque<FileScanTask> earlier = before.getOrDefault(location, new ArrayDeque<>());
              tasks.forEach(task -> compare(earlier.poll(), task, differences));
            });
    before
        .values()
        .forEach(gone -> gone.forEach(task -> differences.add(new Difference(task, null, true))));
    return differences;
  }

  /** Nothing keeps a file from being added twice, so a location has a list, in a stable order. */
  private static Map<String, Deque<FileScanTask>> byLocation(
      Scans scans, Snapshot snapshot, TouchedFiles touched) {
    List<FileScanTask> tasks = new ArrayList<>();
    Scans.drain(
        scans.allFiles(snapshot.snapshotId()),
        task -> {
          if (touched.mayInclude(task)) {
            tasks.add(task);
          }
        });
    tasks.sort(Comparator.comparing(Scans::identity));
    Map<String, Deque<FileScanTask>> byLocation = new HashMap<>();
    tasks.forEach(
        task ->
            byLocation
                .computeIfAbsent(task.file().location(), location -> new ArrayDeque<>(1))
                .add(task));
    return byLocation;
  }

  private static void compare(
      @Nullable FileScanTask before, FileScanTask after, List<Difference> differences) {
    if (before == null) {
      differences.add(new Difference(after, null, false));
      return;
    }
    Set<String> oldDeletes = deletes(before);
    Set<String> newDeletes = deletes(after);
    if (!oldDeletes.containsAll(newDeletes)) {
      differences.add(new Difference(before, after, true));
    }
    // A dropped delete file is nearly always part of a new one, but only the rows can tell.
    if (!newDeletes.containsAll(oldDeletes)) {
      differences.add(new Difference(after, before, false));
    }
  }

  private static Set<String> deletes(FileScanTask task) {
    return task.deletes().stream().map(TouchedFiles::entry).collect(Collectors.toSet());
  }

  @Override
  public List<ScanSplit> next(SplitPacker packer) {
    List<FileScanTask> removed = new ArrayList<>();
    List<FileScanTask> added = new ArrayList<>();
    // Data files are equal only to themselves.
    Map<DataFile, List<DeleteFile>> otherDeletes = new HashMap<>();
    while (!rest.isEmpty() && removed.size() + added.size() < Planner.FILES_PER_PAGE) {
      Difference next = rest.removeFirst();
      (next.removes() ? removed : added).add(next.task());
      if (next.other() != null) {
        otherDeletes.put(next.task().file(), next.other().deletes());
      }
      lastFile = next.id();
    }
    List<ScanSplit> splits = new ArrayList<>();
    // Rows that nothing in the snapshot can cancel need not be held back.
    packer
        .pack(removed, otherDeletes)
        .forEach(split -> splits.add(split.as(new Change(start.step(), true, addsFiles))));
    packer
        .pack(added, otherDeletes)
        .forEach(split -> splits.add(split.as(new Change(start.step(), false, removesRows))));
    return splits;
  }

  @Override
  public boolean hasMore() {
    return !rest.isEmpty();
  }

  @Override
  public Progress position() {
    return start.afterFile(lastFile);
  }
}
