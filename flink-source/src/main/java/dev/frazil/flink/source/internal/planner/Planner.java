package dev.frazil.flink.source.internal.planner;

import dev.frazil.flink.internal.options.ReadOptions;
import dev.frazil.flink.internal.tables.OpenTable;
import dev.frazil.flink.source.internal.planner.Progress.Phase;
import dev.frazil.flink.source.internal.scan.ScanSpec;
import dev.frazil.flink.source.internal.scan.SnapshotChoice;
import dev.frazil.flink.source.internal.split.Change;
import dev.frazil.flink.source.internal.split.ScanSplit;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import org.apache.flink.util.IOUtils;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Plans a read snapshot by snapshot, in commit order, a bounded page at a time. One thread uses it.
 * After a failure the next call goes on from the last page that was returned.
 */
public final class Planner implements Closeable {
  static final int FILES_PER_PAGE = 1_000;

  private static final Logger LOG = LoggerFactory.getLogger(Planner.class);

  private final ScanSpec spec;
  private final int wantedSplits;
  private final Deque<Snapshot> upcoming = new ArrayDeque<>();
  private Progress progress;
  private boolean hasLooked;
  private boolean hasFailed;
  private @Nullable OpenTable open;
  private @Nullable SnapshotPages files;

  /**
   * Makes a planner that loads its table on first use.
   *
   * @param wantedSplits how many splits a page should give, so that every reader has work
   */
  public Planner(ScanSpec spec, Progress progress, int wantedSplits) {
    this.spec = spec;
    this.progress = progress;
    this.wantedSplits = wantedSplits;
  }

  /** Returns how many splits of the target size a bounded read has, counting up to a limit. */
  public static int countSplits(ScanSpec spec, int limit) {
    try (Planner planner = new Planner(spec, Progress.UNSTARTED, 1)) {
      int count = 0;
      while (count < limit && !planner.progress.isDone()) {
        count += planner.nextPage().splits().size();
      }
      return Math.min(count, limit);
    }
  }

  /** Opens the table, its storage included, and closes it, so that closing needs no new class. */
  public void rehearseClose() {
    try (OpenTable rehearsal = spec.table().open()) {
      Table table = rehearsal.table();
      table.io().newInputFile(TableUtil.metadataFileLocation(table)).exists();
    } catch (IOException | RuntimeException e) {
      LOG.debug("Cannot open table {} ahead of planning", spec.table(), e);
    }
  }

  public Page nextPage() {
    try {
      Page page = plan();
      progress = page.progress();
      hasFailed = false;
      return page;
    } catch (RuntimeException e) {
      closeFiles();
      upcoming.clear();
      // If a snapshot of the backlog has expired meanwhile, only fresh metadata can say so.
      hasFailed = true;
      throw e;
    }
  }

  private Page plan() {
    if (open == null) {
      open = spec.table().open();
    } else if (hasFailed
        || (!progress.isInSnapshot() && upcoming.isEmpty() && spec.isStreaming())) {
      open.table().refresh();
    }
    History history = new History(open.table());
    return switch (progress.phase()) {
      case UNSTARTED -> {
        Progress start = history.start(spec.snapshots());
        yield new Page(List.of(), start, start.phase() == Phase.UNSTARTED, 0);
      }
      case BEFORE_FIRST, AFTER -> nextSnapshot(open.table(), history);
      case IN_TABLE, IN_APPENDS -> nextFiles(open, history, history.require(progress.snapshotId()));
      case DONE -> new Page(List.of(), progress, false, 0);
    };
  }

  private Page nextSnapshot(Table table, History history) {
    if (upcoming.isEmpty()) {
      if (spec.snapshots() instanceof SnapshotChoice.Follow follow) {
        history.after(progress, follow.branch().resolve(table)).stream()
            .limit(spec.planning().snapshotsPerLook())
            .forEach(upcoming::add);
        hasLooked = true;
      } else if (progress.endSnapshotId() != null) {
        upcoming.addAll(history.after(progress, history.require(progress.endSnapshotId())));
      }
    }
    Snapshot next = upcoming.poll();
    if (next != null) {
      return new Page(List.of(), progress.moveTo(Phase.IN_APPENDS, next.snapshotId()), false, 0);
    }
    return spec.isStreaming()
        ? new Page(List.of(), progress, true, 0)
        : new Page(List.of(), Progress.DONE, false, 0);
  }

  private Page nextFiles(OpenTable table, History history, Snapshot snapshot) {
    if (files == null) {
      if (spec.isChangelog()) {
        DroppedColumns.refuse(table.table(), snapshot, spec.rows());
      }
      Scans scans = new Scans(table, spec);
      if (progress.phase() == Phase.IN_TABLE
          || DataOperations.APPEND.equals(snapshot.operation())) {
        files =
            spec.planning().fileOrder().isAny()
                ? new SnapshotFiles(scans, progress)
                : new OrderedFiles(scans, progress);
      } else if (DataOperations.REPLACE.equals(snapshot.operation()) && !seesRewrites()) {
        return lastPage(List.of(), 0);
      } else if (spec.isChangelog()) {
        files = new ChangedFiles(scans, history.parentOf(snapshot), snapshot, progress);
      } else if (spec.planning().nonAppends() == ReadOptions.NonAppends.SKIP) {
        return lastPage(List.of(), 1);
      } else {
        throw noAppend(table.table(), snapshot);
      }
    }
    List<ScanSplit> splits = files.next(new SplitPacker(spec.planning(), wantedSplits));
    if (spec.isChangelog()) {
      Change inserts = new Change(progress.step(), false, false);
      splits =
          splits.stream().map(split -> split.change() == null ? split.as(inserts) : split).toList();
    }
    if (files.hasMore()) {
      return new Page(splits, files.position(), false, 0);
    }
    closeFiles();
    return lastPage(splits, 0);
  }

  /**
   * A compaction changes the metadata columns, and a later retraction must match what was given.
   */
  private boolean seesRewrites() {
    return spec.isChangelog()
        && spec.rows().projection().columns().stream()
            .anyMatch(column -> MetadataColumns.isMetadataColumn(column.fieldId()));
  }

  private Page lastPage(List<ScanSplit> splits, int skipped) {
    long snapshotId = progress.snapshotId();
    boolean done =
        !spec.isStreaming()
            && Objects.requireNonNullElse(progress.endSnapshotId(), snapshotId) == snapshotId;
    return new Page(
        splits,
        done ? Progress.DONE : progress.moveTo(Phase.AFTER, snapshotId),
        spec.isStreaming() && upcoming.isEmpty() && hasLooked,
        skipped);
  }

  private HistoryException noAppend(Table table, Snapshot snapshot) {
    return new HistoryException(
        ("Cannot read the appends of table %1$s: snapshot %2$d has the operation '%3$s', which changes existing rows."
                + " Set '%4$s'='%5$s'%6$s to get inserts, updates and deletes,"
                + " or '%4$s'='%7$s' to skip such snapshots, together with any rows that they add.")
            .formatted(
                table.name(),
                snapshot.snapshotId(),
                snapshot.operation(),
                ReadOptions.CHANGES.key(),
                ReadOptions.NonAppends.CHANGELOG,
                spec.isStreaming() ? "" : " with 'streaming'='true'",
                ReadOptions.NonAppends.SKIP));
  }

  private void closeFiles() {
    IOUtils.closeQuietly(files);
    files = null;
  }

  @Override
  public void close() {
    closeFiles();
    try {
      if (open != null) {
        open.close();
      }
    } catch (IOException | RuntimeException | LinkageError e) {
      LOG.warn("Cannot close table {}; its connections may stay open", spec.table(), e);
    }
    open = null;
  }
}
