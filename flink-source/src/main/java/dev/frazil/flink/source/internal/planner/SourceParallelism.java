package dev.frazil.flink.source.internal.planner;

import dev.frazil.flink.internal.options.Options;
import dev.frazil.flink.internal.options.ReadOptions;
import dev.frazil.flink.source.internal.scan.ScanSpec;
import java.util.OptionalInt;

/** Chooses how many subtasks read a table. */
public final class SourceParallelism {
  private SourceParallelism() {}

  /**
   * Returns the parallelism that is set, or one subtask for each split of a bounded read, or empty
   * to leave it to Flink.
   *
   * @param jobMaximum the job's maximum parallelism, or a negative number if it has none
   */
  public static OptionalInt of(ScanSpec spec, Options options, int jobMaximum) {
    if (options.find(ReadOptions.PARALLELISM).isPresent()) {
      return OptionalInt.of((int) options.bounded(ReadOptions.PARALLELISM, 1, Short.MAX_VALUE));
    }
    if (spec.isStreaming() || !options.get(ReadOptions.INFER_PARALLELISM)) {
      return OptionalInt.empty();
    }
    long most =
        Math.min(
            options.bounded(ReadOptions.INFER_PARALLELISM_MAX, 1, Integer.MAX_VALUE),
            spec.rows().limit());
    if (jobMaximum > 0) {
      most = Math.min(most, jobMaximum);
    }
    return OptionalInt.of(most <= 1 ? 1 : Math.max(1, Planner.countSplits(spec, (int) most)));
  }
}
