package dev.frazil.benchmarks.driver.workloads;

import dev.frazil.benchmarks.checksum.Checksum;
import dev.frazil.benchmarks.driver.data.BenchTable;
import dev.frazil.benchmarks.driver.data.Warehouse;
import dev.frazil.benchmarks.driver.measure.Contender;
import dev.frazil.benchmarks.driver.measure.Contest;
import dev.frazil.benchmarks.driver.measure.Sample;
import dev.frazil.benchmarks.driver.planning.PlanningWorker;
import dev.frazil.benchmarks.driver.workers.Connector;
import dev.frazil.benchmarks.driver.workers.PlainSide;
import dev.frazil.benchmarks.flink.FlinkWorker;
import dev.frazil.benchmarks.protocol.Outcome;
import dev.frazil.benchmarks.protocol.Reply;
import java.io.IOException;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;

/** The two parts of a job that do not grow with its parallelism: planning, and the commit. */
final class Rates {
  private static final int MANIFESTS = 100;
  private static final int MANY_READERS = 1_000;
  private static final long ROWS_PER_BUCKET = 2_400;

  private Rates() {}

  static Contest planning(Bench bench, long rows) throws IOException {
    BenchTable table = bench.cache().repeated(LocalScans.inSmallFiles(rows / 3), MANIFESTS);
    PlainSide side =
        bench.plain(
            "planning",
            PlanningWorker.class,
            bench.cache().name(),
            bench.setup().tables().toString());
    return Contest.between(
        String.format(Locale.ROOT, "%,d files in %d manifests", table.files(), MANIFESTS),
        planner("2 readers", side, table, FlinkWorker.PARALLELISM),
        planner("1,000 readers", side, table, MANY_READERS));
  }

  static Contest commit(Bench bench, long rows) throws IOException {
    BenchTable source = bench.table(Checkpoints.rows(rows));
    Warehouse output = bench.newWarehouse("written", Map.of());
    Checkpoints side =
        new Checkpoints(bench, Connector.FRAZIL, source, output, output.properties());
    int buckets = (int) (rows / ROWS_PER_BUCKET);
    return Contest.between(
        String.format(Locale.ROOT, "one local checkpoint of %,d rows", source.checksum().rows()),
        new Contender("few files", side, () -> commit(side, Math.max(1, buckets / 10))),
        new Contender("many files", side, () -> commit(side, buckets)));
  }

  private static Contender planner(String name, PlainSide side, BenchTable table, int readers) {
    long files = table.files();
    return new Contender(
        name,
        side,
        () -> {
          Reply reply = side.worker().run(PlanningWorker.plan(table.name(), readers));
          Checksum counts = reply.outcome().checksum();
          if (counts.rows() != files) {
            throw new IllegalStateException(
                "Planned %d of %d files".formatted(counts.rows(), files));
          }
          return Sample.of(reply)
              .with("splits", (double) counts.sum())
              .with("s for a million files", 1e6 * reply.wallSeconds() / files);
        });
  }

  private static Sample commit(Checkpoints side, int buckets) {
    Checkpoints.Written written = side.write(buckets, Supplier::get);
    double busy = written.stages().stream().skip(1).mapToDouble(Outcome.Stage::busySeconds).sum();
    long files = written.table().files();
    return written
        .checkpoint()
        .with("files", (double) files)
        .with("ms a file in the tasks after the writers", 1e3 * busy / files);
  }
}
