package dev.frazil.flink.source.internal.planner;

import dev.frazil.flink.internal.options.ReadOptions;
import dev.frazil.flink.internal.tables.OpenTable;
import dev.frazil.flink.source.internal.planner.Progress.Phase;
import dev.frazil.flink.source.internal.scan.ScanSpec;
import dev.frazil.flink.source.internal.scan.SnapshotChoice;
import dev.frazil.flink.source.internal.split.ScanSplit;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import org.apache.flink.util.IOUtils;
import org.apache.iceberg.DataOperations;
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
  private @Nullable OpenTable open;
  private @Nullable SnapshotFiles files;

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
      return page;
    } catch (RuntimeException e) {
      closeFiles();
      upcoming.clear();
      throw e;
    }
  }

  private Page plan() {
    if (open == null) {
      open = spec.table().open();
    } else if (!progress.isInSnapshot() && upcoming.isEmpty() && spec.isStreaming()) {
      open.table().refresh();
    }
    History history = new History(open.table());
    return switch (progress.phase()) {
      case UNSTARTED -> {
        Progress start = history.start(spec.snapshots());
        yield new Page(List.of(), start, start.phase() == Phase.UNSTARTED, 0);
      }
      case BEFORE_FIRST, AFTER -> nextSnapshot(open.table(), history);
      case IN_TABLE, IN_APPENDS -> nextFiles(open, history.require(progress.snapshotId()));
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

  private Page nextFiles(OpenTable table, Snapshot snapshot) {
    if (progress.phase() == Phase.IN_APPENDS
        && !DataOperations.APPEND.equals(snapshot.operation())) {
      return lastPage(List.of(), skip(table.table(), snapshot));
    }
    if (files == null) {
      files = new SnapshotFiles(table, spec.rows(), progress);
    }
    List<ScanSplit> splits =
        SplitPacker.pack(files.next(FILES_PER_PAGE), spec.planning(), wantedSplits);
    if (files.hasMore()) {
      return new Page(splits, progress.withPositions(files.nextPositions()), false, 0);
    }
    closeFiles();
    return lastPage(splits, 0);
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

  /** Passes over a snapshot that is no append, and returns 1 if it changed rows. */
  private int skip(Table table, Snapshot snapshot) {
    if (DataOperations.REPLACE.equals(snapshot.operation())) {
      return 0;
    }
    if (spec.planning().nonAppends() == ReadOptions.NonAppends.SKIP) {
      return 1;
    }
    throw new HistoryException(
        ("Cannot read the appends of table %s: snapshot %d has the operation '%s', which changes existing rows."
                + " Set '%s'='%s' to skip such snapshots, together with any rows that they add.")
            .formatted(
                table.name(),
                snapshot.snapshotId(),
                snapshot.operation(),
                ReadOptions.CHANGES.key(),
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
