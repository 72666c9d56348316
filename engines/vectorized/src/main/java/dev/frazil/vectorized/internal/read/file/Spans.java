package dev.frazil.vectorized.internal.read.file;

import java.util.Arrays;

/** Ascending, disjoint runs of rows or bytes, each from a start up to and without an end. */
public final class Spans {
  private long[] bounds = new long[2];
  private int size;

  public static Spans of(long start, long end) {
    Spans spans = new Spans();
    spans.add(start, end);
    return spans;
  }

  /** Adds a run that starts no earlier than the last one, and joins the two if they touch. */
  public void add(long start, long end) {
    if (start >= end) {
      return;
    }
    if (size > 0 && start <= end(size - 1)) {
      bounds[2 * size - 1] = Math.max(end, end(size - 1));
      return;
    }
    if (2 * size == bounds.length) {
      bounds = Arrays.copyOf(bounds, 2 * bounds.length);
    }
    bounds[2 * size] = start;
    bounds[2 * size + 1] = end;
    size++;
  }

  public int size() {
    return size;
  }

  public boolean isEmpty() {
    return size == 0;
  }

  public long start(int span) {
    return bounds[2 * span];
  }

  public long end(int span) {
    return bounds[2 * span + 1];
  }

  /** Returns the sum of the runs' lengths. */
  public long total() {
    long total = 0;
    for (int span = 0; span < size; span++) {
      total += end(span) - start(span);
    }
    return total;
  }

  public Spans intersect(Spans other) {
    Spans both = new Spans();
    int mine = 0;
    int theirs = 0;
    while (mine < size && theirs < other.size) {
      both.add(Math.max(start(mine), other.start(theirs)), Math.min(end(mine), other.end(theirs)));
      if (end(mine) < other.end(theirs)) {
        mine++;
      } else {
        theirs++;
      }
    }
    return both;
  }

  public Spans union(Spans other) {
    Spans either = new Spans();
    int mine = 0;
    int theirs = 0;
    while (mine < size || theirs < other.size) {
      if (theirs == other.size || (mine < size && start(mine) < other.start(theirs))) {
        either.add(start(mine), end(mine));
        mine++;
      } else {
        either.add(other.start(theirs), other.end(theirs));
        theirs++;
      }
    }
    return either;
  }
}
