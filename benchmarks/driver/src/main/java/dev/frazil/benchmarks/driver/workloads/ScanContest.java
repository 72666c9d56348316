package dev.frazil.benchmarks.driver.workloads;

import dev.frazil.benchmarks.checksum.Checksum;
import dev.frazil.benchmarks.driver.data.BenchTable;
import dev.frazil.benchmarks.driver.measure.Contender;
import dev.frazil.benchmarks.driver.measure.Contest;
import dev.frazil.benchmarks.driver.measure.Goal;
import dev.frazil.benchmarks.driver.measure.Sample;
import dev.frazil.benchmarks.driver.workers.Connector;
import dev.frazil.benchmarks.driver.workers.FlinkSide;
import java.io.IOException;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.jspecify.annotations.Nullable;

/** Gathers the contenders for a scan of one local table. Frazil is always the first. */
final class ScanContest {
  private final Bench bench;
  private final BenchTable table;
  private final RuntimeExecutionMode mode;
  private final Selection selection;
  private Contest contest;

  /**
   * The rows that a scan returns.
   *
   * @param clause what follows the table's name
   */
  record Selection(String clause, Checksum expected) {}

  ScanContest(Bench bench, BenchTable table) throws IOException {
    this(bench, table, RuntimeExecutionMode.BATCH, new Selection("", table.checksum()));
  }

  ScanContest(Bench bench, BenchTable table, RuntimeExecutionMode mode, Selection selection)
      throws IOException {
    this.bench = bench;
    this.table = table;
    this.mode = mode;
    this.selection = selection;
    this.contest = Contest.of(table.describe(), connector(Connector.FRAZIL));
  }

  ScanContest incumbent(double goal) throws IOException {
    if (bench.setup().incumbent()) {
      contest = contest.beside(connector(Connector.INCUMBENT), Goal.atLeast(goal));
    }
    return this;
  }

  /** Adds the same rows from memory: what Flink and the checksum cost with no connector. */
  ScanContest floor() throws IOException {
    if (bench.setup().references()) {
      FlinkSide side = flink(Connector.FRAZIL);
      side.copy(table.name(), FlinkSide.MEMORY, table.checksum().rows());
      contest = contest.above(scanning("Flink's floor", side, FlinkSide.MEMORY), null);
    }
    return this;
  }

  ScanContest flinkParquet(@Nullable Goal goal) throws IOException {
    if (bench.setup().references()) {
      FlinkSide side = flink(Connector.FLINK_PARQUET);
      side.createFiles("files", table.dataFolder());
      contest = contest.beside(scanning(Connector.FLINK_PARQUET.label(), side, "files"), goal);
    }
    return this;
  }

  ScanContest duckDb() throws IOException {
    if (bench.setup().references()) {
      contest = contest.above(new DuckDb(bench).scan(table, selection), null);
    }
    return this;
  }

  Contest build() {
    return contest;
  }

  private Contender connector(Connector connector) throws IOException {
    // A filter may change the class of the rows at the sink, and so slow down later scans.
    boolean plain = mode == RuntimeExecutionMode.BATCH && selection.clause().isEmpty();
    FlinkSide side = plain ? bench.scanner(connector, table.table().schema()) : flink(connector);
    return scanning(connector.label(), side, table.name());
  }

  private FlinkSide flink(Connector connector) throws IOException {
    return bench.flink(connector, table.table().schema(), mode);
  }

  private Contender scanning(String name, FlinkSide side, String from) {
    return new Contender(
        name,
        side,
        () ->
            Sample.of(
                side.scan(from + selection.clause(), selection.expected()),
                table.checksum().rows()));
  }
}
