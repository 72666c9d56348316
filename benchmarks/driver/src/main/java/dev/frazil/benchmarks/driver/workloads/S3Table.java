package dev.frazil.benchmarks.driver.workloads;

import dev.frazil.benchmarks.driver.data.BenchTable;
import dev.frazil.benchmarks.driver.data.Dataset;
import dev.frazil.benchmarks.driver.measure.Contender;
import dev.frazil.benchmarks.driver.measure.Sample;
import dev.frazil.benchmarks.driver.workers.Connector;
import dev.frazil.benchmarks.driver.workers.FlinkSide;
import java.io.IOException;
import java.time.Duration;

/** A copy of a cached table on S3, and scans of it. */
final class S3Table {
  private final Bench bench;
  private final S3Storage storage;
  private final BenchTable table;

  S3Table(Bench bench, Dataset dataset) throws IOException {
    this.bench = bench;
    this.storage = new S3Storage(bench);
    this.table = storage.warehouse().copy(dataset.name(), bench.table(dataset));
  }

  String describe() {
    return table.describe();
  }

  FlinkSide flink(Connector connector) throws IOException {
    FlinkSide side = bench.scanner(connector, table.table().schema());
    side.createCatalog(storage.warehouse().name(), storage.proxied());
    return side;
  }

  Contender contender(String name, FlinkSide side, Duration delay) {
    return new Contender(
        name, side, () -> storage.delayed(delay, () -> scan(side)), () -> scan(side));
  }

  Contender contender(Connector connector) throws IOException {
    return contender(connector.label(), flink(connector), S3Storage.DELAY);
  }

  private Sample scan(FlinkSide side) {
    return Sample.of(side.scan(table.name(), table.checksum()), table.checksum().rows());
  }
}
