package dev.frazil.benchmarks.driver.workloads;

import dev.frazil.benchmarks.driver.arrow.ArrowWorker;
import dev.frazil.benchmarks.driver.data.BenchTable;
import dev.frazil.benchmarks.driver.data.Lineitem;
import dev.frazil.benchmarks.driver.measure.Contender;
import dev.frazil.benchmarks.driver.measure.Contest;
import dev.frazil.benchmarks.driver.measure.Goal;
import dev.frazil.benchmarks.driver.measure.Sample;
import dev.frazil.benchmarks.driver.workers.PlainSide;
import java.io.IOException;
import org.apache.iceberg.TableUtil;

/** An Arrow scan from plain Java on two decode threads, beside one thread and beside DuckDB. */
final class ArrowScans implements Workload {
  @Override
  public int roundsFactor() {
    return 6;
  }

  /** What is left to compile has a free core beside one decode thread, but not beside two. */
  @Override
  public int warmUpFactor() {
    return 12;
  }

  @Override
  public Contest prepare(Bench bench, long rows) throws IOException {
    BenchTable table = bench.table(new Lineitem(rows, 2));
    PlainSide side = bench.plain("Arrow", ArrowWorker.class);
    Contender.Job two = scan(side, table, 2);
    Contender.Job one = scan(side, table, 1);
    Runnable both =
        () -> {
          two.run();
          one.run();
        };
    Contest contest =
        Contest.of(table.describe(), new Contender("Frazil, two threads", side, two, both))
            .beside(new Contender("Frazil, one thread", side, one, both), Goal.atLeast(1.7));
    return bench.setup().references()
        ? contest.above(
            new DuckDb(bench).scan(table, new ScanContest.Selection("", table.checksum())),
            Goal.atMost(2))
        : contest;
  }

  private static Contender.Job scan(PlainSide side, BenchTable table, int threads) {
    String metadataFile = TableUtil.metadataFileLocation(table.table());
    long rows = table.checksum().rows();
    side.checkValues(ArrowWorker.scan(metadataFile, threads, true), table.checksum());
    return () -> Sample.of(side.count(ArrowWorker.scan(metadataFile, threads, false), rows), rows);
  }
}
