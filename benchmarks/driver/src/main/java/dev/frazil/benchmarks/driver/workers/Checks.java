package dev.frazil.benchmarks.driver.workers;

import dev.frazil.benchmarks.checksum.Checksum;
import dev.frazil.benchmarks.flink.FlinkWorker;
import dev.frazil.benchmarks.protocol.Outcome.Stage;
import java.util.List;

/** What must hold for a time to count. A failure ends the workload. */
public final class Checks {
  private Checks() {}

  public static void sameRows(String what, Checksum expected, Checksum actual) {
    if (!actual.equals(expected)) {
      throw new IllegalStateException(
          "Checksum mismatch: %s gave %s, but the table has %s".formatted(what, actual, expected));
    }
  }

  /** Rows must stay in the source's tasks. Later stages may get a few records, to commit them. */
  static void chained(String what, long rows, List<Stage> stages) {
    chained(what, rows, FlinkWorker.PARALLELISM, stages);
  }

  static void chained(String what, long rows, int parallelism, List<Stage> stages) {
    if (stages.get(0).parallelism() != parallelism) {
      throw new IllegalStateException(
          "%s did not run at parallelism %d: %s".formatted(what, parallelism, stages));
    }
    if (stages.stream().skip(1).anyMatch(stage -> stage.recordsIn() >= rows)) {
      throw new IllegalStateException(
          "%s did not chain its source and its sink: %s".formatted(what, stages));
    }
  }
}
