package dev.frazil.benchmarks.driver.workloads;

import dev.frazil.benchmarks.driver.measure.Contest;
import dev.frazil.benchmarks.driver.measure.Goal;
import dev.frazil.benchmarks.driver.workers.Connector;
import java.io.IOException;

/** A thousand files of the size that frequent checkpoints leave, on slow storage. */
final class S3SmallFiles implements Workload {
  @Override
  public long defaultRows() {
    return 1_000 * LocalScans.ROWS_PER_SMALL_FILE;
  }

  /** The S3 client's code runs once for each file, so the JVM takes many jobs to compile it. */
  @Override
  public int warmUpFactor() {
    return 3;
  }

  @Override
  public Contest prepare(Bench bench, long rows) throws IOException {
    S3Table table = new S3Table(bench, LocalScans.inSmallFiles(rows));
    Contest contest = Contest.of(table.describe(), table.contender(Connector.FRAZIL));
    return bench.setup().incumbent()
        ? contest.beside(table.contender(Connector.INCUMBENT), Goal.atLeast(30))
        : contest;
  }
}
