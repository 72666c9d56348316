package dev.frazil.vectorized.internal.write.column;

import dev.frazil.vectorized.internal.write.encoding.ByteSink;
import dev.frazil.vectorized.internal.write.encoding.RunLengthEncoder;
import java.util.Arrays;

/** A page's definition or repetition levels. While all are the highest, they are only counted. */
final class Levels {
  private final int max;
  private final ByteSink stored = new ByteSink();
  private int count;

  Levels(int max) {
    this.max = max;
  }

  void addHighest(int more) {
    if (stored.size() > 0) {
      Arrays.fill(stored.reserve(more), count, count + more, (byte) max);
      stored.setSize(count + more);
    }
    count += more;
  }

  void add(byte[] levels, int from, int to) {
    if (stored.size() < count) {
      Arrays.fill(stored.reserve(count), 0, count, (byte) max);
      stored.setSize(count);
    }
    stored.write(levels, from, to - from);
    count += to - from;
  }

  /** Appends the encoded levels, and starts the next page. */
  void drainTo(ByteSink out, Workspace workspace) {
    int bitWidth = RunLengthEncoder.bitWidth(max);
    if (stored.size() == 0) {
      RunLengthEncoder.writeRun(max, count, bitWidth, out);
    } else {
      int[] levels = workspace.levels(count);
      byte[] bytes = stored.array();
      for (int index = 0; index < count; index++) {
        levels[index] = bytes[index];
      }
      RunLengthEncoder.encode(levels, count, bitWidth, out);
    }
    stored.setSize(0);
    count = 0;
  }

  int retainedBytes() {
    return stored.array().length;
  }

  void release() {
    stored.release();
  }
}
