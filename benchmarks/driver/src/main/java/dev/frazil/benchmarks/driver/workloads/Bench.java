package dev.frazil.benchmarks.driver.workloads;

import dev.frazil.benchmarks.driver.data.BenchTable;
import dev.frazil.benchmarks.driver.data.Dataset;
import dev.frazil.benchmarks.driver.data.Warehouse;
import dev.frazil.benchmarks.driver.workers.Connector;
import dev.frazil.benchmarks.driver.workers.FlinkSide;
import dev.frazil.benchmarks.driver.workers.Worker;
import dev.frazil.benchmarks.flink.FlinkWorker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.util.FileUtils;
import org.apache.flink.util.IOUtils;
import org.apache.iceberg.Schema;

/**
 * What one workload is built from. Each gets new workers, so that its figures do not depend on what
 * ran before it. Closing ends them and deletes all but the cached tables and the results.
 */
public final class Bench implements AutoCloseable {
  private final Path root;
  private final String workload;
  private final Path results;
  private final Path scratch;
  private final Warehouse cache;
  private final List<Worker> workers = new ArrayList<>();
  private final List<AutoCloseable> resources = new ArrayList<>();

  public Bench(Path root, String workload) throws IOException {
    Path target = root.resolve("benchmarks/target");
    this.root = root;
    this.workload = workload;
    this.results = Files.createDirectories(target.resolve("results"));
    this.scratch = target.resolve("scratch");
    FileUtils.deleteDirectory(scratch.toFile());
    this.cache = new Warehouse("cached", target.resolve("tables"), Map.of());
    resources.add(cache);
  }

  /** Returns the folder for reports, logs and recordings. */
  public Path results() {
    return results;
  }

  BenchTable table(Dataset dataset) {
    return cache.table(dataset);
  }

  Warehouse newWarehouse(String name, Map<String, String> storage) throws IOException {
    return own(new Warehouse(name, scratch.resolve(name), storage));
  }

  /** Starts a Flink worker that can read the cached tables. */
  FlinkSide flink(Connector connector, Schema schema) throws IOException {
    Worker worker = worker(connector.label(), FlinkWorker.class, connector.classPath(root));
    FlinkSide side = new FlinkSide(worker, schema);
    side.createCatalog(cache.name(), cache.properties());
    return side;
  }

  Worker worker(String name, Class<?> main, String classPath) throws IOException {
    Path log = results.resolve("%s-%d-%s.log".formatted(workload, workers.size() + 1, name));
    Worker worker = own(new Worker(name, main, classPath, log, scratch.resolve("tmp")));
    workers.add(worker);
    return worker;
  }

  boolean isWorker(ProcessHandle process) {
    return workers.stream().anyMatch(worker -> worker.process().equals(process));
  }

  <T extends AutoCloseable> T own(T resource) {
    resources.add(0, resource);
    return resource;
  }

  @Override
  public void close() throws Exception {
    IOUtils.closeAll(resources);
    FileUtils.deleteDirectory(scratch.toFile());
  }
}
