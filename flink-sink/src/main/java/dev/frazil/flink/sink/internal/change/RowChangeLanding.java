package dev.frazil.flink.sink.internal.change;

import dev.frazil.engine.internal.deletes.DeleteChange;
import dev.frazil.engine.internal.deletes.FileRows;
import dev.frazil.engine.internal.deletes.PositionDeletes;
import dev.frazil.flink.sink.internal.commit.CommitInput;
import dev.frazil.flink.sink.internal.commit.Landing;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.ContentFileUtil;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * Lands a DELETE or an UPDATE on the branch's present snapshot. Two statements that change
 * different rows of one file both land, since the deletes are merged here.
 */
final class RowChangeLanding implements Landing {
  private final ChangeRows change;
  private final CommitInput input;
  private final RowPositions changed;
  private final PositionDeletes deletes;
  private final UniqueKeys keys;
  private @Nullable Removal removal;

  /**
   * What takes the old rows out of the table.
   *
   * @param madeFor the changed files' delete files at that time
   * @param dropped the files that leave the table
   * @param copies the files that hold their other rows
   */
  private record Removal(
      Set<String> madeFor,
      List<FileScanTask> dropped,
      List<DataFile> copies,
      DeleteChange deletes) {}

  RowChangeLanding(ChangeRows change, CommitInput input) throws IOException {
    Table table = input.open().table();
    this.change = change;
    this.input = input;
    if (input.incomplete()) {
      throw new RefusedChangeException(
          table, change.rules(), "some of its files are gone. Run it again.");
    }
    this.changed = RowPositions.gather(table.io(), input.commit().attachments());
    this.deletes =
        new PositionDeletes(
            table,
            Map.of(),
            change.engines().scan(),
            change.engines().write(),
            input.open().planningPool());
    this.keys = new UniqueKeys(change, input, changed);
    long newRows = input.dataFiles().stream().mapToLong(DataFile::recordCount).sum();
    if (change.rules().statement() == ChangeRules.Statement.UPDATE && newRows != changed.count()) {
      throw new RefusedChangeException(
          table,
          change.rules(),
          "Flink's plan gave %d new rows for %d old ones. Write its subqueries another way."
              .formatted(newRows, changed.count()));
    }
  }

  @Override
  public boolean dependsOnHead() {
    return true;
  }

  @Override
  public SnapshotUpdate<?> prepare(Table table, TableMetadata base, @Nullable Snapshot head)
      throws IOException {
    try {
      if (head == null || base.ref(input.commit().branch()) == null) {
        throw LaterCommits.lostHistory(table, change);
      }
      return update(table, head, checkedRemoval(table, head));
    } catch (RefusedChangeException e) {
      dropRemoval(table);
      throw e;
    }
  }

  /**
   * Keeps the last attempt's files if it can, so that a busy writer elsewhere does not starve it.
   */
  private Removal checkedRemoval(Table table, Snapshot head) throws IOException {
    LaterCommits later = new LaterCommits(table, change, head, input.open().planningPool());
    later.refuseNewRows();
    List<FileScanTask> files = later.find(changed.files());
    Set<String> deleteFiles = new HashSet<>();
    files.forEach(
        task ->
            task.deletes()
                .forEach(file -> deleteFiles.add(file.location() + "@" + file.contentOffset())));
    if (removal == null || !removal.madeFor().equals(deleteFiles)) {
      dropRemoval(table);
      change.carried().refuseLoss(table, change, files, changed);
      removal = remove(table, head, files, deleteFiles);
    }
    keys.refuseDuplicates(table, head);
    return removal;
  }

  private Removal remove(
      Table table, Snapshot head, List<FileScanTask> files, Set<String> deleteFiles)
      throws IOException {
    Map<String, RoaringBitmap> deadRows = deletes.read(head, rowsOf(files));
    List<FileScanTask> emptied = new ArrayList<>();
    List<FileScanTask> thinned = new ArrayList<>();
    for (FileScanTask task : files) {
      String location = task.file().location();
      RoaringBitmap dead = Objects.requireNonNull(deadRows.get(location));
      RoaringBitmap dying = changed.in(location);
      // The statement saw only live rows.
      if (RoaringBitmap.intersects(dead, dying)) {
        throw RefusedChangeException.conflict(
            table,
            change.rules(),
            "some of its rows in %s have been deleted or updated".formatted(location));
      }
      boolean isEmptied = RoaringBitmap.or(dead, dying).contains(0, task.file().recordCount());
      (isEmptied ? emptied : thinned).add(task);
    }
    return change.rules().copyOnWrite()
        ? new Removal(
            deleteFiles,
            files,
            change.engines().copyOtherRows(table, thinned, changed),
            DeleteChange.NONE)
        : new Removal(deleteFiles, emptied, List.of(), deletes.write(head, rowsOf(thinned)));
  }

  private List<FileRows> rowsOf(List<FileScanTask> files) {
    return files.stream()
        .map(task -> FileRows.of(task.file(), changed.in(task.file().location())))
        .toList();
  }

  private RowDelta update(Table table, Snapshot head, Removal old) {
    RowDelta delta =
        table.newRowDelta().validateFromSnapshot(head.snapshotId()).validateDeletedFiles();
    for (FileScanTask task : old.dropped()) {
      delta.removeRows(task.file());
      task.deletes().stream().filter(ContentFileUtil::isFileScoped).forEach(delta::removeDeletes);
    }
    old.deletes().applyTo(delta);
    Stream.concat(old.copies().stream(), input.dataFiles().stream()).forEach(delta::addRows);
    return delta;
  }

  @Override
  public void close() throws IOException {
    keys.close();
  }

  /** Is called only once the branch has left the snapshot that the removal was made for. */
  private void dropRemoval(Table table) {
    if (removal != null) {
      deletes.discard(removal.deletes());
      CatalogUtil.deleteFiles(
          table.io(),
          removal.copies().stream().map(DataFile::location).toList(),
          "unused data",
          false);
      removal = null;
    }
  }
}
