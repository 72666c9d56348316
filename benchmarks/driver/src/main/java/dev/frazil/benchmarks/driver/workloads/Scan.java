package dev.frazil.benchmarks.driver.workloads;

import dev.frazil.benchmarks.driver.data.BenchTable;
import dev.frazil.benchmarks.driver.data.Lineitem;
import dev.frazil.benchmarks.driver.measure.Contender;
import dev.frazil.benchmarks.driver.measure.Contest;
import dev.frazil.benchmarks.driver.measure.Sample;
import dev.frazil.benchmarks.driver.workers.Connector;
import dev.frazil.benchmarks.driver.workers.FlinkSide;
import java.io.IOException;

/** All columns of two large local files. */
final class Scan implements Workload {
  @Override
  public Contest prepare(Bench bench, long rows) throws IOException {
    BenchTable table = bench.table(new Lineitem(rows, 2));
    return Contest.between(
        table.describe(),
        contender(bench, Connector.FRAZIL, table),
        contender(bench, Connector.INCUMBENT, table));
  }

  static Contender contender(Bench bench, Connector connector, BenchTable table)
      throws IOException {
    FlinkSide side = bench.flink(connector, table.table().schema());
    return new Contender(
        connector.label(), side, () -> Sample.of(side.scan(table.name(), table.checksum())));
  }
}
