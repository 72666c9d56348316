package dev.frazil.benchmarks.driver.workloads;

import dev.frazil.benchmarks.driver.data.BenchTable;
import dev.frazil.benchmarks.driver.data.Lineitem;
import dev.frazil.benchmarks.driver.measure.Contender;
import dev.frazil.benchmarks.driver.measure.Contest;
import dev.frazil.benchmarks.driver.measure.Contest.Ratio;
import dev.frazil.benchmarks.driver.measure.Sample;
import dev.frazil.benchmarks.driver.workers.Connector;
import dev.frazil.benchmarks.driver.workers.FlinkSide;
import java.io.IOException;
import java.util.List;

/** Frazil's scan beside the same rows from memory: what Flink and the checksum cost alone. */
final class ScanFloor implements Workload {
  @Override
  public Contest prepare(Bench bench, long rows) throws IOException {
    BenchTable table = bench.table(new Lineitem(rows, 2));
    FlinkSide side = bench.flink(Connector.FRAZIL, table.table().schema());
    side.copy(table.name(), FlinkSide.MEMORY, table.checksum().rows());
    Contender frazil = Scan.contender(bench, Connector.FRAZIL, table);
    Contender memory =
        new Contender(
            "memory", side, () -> Sample.of(side.scan(FlinkSide.MEMORY, table.checksum())));
    return new Contest(
        table.describe(), List.of(frazil, memory), List.of(new Ratio(frazil, memory)));
  }
}
