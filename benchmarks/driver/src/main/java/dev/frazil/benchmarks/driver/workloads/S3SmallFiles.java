package dev.frazil.benchmarks.driver.workloads;

import dev.frazil.benchmarks.driver.data.Lineitem;
import dev.frazil.benchmarks.driver.measure.Contest;
import dev.frazil.benchmarks.driver.workers.Connector;
import java.io.IOException;

/** A thousand files of the size that frequent checkpoints leave, on slow storage. */
final class S3SmallFiles implements Workload {
  private static final long ROWS_PER_FILE = 2_000;

  @Override
  public long defaultRows() {
    return 1_000 * ROWS_PER_FILE;
  }

  @Override
  public Contest prepare(Bench bench, long rows) throws IOException {
    S3Table table = new S3Table(bench, new Lineitem(rows, Math.toIntExact(rows / ROWS_PER_FILE)));
    return Contest.between(
        table.describe(), table.contender(Connector.FRAZIL), table.contender(Connector.INCUMBENT));
  }
}
