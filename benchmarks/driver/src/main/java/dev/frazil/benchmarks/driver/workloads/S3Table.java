package dev.frazil.benchmarks.driver.workloads;

import dev.frazil.benchmarks.driver.data.BenchTable;
import dev.frazil.benchmarks.driver.data.Dataset;
import dev.frazil.benchmarks.driver.data.Warehouse;
import dev.frazil.benchmarks.driver.measure.Contender;
import dev.frazil.benchmarks.driver.measure.Sample;
import dev.frazil.benchmarks.driver.workers.Connector;
import dev.frazil.benchmarks.driver.workers.FlinkSide;
import dev.frazil.testing.proxy.FaultProxy;
import dev.frazil.testing.s3.S3Server;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.CatalogProperties;

/** A table on a local S3 server, metadata included, that workers reach through a delaying proxy. */
final class S3Table {
  static final Duration DELAY = Duration.ofMillis(30);

  private final Bench bench;
  private final FaultProxy proxy;
  private final Warehouse warehouse;
  private final Map<String, String> proxied;
  private final BenchTable table;

  S3Table(Bench bench, Dataset dataset) throws IOException {
    S3Server server = S3Server.shared();
    Map<String, String> direct = server.properties();
    direct.put(CatalogProperties.WAREHOUSE_LOCATION, server.newBucket());
    this.bench = bench;
    this.proxy = bench.own(server.newProxy());
    this.warehouse = bench.newWarehouse("s3", direct);
    this.proxied = warehouse.properties();
    proxied.putAll(server.properties(proxy));
    this.table = warehouse.copy(dataset.name(), bench.table(dataset));
  }

  String describe() {
    return table.describe() + ", " + DELAY.toMillis() + " ms added to each request";
  }

  FlinkSide flink(Connector connector) throws IOException {
    FlinkSide side = bench.flink(connector, table.table().schema());
    side.createCatalog(warehouse.name(), proxied);
    return side;
  }

  Contender contender(String name, FlinkSide side, Duration delay) {
    return new Contender(name, side, () -> scan(side, delay), () -> scan(side, Duration.ZERO));
  }

  Contender contender(Connector connector) throws IOException {
    return contender(connector.label(), flink(connector), DELAY);
  }

  private Sample scan(FlinkSide side, Duration delay) {
    proxy.delay(delay).resetCounts();
    double cpuBefore = storageCpuSeconds();
    return Sample.of(side.scan(table.name(), table.checksum()))
        .with("requests", proxy.requests().size())
        .with("at once", proxy.peakInFlight())
        .with("CPU s in server and proxy", storageCpuSeconds() - cpuBefore);
  }

  /** The proxy runs in this process and the server in a child, on the same cores as the workers. */
  private double storageCpuSeconds() {
    ProcessHandle driver = ProcessHandle.current();
    return Stream.concat(Stream.of(driver), driver.descendants())
        .filter(process -> !bench.isWorker(process))
        .flatMap(process -> process.info().totalCpuDuration().stream())
        .mapToDouble(time -> time.toNanos() / 1e9)
        .sum();
  }
}
