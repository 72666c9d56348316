package dev.frazil.flink.maintenance.internal.rewrite;

import dev.frazil.flink.internal.tables.GuardedOperations;
import dev.frazil.flink.internal.tables.OpenTable;
import dev.frazil.flink.internal.tables.TableAccess;
import dev.frazil.flink.maintenance.internal.plan.Report;
import dev.frazil.flink.maintenance.internal.plan.Report.Count;
import dev.frazil.flink.maintenance.internal.plan.RewriteSettings;
import dev.frazil.flink.maintenance.internal.plan.Task;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotChanges;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.util.DataFileSet;
import org.apache.iceberg.util.Tasks;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gathers one run's outcomes, and commits each group whose parts have all succeeded. */
public final class RewriteCommits {
  private static final Logger LOG = LoggerFactory.getLogger(RewriteCommits.class);

  /** On top of Iceberg's own, since an ingest that commits every second wins most races. */
  private static final int MORE_TRIES = 4;

  private final TableAccess access;
  private final String branch;
  private final RewriteSettings settings;
  private final Map<Integer, List<RewritePart.Outcome>> incomplete = new HashMap<>();
  private final List<RewritePart.Outcome> ready = new ArrayList<>();
  private final List<RewritePart.Outcome> abandoned = new ArrayList<>();
  private final Map<Count, Long> counts = new EnumMap<>(Count.class);
  private final List<String> failures = new ArrayList<>();
  private int readyGroups;

  public RewriteCommits(TableAccess access, String branch, RewriteSettings settings) {
    this.access = access;
    this.branch = branch;
    this.settings = settings;
  }

  public void add(RewritePart.Outcome outcome) {
    RewritePart.Group group = outcome.group();
    counts.put(Count.PLANNED_GROUPS, (long) group.groupCount());
    if (outcome.failure() != null) {
      failures.add(outcome.failure());
    }
    List<RewritePart.Outcome> parts =
        incomplete.computeIfAbsent(group.index(), index -> new ArrayList<>());
    parts.add(outcome);
    if (parts.size() < group.partCount()) {
      return;
    }
    incomplete.remove(group.index());
    if (parts.stream().anyMatch(part -> part.failure() != null)) {
      abandoned.addAll(parts);
      return;
    }
    ready.addAll(parts);
    if (++readyGroups * (long) settings.maxCommits() >= group.groupCount()) {
      commitReady();
    }
  }

  /** Commits what is left, once every part has been added. */
  public Report finish() {
    if (settings.partialProgress() && !ready.isEmpty()) {
      commitReady();
    }
    abandoned.addAll(ready);
    if (!abandoned.isEmpty()) {
      try (OpenTable open = access.open()) {
        abandoned.stream()
            .flatMap(part -> part.written().stream())
            .map(DataFile::location)
            .forEach(open.table().io()::deleteFile);
      } catch (IOException | RuntimeException e) {
        LOG.warn("Files of a failed compaction of table {} are left as orphans", access, e);
      }
    }
    return new Report(Task.REWRITE, counts, failures);
  }

  private void commitReady() {
    List<RewritePart.Outcome> parts = List.copyOf(ready);
    ready.clear();
    readyGroups = 0;
    DataFileSet replaced = DataFileSet.create();
    parts.forEach(part -> replaced.addAll(part.replaced()));
    List<DataFile> written = parts.stream().flatMap(part -> part.written().stream()).toList();
    try (OpenTable open = access.open()) {
      Tasks.foreach(parts.get(0).group())
          .retry(MORE_TRIES)
          .onlyRetryOn(CommitFailedException.class)
          .run(group -> commit(open, group, replaced, written));
      count(Count.REMOVED_FILES, Count.REMOVED_BYTES, replaced);
      count(Count.ADDED_FILES, Count.ADDED_BYTES, written);
    } catch (IOException | RuntimeException e) {
      // The new files stay. A client that sent its request twice is refused though it has
      // committed, so only orphan removal can tell that they are unused.
      LOG.warn("Cannot commit the compaction of table {}", access, e);
      failures.add(e.toString());
    }
  }

  private void commit(
      OpenTable open, RewritePart.Group group, Set<DataFile> replaced, List<DataFile> written) {
    Set<String> unused = ConcurrentHashMap.newKeySet();
    RewriteFiles rewrite =
        GuardedOperations.over(
                open.table(),
                base -> {},
                updated -> keepingLaterDeletes(open.table(), updated, group))
            .newRewrite()
            .validateFromSnapshot(group.snapshotId())
            .toBranch(branch)
            .scanManifestsWith(open.planningPool())
            .writeManifestsWith(open.planningPool(), access.planningThreads())
            .deleteWith(unused::add);
    // The old number lets later equality deletes apply to the rows that moved, but such a delete
    // reaches only files of its own partition spec. Without the number, it refuses the commit.
    if (Stream.concat(replaced.stream(), written.stream()).map(DataFile::specId).distinct().count()
        == 1) {
      rewrite.dataSequenceNumber(group.sequenceNumber());
    }
    replaced.forEach(rewrite::deleteFile);
    written.forEach(rewrite::addFile);
    rewrite.commit();
    // Only after a success is it sure that the manifests of the other attempts are unused.
    Tasks.foreach(unused).suppressFailureWhenFinished().run(open.table().io()::deleteFile);
  }

  /**
   * Iceberg drops a delete file that is older than all data files that stay, and forgets that the
   * new files are older still. That would bring deleted rows back.
   */
  private TableMetadata keepingLaterDeletes(
      Table table, TableMetadata updated, RewritePart.Group group) {
    Snapshot compaction = updated.snapshot(updated.ref(branch).snapshotId());
    for (DeleteFile dropped :
        SnapshotChanges.builderFor(table).snapshot(compaction).build().removedDeleteFiles()) {
      ValidationException.check(
          dropped.content() != FileContent.EQUALITY_DELETES
              || dropped.dataSequenceNumber() <= group.sequenceNumber(),
          "The commit would drop the equality deletes in %s, which came after its plan. The next run takes them in.",
          dropped.location());
    }
    return updated;
  }

  private void count(Count files, Count bytes, Collection<DataFile> changed) {
    counts.merge(files, (long) changed.size(), Long::sum);
    counts.merge(bytes, changed.stream().mapToLong(DataFile::fileSizeInBytes).sum(), Long::sum);
  }
}
