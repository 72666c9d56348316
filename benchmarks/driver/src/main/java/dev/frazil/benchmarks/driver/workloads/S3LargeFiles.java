package dev.frazil.benchmarks.driver.workloads;

import dev.frazil.benchmarks.driver.data.Lineitem;
import dev.frazil.benchmarks.driver.measure.Contest;
import dev.frazil.benchmarks.driver.workers.Connector;
import dev.frazil.benchmarks.driver.workers.FlinkSide;
import java.io.IOException;
import java.time.Duration;

/** How much of storage's delay a scan of two large files hides. */
final class S3LargeFiles implements Workload {
  @Override
  public Contest prepare(Bench bench, long rows) throws IOException {
    S3Table table = new S3Table(bench, new Lineitem(rows, 2));
    FlinkSide frazil = table.flink(Connector.FRAZIL);
    return Contest.of(table.describe(), table.contender("Frazil", frazil, S3Storage.DELAY))
        .above(table.contender("Frazil, no delay", frazil, Duration.ZERO), null);
  }
}
