package dev.frazil.flink.source.internal.enumerator;

import dev.frazil.flink.source.internal.split.ScanSplit;
import dev.frazil.flink.source.internal.split.SplitOrder;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;

/** The splits that no reader has yet. Its totals may be read from any thread. */
final class SplitQueue {
  private final SplitOrder order;
  private final NavigableMap<Long, Deque<ScanSplit>> byRank = new TreeMap<>();
  private final AtomicLong size = new AtomicLong();
  private final AtomicLong tasks = new AtomicLong();
  private final AtomicLong rows = new AtomicLong();

  SplitQueue(SplitOrder order) {
    this.order = order;
  }

  void add(ScanSplit split) {
    peersOf(split).addLast(split);
    count(split, 1);
  }

  /** Takes back splits that were handed out, which are older than all others of their rank. */
  void putBack(List<ScanSplit> returned) {
    for (int i = returned.size() - 1; i >= 0; i--) {
      peersOf(returned.get(i)).addFirst(returned.get(i));
      count(returned.get(i), 1);
    }
  }

  ScanSplit take() {
    Deque<ScanSplit> first = byRank.firstEntry().getValue();
    ScanSplit split = first.removeFirst();
    if (first.isEmpty()) {
      byRank.pollFirstEntry();
    }
    count(split, -1);
    return split;
  }

  long firstRank() {
    return byRank.firstKey();
  }

  int countAt(long rank) {
    Deque<ScanSplit> splits = byRank.get(rank);
    return splits == null ? 0 : splits.size();
  }

  private Deque<ScanSplit> peersOf(ScanSplit split) {
    return byRank.computeIfAbsent(order.rank(split), rank -> new ArrayDeque<>(1));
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
    return byRank.values().stream().flatMap(Deque::stream).toList();
  }
}
