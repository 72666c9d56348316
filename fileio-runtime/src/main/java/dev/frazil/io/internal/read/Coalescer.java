package dev.frazil.io.internal.read;

import dev.frazil.io.ByteRange;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * Merges neighbouring ranges into runs that are fetched as one.
 *
 * @param gapBytes the most unwanted bytes between two ranges of a run
 * @param runBytes the most bytes of a run with several ranges
 * @param horizonBytes how far apart in the order of need two ranges of a run may be. A run stays in
 *     memory until its last range is used, so distant ones would pile up beyond the budget.
 */
record Coalescer(int gapBytes, int runBytes, long horizonBytes) {
  /** A span of the file, and the positions in the request of the ranges that lie in it. */
  record Run(ByteRange span, List<Integer> members) {}

  /** Returns the runs in the order in which they are first needed. Empty ranges are in none. */
  List<Run> runs(List<ByteRange> ranges) {
    List<Run> runs = new ArrayList<>();
    List<Integer> near = new ArrayList<>();
    long nearBytes = 0;
    for (int i = 0; i < ranges.size(); i++) {
      int length = ranges.get(i).length();
      if (length > 0) {
        if (nearBytes + length > horizonBytes) {
          merge(ranges, near, runs);
          near.clear();
          nearBytes = 0;
        }
        near.add(i);
        nearBytes += length;
      }
    }
    merge(ranges, near, runs);
    runs.sort(Comparator.comparing(run -> Collections.min(run.members())));
    return runs;
  }

  private void merge(List<ByteRange> ranges, List<Integer> near, List<Run> runs) {
    near.sort(Comparator.comparingLong(i -> ranges.get(i).offset()));
    int first = 0;
    while (first < near.size()) {
      long start = ranges.get(near.get(first)).offset();
      long end = ranges.get(near.get(first)).end();
      int next = first + 1;
      for (; next < near.size(); next++) {
        ByteRange range = ranges.get(near.get(next));
        if (range.end() > end
            && (range.offset() - end > gapBytes || range.end() - start > runBytes)) {
          break;
        }
        end = Math.max(end, range.end());
      }
      ByteRange span = new ByteRange(start, (int) (end - start));
      runs.add(new Run(span, List.copyOf(near.subList(first, next))));
      first = next;
    }
  }
}
