package dev.frazil.flink.source.internal.enumerator;

import dev.frazil.flink.source.internal.split.ScanSplit;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** The splits that no reader has yet. Its totals may be read from any thread. */
final class SplitQueue {
  private final Deque<ScanSplit> splits = new ArrayDeque<>();
  private final AtomicLong size = new AtomicLong();
  private final AtomicLong tasks = new AtomicLong();
  private final AtomicLong rows = new AtomicLong();

  void add(ScanSplit split) {
    splits.addLast(split);
    count(split, 1);
  }

  /** Takes back splits that were handed out, which are older than all others. */
  void putBack(List<ScanSplit> returned) {
    for (int i = returned.size() - 1; i >= 0; i--) {
      splits.addFirst(returned.get(i));
      count(returned.get(i), 1);
    }
  }

  ScanSplit take() {
    ScanSplit split = splits.removeFirst();
    count(split, -1);
    return split;
  }

  private void count(ScanSplit split, int sign) {
    size.addAndGet(sign);
    tasks.addAndGet((long) sign * split.tasks().size());
    rows.addAndGet(sign * split.estimatedRows());
  }

  long size() {
    return size.get();
  }

  long tasks() {
    return tasks.get();
  }

  long estimatedRows() {
    return rows.get();
  }

  List<ScanSplit> toList() {
    return List.copyOf(splits);
  }
}
