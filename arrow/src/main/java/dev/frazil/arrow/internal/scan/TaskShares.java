package dev.frazil.arrow.internal.scan;

import dev.frazil.engine.batch.Batch;
import dev.frazil.engine.internal.EngineChoice;
import dev.frazil.engine.internal.scan.ScanRequest;
import dev.frazil.io.internal.storage.Locations;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Set;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.expressions.Expression;
import org.jspecify.annotations.Nullable;

/**
 * Lets a decoder that has run out of tasks take over half of the rows that another has left. Tasks
 * end at row groups, so otherwise the last and slowest would keep one thread busy and the others
 * idle. Thread-safe.
 */
final class TaskShares {
  /** Fewer rows take about as long as opening the file once more. */
  private static final long MIN_ROWS = 100_000;

  private final boolean enabled;
  private final Set<Share> divisible = new HashSet<>();

  /** A task's rows between two positions in its file. */
  static final class Share {
    final FileScanTask task;
    final long start;
    private long next;
    private long end = Long.MAX_VALUE;

    /** Only guides the division. It is 0 while the task's place in its file is unknown. */
    private long estimatedEnd;

    private Share(FileScanTask task, long start) {
      this.task = task;
      this.start = start;
      this.next = start;
    }

    private long rowsLeft() {
      return estimatedEnd - next;
    }

    /** Late in a remote task, its decoder has the bytes that another would have to wait for. */
    private boolean isWorthDividing() {
      return rowsLeft() >= 2 * MIN_ROWS
          && (Locations.isLocal(task.file().location())
              || rowsLeft() >= task.estimatedRowsCount() / 2);
    }
  }

  /**
   * Rows are taken over only where that should save time: other engines decode their way to a
   * position, and under a filter the last batch does not tell how far a decoder has come.
   */
  TaskShares(ScanRequest request, int decoders, long limit) {
    this.enabled =
        decoders > 1
            && limit == Long.MAX_VALUE
            && request.filter().op() == Expression.Operation.TRUE
            && Set.of(EngineChoice.AUTO, "vectorized").contains(request.engine());
  }

  synchronized Share all(FileScanTask task) {
    Share share = new Share(task, 0);
    if (enabled
        && task.file().format() == FileFormat.PARQUET
        && task.file().keyMetadata() == null
        && task.deletes().stream().noneMatch(d -> d.content() == FileContent.EQUALITY_DELETES)) {
      long rows = task.file().recordCount();
      share.estimatedEnd = task.estimatedRowsCount() == rows ? rows : 0;
      divisible.add(share);
    }
    return share;
  }

  /** Returns the latter half of the largest share, or null if none is worth dividing. */
  synchronized @Nullable Share takeOver() {
    Share largest =
        divisible.stream()
            .filter(Share::isWorthDividing)
            .max(Comparator.comparingLong(Share::rowsLeft))
            .orElse(null);
    if (largest == null) {
      return null;
    }
    Share taken = new Share(largest.task, largest.next + largest.rowsLeft() / 2);
    taken.end = largest.end;
    taken.estimatedEnd = largest.estimatedEnd;
    largest.end = taken.start;
    largest.estimatedEnd = taken.start;
    divisible.add(taken);
    return taken;
  }

  /** Unselects the rows that another decoder has taken over, and returns whether more may come. */
  synchronized boolean trim(Share share, Batch batch) {
    if (share.estimatedEnd == 0) {
      share.estimatedEnd = batch.position(0) + share.task.estimatedRowsCount();
    }
    share.next = batch.position(batch.rowCount());
    if (share.next < share.end) {
      return true;
    }
    int kept = batch.selectedCount();
    while (kept > 0 && batch.position(batch.selection()[kept - 1]) >= share.end) {
      kept--;
    }
    batch.setSelectedCount(kept);
    return false;
  }

  synchronized void finish(Share share) {
    divisible.remove(share);
  }
}
