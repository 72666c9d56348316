package dev.frazil.benchmarks.driver.workloads;

import dev.frazil.benchmarks.driver.data.Warehouse;
import dev.frazil.benchmarks.driver.measure.Sample;
import dev.frazil.testing.proxy.FaultProxy;
import dev.frazil.testing.s3.S3Server;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.CatalogProperties;

/**
 * A warehouse on a local S3 server, metadata included, that workers reach through a delaying proxy.
 */
final class S3Storage {
  static final Duration DELAY = Duration.ofMillis(30);

  private final Bench bench;
  private final FaultProxy proxy;
  private final Warehouse warehouse;
  private final Map<String, String> proxied;

  S3Storage(Bench bench) throws IOException {
    S3Server server = S3Server.shared();
    Map<String, String> direct = server.properties();
    direct.put(CatalogProperties.WAREHOUSE_LOCATION, server.newBucket());
    this.bench = bench;
    this.proxy = bench.own(server.newProxy());
    this.warehouse = bench.newWarehouse("s3", direct);
    this.proxied = warehouse.properties();
    proxied.putAll(server.properties(proxy));
  }

  /** Returns the warehouse as the driver reaches it, with no proxy. */
  Warehouse warehouse() {
    return warehouse;
  }

  /** Returns the catalog's properties for a worker. */
  Map<String, String> proxied() {
    return proxied;
  }

  /** Delays the requests of a job, and adds what it asked of storage to its sample. */
  Sample delayed(Duration delay, Supplier<Sample> job) {
    proxy.delay(delay).resetCounts();
    double cpuBefore = cpuSeconds();
    Sample sample = job.get();
    proxy.delay(Duration.ZERO);
    return sample
        .with("requests", proxy.requests().size())
        .with("at once", proxy.peakInFlight())
        .with("CPU s in server and proxy", cpuSeconds() - cpuBefore);
  }

  /** The proxy runs in this process and the server in a child, on the same cores as the workers. */
  private double cpuSeconds() {
    ProcessHandle driver = ProcessHandle.current();
    return Stream.concat(Stream.of(driver), driver.descendants())
        .filter(process -> !bench.isWorker(process))
        .flatMap(process -> process.info().totalCpuDuration().stream())
        .mapToDouble(time -> time.toNanos() / 1e9)
        .sum();
  }
}
