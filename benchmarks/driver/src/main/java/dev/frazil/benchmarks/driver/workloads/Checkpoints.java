package dev.frazil.benchmarks.driver.workloads;

import dev.frazil.benchmarks.driver.data.BenchTable;
import dev.frazil.benchmarks.driver.data.Dataset;
import dev.frazil.benchmarks.driver.data.Lineitem;
import dev.frazil.benchmarks.driver.data.Warehouse;
import dev.frazil.benchmarks.driver.measure.Sample;
import dev.frazil.benchmarks.driver.workers.Checks;
import dev.frazil.benchmarks.driver.workers.Connector;
import dev.frazil.benchmarks.driver.workers.FlinkSide;
import dev.frazil.benchmarks.driver.workers.Side;
import dev.frazil.benchmarks.driver.workers.Worker;
import dev.frazil.benchmarks.flink.FlinkWorker;
import dev.frazil.benchmarks.protocol.Outcome;
import dev.frazil.benchmarks.protocol.Reply;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;

/**
 * A streaming session whose jobs write rows from memory into a new bucketed table. Only the
 * checkpoint that follows the last row is timed.
 */
final class Checkpoints implements Side {
  private final FlinkSide flink;
  private final BenchTable source;
  private final Warehouse output;
  private int tables;

  /** What a job did. */
  record Written(BenchTable table, Sample checkpoint, List<Outcome.Stage> stages) {}

  /**
   * Starts the worker.
   *
   * @param catalog the properties by which the worker reaches the output
   */
  Checkpoints(
      Bench bench,
      Connector connector,
      BenchTable source,
      Warehouse output,
      Map<String, String> catalog)
      throws IOException {
    this.flink = bench.flink(connector, source.table().schema(), RuntimeExecutionMode.STREAMING);
    this.source = source;
    this.output = output;
    flink.createCatalog(output.name(), catalog);
    flink.copy(source.name(), FlinkSide.MEMORY, source.checksum().rows());
    flink.set("execution.checkpointing.interval", "10000 d");
  }

  /** Returns the rows of one checkpoint, for a benchmark of this size. */
  static Dataset rows(long benchmarkRows) {
    return new Lineitem(Math.max(10_000, benchmarkRows / 60), 2);
  }

  @Override
  public Worker worker() {
    return flink.worker();
  }

  @Override
  public Reply emptyJob() {
    worker().run(FlinkWorker.START + "INSERT INTO checksum SELECT * FROM no_rows");
    Reply reply = worker().run(FlinkWorker.CHECKPOINT);
    worker().run(FlinkWorker.FINISH);
    return reply;
  }

  /**
   * Runs a job to its end, and has Iceberg's own reader check the table.
   *
   * @param around takes the checkpoint through the supplier, and may add figures
   */
  Written write(int buckets, Function<Supplier<Sample>, Sample> around) {
    Written written = writeUnchecked(buckets, around);
    BenchTable table = written.table();
    Checks.sameRows("Iceberg's reader on " + table.name(), table.checksum(), table.read());
    return written;
  }

  /** Leaves out the check, which takes longer than the job. */
  void warmUp(int buckets) {
    writeUnchecked(buckets, Supplier::get);
  }

  private Written writeUnchecked(int buckets, Function<Supplier<Sample>, Sample> around) {
    Schema schema = source.table().schema();
    PartitionSpec spec = PartitionSpec.builderFor(schema).bucket("l_partkey", buckets).build();
    Table table = output.create("by_" + worker().name() + "_" + ++tables, schema, spec, Map.of());
    worker()
        .prepare(
            FlinkWorker.START
                + "INSERT INTO "
                + table.name()
                + " SELECT * FROM "
                + FlinkSide.MEMORY);
    Sample checkpoint = around.apply(() -> Sample.of(worker().run(FlinkWorker.CHECKPOINT)));
    Outcome outcome = worker().run(FlinkWorker.FINISH).outcome();
    return new Written(new BenchTable(table, source.checksum()), checkpoint, outcome.stages());
  }
}
