package dev.frazil.benchmarks.driver.workloads;

import dev.frazil.benchmarks.driver.data.BenchTable;
import dev.frazil.benchmarks.driver.data.Lineitem;
import dev.frazil.benchmarks.driver.data.Warehouse;
import dev.frazil.benchmarks.driver.measure.Contender;
import dev.frazil.benchmarks.driver.measure.Contest;
import dev.frazil.benchmarks.driver.measure.Sample;
import dev.frazil.benchmarks.driver.workers.Connector;
import dev.frazil.benchmarks.driver.workers.FlinkSide;
import dev.frazil.benchmarks.protocol.Reply;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** Rows from memory into a new, unpartitioned local table, up to the commit. */
final class Write implements Workload {
  @Override
  public Contest prepare(Bench bench, long rows) throws IOException {
    BenchTable source = bench.table(new Lineitem(rows, 2));
    Warehouse output = bench.newWarehouse("written", Map.of());
    FlinkSide frazil = bench.flink(Connector.FRAZIL, source.table().schema());
    FlinkSide incumbent = bench.flink(Connector.INCUMBENT, source.table().schema());
    for (FlinkSide side : List.of(frazil, incumbent)) {
      side.createCatalog(output.name(), output.properties());
      side.copy(source.name(), FlinkSide.MEMORY, source.checksum().rows());
    }
    return Contest.between(
        source.describe(),
        new Contender(
            frazil.worker().name(),
            frazil,
            new WriteJob(source, output, frazil, incumbent, frazil)),
        new Contender(
            incumbent.worker().name(),
            incumbent,
            new WriteJob(source, output, incumbent, frazil, frazil)));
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
      return Sample.of(reply)
          .with("MB", written.megabytes())
          .with("files", (double) written.files());
    }
  }
}
