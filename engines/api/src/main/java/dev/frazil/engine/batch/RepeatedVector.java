package dev.frazil.engine.batch;

import java.util.Arrays;

/**
 * Holds list, with one child of elements, and map, with a child of keys and one of values. Each row
 * is a start and a length in the children's rows, its entries.
 */
public final class RepeatedVector extends Vector {
  public static final int ELEMENTS = 0;
  public static final int KEYS = 0;
  public static final int VALUES = 1;

  private final Vector[] children;
  private int[] starts = new int[0];
  private int[] lengths = new int[0];
  private int entryCount;

  RepeatedVector(Vector[] children) {
    this.children = children;
  }

  public int childCount() {
    return children.length;
  }

  public Vector child(int index) {
    return children[index];
  }

  public int[] starts() {
    return starts;
  }

  public int[] lengths() {
    return lengths;
  }

  /** Returns how many entries are taken. */
  public int entryCount() {
    return entryCount;
  }

  /** Takes room for more entries in the children, and returns the first of them. */
  public int allocate(int entries) {
    int start = entryCount;
    entryCount = Math.addExact(start, entries);
    for (Vector child : children) {
      child.reserve(entryCount);
    }
    return start;
  }

  /** Gives a row this many new entries, and returns the first of them. */
  public int startRow(int row, int entries) {
    starts[row] = allocate(entries);
    lengths[row] = entries;
    return starts[row];
  }

  @Override
  public void reset() {
    super.reset();
    entryCount = 0;
    for (Vector child : children) {
      child.reset();
    }
  }

  @Override
  void grow(int capacity) {
    starts = Arrays.copyOf(starts, capacity);
    lengths = Arrays.copyOf(lengths, capacity);
  }
}
