package dev.frazil.flink.maintenance.internal.rewrite;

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
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gathers one run's outcomes, and commits each group whose parts have all succeeded. */
public final class RewriteCommits {
  private static final Logger LOG = LoggerFactory.getLogger(RewriteCommits.class);

  /** On top of Iceberg's own, since an ingest that commits every second wins most races. */
  private static final int MORE_TRIES = 9;

  private final TableAccess access;
  private final String branch;
  private final RewriteSettings settings;
  private final RightOfWay rightOfWay;
  private final Map<Integer, List<RewritePart.Outcome>> incomplete = new HashMap<>();
  private final List<RewritePart.Outcome> ready = new ArrayList<>();
  private final List<RewritePart.Outcome> abandoned = new ArrayList<>();
  private final Map<Count, Long> counts = new EnumMap<>(Count.class);
  private final List<String> failures = new ArrayList<>();
  private int readyGroups;
  private boolean finished;

  public RewriteCommits(
      TableAccess access, String branch, RewriteSettings settings, RightOfWay rightOfWay) {
    this.access = access;
    this.branch = branch;
    this.settings = settings;
    this.rightOfWay = rightOfWay;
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
    if (!finished) {
      finished = true;
      if (counts.isEmpty()) {
        removeObsoleteDeletes();
      } else {
        settleTheRest();
      }
    }
    return new Report(Task.REWRITE, counts, failures);
  }

  private void settleTheRest() {
    if (settings.partialProgress() && !ready.isEmpty()) {
      commitReady();
    }
    abandoned.addAll(ready);
    if (!abandoned.isEmpty()) {
      countFailed(abandoned);
      try (OpenTable open = access.open()) {
        abandoned.stream()
            .flatMap(part -> part.written().stream())
            .map(DataFile::location)
            .forEach(open.table().io()::deleteFile);
      } catch (IOException | RuntimeException e) {
        LOG.warn("Files of a failed compaction of table {} are left as orphans", access, e);
      }
    }
  }

  private void commitReady() {
    List<RewritePart.Outcome> parts = List.copyOf(ready);
    ready.clear();
    readyGroups = 0;
    try (OpenTable open = access.open()) {
      RewriteCommit commit = land(open, parts.get(0).group(), parts);
      count(Count.REMOVED_FILES, Count.REMOVED_BYTES, commit.replaced());
      count(Count.ADDED_FILES, Count.ADDED_BYTES, commit.written());
    } catch (IOException | RuntimeException e) {
      // The new files stay. A client that sent its request twice is refused though it has
      // committed, so only orphan removal can tell that they are unused.
      LOG.warn("Cannot commit the compaction of table {}", access, e);
      failures.add(e.toString());
      countFailed(parts);
    }
  }

  /** Other compactors leave delete files behind, and some readers refuse even those. */
  private void removeObsoleteDeletes() {
    try (OpenTable open = access.open()) {
      Snapshot head = open.table().snapshot(branch);
      if (head != null) {
        land(
            open,
            new RewritePart.Group(head.snapshotId(), head.sequenceNumber(), 0, 0, 0),
            List.of());
      }
    } catch (IOException | RuntimeException e) {
      LOG.warn("Cannot remove the unused delete files of table {}", access, e);
      failures.add(e.toString());
    }
  }

  private RewriteCommit land(
      OpenTable open, RewritePart.Group plan, List<RewritePart.Outcome> parts) throws IOException {
    RewriteCommit commit =
        new RewriteCommit(open, branch, settings, access.planningThreads(), plan, parts);
    boolean claimed = false;
    try {
      for (int lost = 0; ; lost++) {
        try {
          int removed = commit.attempt();
          if (removed > 0) {
            counts.merge(Count.REMOVED_DELETE_FILES, (long) removed, Long::sum);
          }
          return commit;
        } catch (RewriteCommit.Overtaken | CommitFailedException e) {
          if (lost == MORE_TRIES) {
            throw e;
          }
          // Appends do not undo an attempt's work, and so are never held up.
          if (!claimed && e instanceof RewriteCommit.Overtaken) {
            claimed = true;
            rightOfWay.claim();
          }
        }
      }
    } finally {
      if (claimed) {
        rightOfWay.release();
      }
    }
  }

  private void countFailed(List<RewritePart.Outcome> parts) {
    counts.merge(
        Count.FAILED_FILES,
        parts.stream()
            .flatMap(part -> part.replaced().stream())
            .map(DataFile::location)
            .distinct()
            .count(),
        Long::sum);
  }

  private void count(Count files, Count bytes, Collection<DataFile> changed) {
    counts.merge(files, (long) changed.size(), Long::sum);
    counts.merge(bytes, changed.stream().mapToLong(DataFile::fileSizeInBytes).sum(), Long::sum);
  }
}
