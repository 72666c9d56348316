package dev.frazil.arrow.internal.scan;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MergeableScanTask;
import org.jspecify.annotations.Nullable;

/** Shares a scan's tasks, and the rows of its limit, among its decoders. Thread-safe. */
final class TaskFeed {
  private static final int MAX_TASKS_PER_DECODER = 64;
  private static final long SPLIT_BYTES = 16L << 20;

  private final Iterator<? extends FileScanTask> source;
  private final int decoders;
  private final Deque<FileScanTask> ready = new ArrayDeque<>();
  private final AtomicLong remainingRows;

  TaskFeed(Iterator<? extends FileScanTask> source, int decoders, long limit) {
    this.source = source;
    this.decoders = decoders;
    this.remainingRows = new AtomicLong(limit);
  }

  /**
   * Returns a task for a decoder that holds so many already, or null. A decoder gets tasks ahead of
   * need only while enough are left for the others, so that all finish at about the same time.
   */
  synchronized @Nullable FileScanTask poll(int heldTasks) {
    if (heldTasks >= MAX_TASKS_PER_DECODER || remainingRows.get() == 0) {
      return null;
    }
    long forOthers = 2L * heldTasks * (decoders - 1);
    while (ready.size() <= forOthers && source.hasNext()) {
      enqueue(source.next());
    }
    return ready.size() > forOthers ? ready.poll() : null;
  }

  /** Returns how many of these rows the limit still allows, and counts them. */
  int claimRows(int rows) {
    long before =
        remainingRows.getAndUpdate(
            left -> left == Long.MAX_VALUE ? left : Math.max(0, left - rows));
    return (int) Math.min(rows, before);
  }

  long remainingRows() {
    return remainingRows.get();
  }

  private void enqueue(FileScanTask task) {
    boolean wholeFile = task.start() == 0 && task.length() == task.file().fileSizeInBytes();
    if (decoders == 1 || task.length() <= SPLIT_BYTES || !wholeFile) {
      ready.add(task);
      return;
    }
    // Iceberg splits at every row group, however small.
    FileScanTask last = null;
    for (FileScanTask part : task.split(SPLIT_BYTES)) {
      if (last instanceof MergeableScanTask<?> mergeable
          && last.length() + part.length() <= SPLIT_BYTES
          && mergeable.canMerge(part)) {
        ready.removeLast();
        last = (FileScanTask) mergeable.merge(part);
      } else {
        last = part;
      }
      ready.add(last);
    }
  }
}
