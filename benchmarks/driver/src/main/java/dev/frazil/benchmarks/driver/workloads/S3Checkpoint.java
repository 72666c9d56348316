package dev.frazil.benchmarks.driver.workloads;

import dev.frazil.benchmarks.driver.data.BenchTable;
import dev.frazil.benchmarks.driver.measure.Contender;
import dev.frazil.benchmarks.driver.measure.Contest;
import dev.frazil.benchmarks.driver.measure.Goal;
import dev.frazil.benchmarks.driver.workers.Connector;
import java.io.IOException;
import java.util.Locale;

/** One checkpoint of a streaming job that has 100 partitions open on slow storage. */
final class S3Checkpoint implements Workload {
  private static final int PARTITIONS = 100;

  /** The S3 client's code runs once for each file, so the JVM takes many jobs to compile it. */
  @Override
  public int warmUpFactor() {
    return 3;
  }

  @Override
  public Contest prepare(Bench bench, long rows) throws IOException {
    BenchTable source = bench.table(Checkpoints.rows(rows));
    S3Storage storage = new S3Storage(bench);
    Contest contest =
        Contest.of(
            String.format(Locale.ROOT, "%,d rows, 30 ms per request", source.checksum().rows()),
            contender(bench, Connector.FRAZIL, source, storage));
    return bench.setup().incumbent()
        ? contest.beside(contender(bench, Connector.INCUMBENT, source, storage), Goal.atLeast(5))
        : contest;
  }

  private static Contender contender(
      Bench bench, Connector connector, BenchTable source, S3Storage storage) throws IOException {
    Checkpoints side =
        new Checkpoints(bench, connector, source, storage.warehouse(), storage.proxied());
    return new Contender(
        connector.label(),
        side,
        () -> {
          Checkpoints.Written written =
              side.write(PARTITIONS, checkpoint -> storage.delayed(S3Storage.DELAY, checkpoint));
          return written.checkpoint().with("files", (double) written.table().files());
        },
        () -> side.warmUp(PARTITIONS));
  }
}
