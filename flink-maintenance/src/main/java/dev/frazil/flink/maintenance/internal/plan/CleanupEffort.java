package dev.frazil.flink.maintenance.internal.plan;

import dev.frazil.flink.internal.options.IoOptions;
import dev.frazil.flink.internal.options.Option;
import dev.frazil.flink.internal.options.Options;
import java.io.Serializable;

/** How many threads a clean-up uses, and how many files it deletes with one call. */
public record CleanupEffort(int threads, int deleteBatchFiles) implements Serializable {
  static CleanupEffort of(Options options, Option<Integer> threads, Option<Integer> batch) {
    return new CleanupEffort(
        options
            .boundedIfSet(threads, 1, Short.MAX_VALUE)
            .map(Long::intValue)
            .orElse(options.get(IoOptions.PLANNING_THREADS)),
        (int) options.bounded(batch, 1, Integer.MAX_VALUE));
  }
}
