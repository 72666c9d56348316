package dev.frazil.flink.sink.internal.shuffle;

import dev.frazil.flink.internal.options.WriteOptions.StatisticsType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Observes one subtask's sort keys: it counts them while it may, and keeps a uniform sample. */
final class KeySampler {
  private static final int MAX_COUNTED_KEYS = 10_000;
  private static final int SAMPLE_SIZE = 4096;

  private final int maxKeys;
  private final RandomGenerator random;
  private final List<String> sample = new ArrayList<>();
  private @Nullable Map<String, Long> counts;
  private long rows;

  KeySampler(StatisticsType type, RandomGenerator random) {
    this.maxKeys = maxKeys(type);
    this.random = random;
    this.counts = type == StatisticsType.SKETCH ? null : new HashMap<>();
  }

  /** Returns how many keys statistics of this type may list. */
  static int maxKeys(StatisticsType type) {
    return type == StatisticsType.MAP ? Integer.MAX_VALUE : MAX_COUNTED_KEYS;
  }

  void add(String key) {
    rows++;
    if (counts != null) {
      counts.merge(key, 1L, Long::sum);
      if (counts.size() > maxKeys) {
        counts = null;
      }
    }
    if (sample.size() < SAMPLE_SIZE) {
      sample.add(key);
    } else {
      long slot = random.nextLong(rows);
      if (slot < SAMPLE_SIZE) {
        sample.set((int) slot, key);
      }
    }
  }

  long rows() {
    return rows;
  }

  KeyWeights weights() {
    NavigableMap<String, Double> weights = new TreeMap<>();
    if (counts != null) {
      counts.forEach((key, count) -> weights.put(key, count.doubleValue()));
    } else {
      sample.forEach(key -> weights.merge(key, (double) rows / sample.size(), Double::sum));
    }
    return new KeyWeights(weights, counts != null);
  }
}
