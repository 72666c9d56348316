package dev.frazil.benchmarks.driver.workloads;

import dev.frazil.benchmarks.driver.data.BenchTable;
import dev.frazil.benchmarks.driver.data.Lineitem;
import dev.frazil.benchmarks.driver.data.Warehouse;
import dev.frazil.benchmarks.driver.measure.Contender;
import dev.frazil.benchmarks.driver.measure.Contest;
import dev.frazil.benchmarks.driver.measure.Goal;
import dev.frazil.benchmarks.driver.measure.Sample;
import dev.frazil.benchmarks.driver.workers.Connector;
import dev.frazil.benchmarks.driver.workers.FlinkSide;
import dev.frazil.benchmarks.protocol.Reply;
import java.io.IOException;
import java.util.Map;

/** Rows from memory into a new, unpartitioned local table, up to the commit. */
final class Write implements Workload {
  @Override
  public Contest prepare(Bench bench, long rows) throws IOException {
    BenchTable source = bench.table(new Lineitem(rows, 2));
    Warehouse output = bench.newWarehouse("written", Map.of());
    FlinkSide frazil = withRows(bench, Connector.FRAZIL, source, output);
    FlinkSide other =
        bench.setup().incumbent() ? withRows(bench, Connector.INCUMBENT, source, output) : frazil;
    Contest contest =
        Contest.of(
            source.describe(),
            new Contender(
                frazil.worker().name(),
                frazil,
                new WriteJob(source, output, frazil, other, frazil)));
    if (bench.setup().incumbent()) {
      contest =
          contest.beside(
              new Contender(
                  other.worker().name(),
                  other,
                  new WriteJob(source, output, other, frazil, frazil)),
              Goal.atLeast(2));
    }
    return bench.setup().references()
        ? contest.above(new DuckDb(bench).write(source, bench.newFolder("duckdb")), null)
        : contest;
  }

  private static FlinkSide withRows(
      Bench bench, Connector connector, BenchTable source, Warehouse output) throws IOException {
    FlinkSide side = bench.flink(connector, source.table().schema());
    side.createCatalog(output.name(), output.properties());
    side.copy(source.name(), FlinkSide.MEMORY, source.checksum().rows());
    return side;
  }

  /**
   * Writes a table and has it read back: the first by the other connector, and the later ones by
   * the reader that takes least time.
   */
  private static final class WriteJob implements Contender.Job {
    private final BenchTable source;
    private final Warehouse output;
    private final FlinkSide writer;
    private final FlinkSide firstReader;
    private final FlinkSide laterReader;
    private int tables;

    WriteJob(
        BenchTable source,
        Warehouse output,
        FlinkSide writer,
        FlinkSide firstReader,
        FlinkSide laterReader) {
      this.source = source;
      this.output = output;
      this.writer = writer;
      this.firstReader = firstReader;
      this.laterReader = laterReader;
    }

    @Override
    public Sample run() {
      tables++;
      String name = "by_" + writer.worker().name() + "_" + tables;
      BenchTable written =
          new BenchTable(output.create(name, source.table().schema()), source.checksum());
      Reply reply = writer.copy(FlinkSide.MEMORY, written.name(), source.checksum().rows());
      (tables == 1 ? firstReader : laterReader).scan(written.name(), written.checksum());
      return Sample.of(reply, source.checksum().rows())
          .with("MB", written.megabytes())
          .with("files", (double) written.files());
    }
  }
}
