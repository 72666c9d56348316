package dev.frazil.flink.sink.internal.shuffle;

import java.util.Arrays;
import java.util.random.RandomGenerator;

/**
 * Lays the sort keys out on the line from 0 to 1, each as long as its share of the rows. Writers
 * take equal stretches of that line, so a heavy key spreads over several.
 */
final class KeyRanges {
  private final String[] keys;
  private final double[] starts;
  private final boolean exact;

  /** With exact weights, each key counts for at least the given share of all rows. */
  KeyRanges(KeyWeights statistics, double leastShare) {
    this.keys = statistics.weights().keySet().toArray(String[]::new);
    this.exact = statistics.exact();
    this.starts = new double[keys.length + 1];
    double leastWeight = exact ? leastShare * statistics.total() : 0;
    int index = 0;
    for (double weight : statistics.weights().values()) {
      starts[index + 1] = starts[index] + Math.max(weight, leastWeight);
      index++;
    }
  }

  double position(String key, RandomGenerator random) {
    int found = Arrays.binarySearch(keys, key);
    int next = -found - 1;
    // A new day or a growing id lies beyond all that was seen, and must not swamp the last writer.
    if (found < 0 && (exact || next == 0 || next == keys.length)) {
      return random.nextDouble();
    }
    double point =
        found < 0
            ? starts[next]
            : starts[found] + random.nextDouble() * (starts[found + 1] - starts[found]);
    return point / starts[keys.length];
  }
}
