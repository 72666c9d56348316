package dev.frazil.flink.source.internal.reader;

import dev.frazil.flink.source.internal.split.ScanSplit;

/** How far a split's rows have been emitted. The task thread owns it. */
final class SplitProgress {
  private final ScanSplit split;
  private int taskIndex;
  private long nextPosition;

  SplitProgress(ScanSplit split) {
    this.split = split;
    this.nextPosition = split.firstPosition();
  }

  void emitted(int task, long position) {
    taskIndex = task;
    // Deletes and filters drop rows, so a count of emitted rows would resume too early.
    nextPosition = position + 1;
  }

  ScanSplit whole() {
    return split;
  }

  ScanSplit rest() {
    return split.from(taskIndex, nextPosition);
  }
}
