package dev.frazil.flink.sink.internal.upsert;

import dev.frazil.engine.internal.deletes.DeleteChange;
import dev.frazil.engine.internal.deletes.FileRows;
import dev.frazil.flink.sink.internal.commit.CommitInput;
import dev.frazil.flink.sink.internal.commit.Landing;
import dev.frazil.flink.sink.internal.commit.StagedFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.Tasks;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * Lands a {@link KeyedChange}: it deletes the rows that the writers have reported, and those that
 * it finds in the files which they cannot have known.
 */
final class KeyedLanding implements Landing {
  private static final String SEARCHED_FILES_KEY = "frazil.upsert.searched-files";

  private final KeyedChange change;
  private final CommitInput input;
  private final Suspects suspects;
  private final KeySearch search;
  private final Map<String, RoaringBitmap> reported = new HashMap<>();
  private DeleteChange deletes = DeleteChange.NONE;

  private KeyedLanding(KeyedChange change, CommitInput input, List<Flush> flushes) {
    this.change = change;
    this.input = input;
    this.search = new KeySearch(input, change.fieldIds());
    this.suspects = new Suspects(change, input, flushes, search);
    for (Flush flush : flushes) {
      flush
          .replaced()
          .forEach(
              (location, rows) ->
                  reported.computeIfAbsent(location, key -> new RoaringBitmap()).or(rows));
    }
  }

  static Landing begin(KeyedChange change, CommitInput input) throws IOException {
    if (input.incomplete()) {
      // A part of it could delete a key's old row and lack the new one, or leave both.
      return (table, base, head) -> label(table.newAppend(), input, true);
    }
    List<StagedFile> files = input.commit().attachments();
    if (files.isEmpty()) {
      return change.rest().begin(input);
    }
    Map<StagedFile, Flush> flushes = new ConcurrentHashMap<>();
    Tasks.foreach(files)
        .executeWith(input.open().planningPool())
        .stopOnFailure()
        .throwFailureWhenFinished()
        .run(
            file -> flushes.put(file, FlushFile.readFlush(input.open().table().io(), file)),
            IOException.class);
    return new KeyedLanding(
        change,
        input,
        files.stream().map(file -> Objects.requireNonNull(flushes.get(file))).toList());
  }

  @Override
  public boolean dependsOnHead() {
    return true;
  }

  @Override
  public SnapshotUpdate<?> prepare(Table table, TableMetadata base, @Nullable Snapshot head)
      throws IOException {
    Map<String, DataFile> overwritten = OverwrittenFiles.of(change.rest(), input, head);
    List<FileRows> rows = rowsInCommit();
    if (head != null) {
      rows.addAll(rowsInTable(base, head, overwritten.keySet()));
    }
    deletes = input.tools().positionDeletes().write(head, rows);
    SnapshotUpdate<?> update =
        deletes.isEmpty() && input.deleteFiles().isEmpty()
            ? change.rest().begin(input).prepare(table, base, head)
            : rowDelta(table, head, overwritten.values());
    update.set(SEARCHED_FILES_KEY, Integer.toString(search.searchedFiles()));
    return label(update, input, input.commit().holdsRestoredFiles());
  }

  private List<FileRows> rowsInCommit() throws IOException {
    Map<String, Integer> flushes = suspects.inCommit();
    return merge(
        input.dataFiles(),
        search.in(
            input.dataFiles().stream()
                .filter(file -> flushes.containsKey(file.location()))
                .toList(),
            file -> Objects.requireNonNull(flushes.get(file.location()))));
  }

  private List<FileRows> rowsInTable(TableMetadata base, Snapshot head, Set<String> overwritten)
      throws IOException {
    Optional<Predicate<DataFile>> suspected = suspects.inTable(base, head);
    if (suspected.isEmpty() && reported.isEmpty()) {
      return List.of();
    }
    Predicate<DataFile> isSuspect = suspected.orElse(file -> false);
    Collection<DataFile> files =
        input
            .tools()
            .liveFiles()
            .find(
                head,
                file ->
                    !overwritten.contains(file.location())
                        && (reported.containsKey(file.location()) || isSuspect.test(file)))
            .values();
    return merge(
        files, search.in(files.stream().filter(isSuspect).toList(), file -> KeySearch.BEFORE_ALL));
  }

  private List<FileRows> merge(Collection<DataFile> files, Map<String, RoaringBitmap> found) {
    List<FileRows> rows = new ArrayList<>();
    for (DataFile file : files) {
      for (Map<String, RoaringBitmap> source : List.of(reported, found)) {
        RoaringBitmap positions = source.get(file.location());
        if (positions != null) {
          rows.add(FileRows.of(file, positions));
        }
      }
    }
    return rows;
  }

  /** It needs no check for conflicts, since the committer lands it on this head or not at all. */
  private RowDelta rowDelta(
      Table table, @Nullable Snapshot head, Collection<DataFile> overwritten) {
    RowDelta delta = table.newRowDelta();
    input.dataFiles().forEach(delta::addRows);
    input.deleteFiles().forEach(delta::addDeletes);
    overwritten.forEach(delta::removeRows);
    deletes.applyTo(delta);
    return head == null ? delta : delta.validateFromSnapshot(head.snapshotId());
  }

  private static SnapshotUpdate<?> label(
      SnapshotUpdate<?> update, CommitInput input, boolean untracked) {
    update.set(Basis.BRANCH_KEY, input.commit().branch());
    if (untracked) {
      update.set(Basis.UNTRACKED_KEY, "true");
    }
    return update;
  }

  @Override
  public void discard() {
    input.tools().positionDeletes().discard(deletes);
  }

  @Override
  public void close() throws IOException {
    search.close();
  }
}
