package dev.frazil.benchmarks.driver.workloads;

import dev.frazil.benchmarks.driver.arrow.DuckDbWorker;
import dev.frazil.benchmarks.driver.data.BenchTable;
import dev.frazil.benchmarks.driver.data.Dataset;
import dev.frazil.benchmarks.driver.data.Lineitem;
import dev.frazil.benchmarks.driver.data.Warehouse;
import dev.frazil.benchmarks.driver.workers.Connector;
import dev.frazil.benchmarks.driver.workers.FlinkSide;
import dev.frazil.benchmarks.driver.workers.PlainSide;
import dev.frazil.benchmarks.driver.workers.Worker;
import dev.frazil.benchmarks.flink.FlinkWorker;
import dev.frazil.benchmarks.flink.UpsertWorker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.util.FileUtils;
import org.apache.flink.util.IOUtils;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/**
 * What one workload is built from. Unless scanners are shared, each gets new workers, so that its
 * figures do not depend on what ran before it. Closing ends them and deletes all but the cached
 * tables and the results.
 */
public final class Bench implements AutoCloseable {
  private static final int FLINK_HEAP_GIGABYTES = 3;
  private static final int UPSERT_HEAP_GIGABYTES = 1;
  private static final int PLAIN_HEAP_GIGABYTES = 1;

  private final Setup setup;
  private final String workload;
  private final @Nullable SharedScanners shared;
  private final Path scratch;
  private final Warehouse cache;
  private final List<Worker> workers = new ArrayList<>();
  private final List<AutoCloseable> resources = new ArrayList<>();

  /**
   * What all workloads of a run share.
   *
   * @param root the checkout
   * @param tables the folder of the cached tables
   * @param incumbent whether the incumbent takes part
   * @param references whether Flink's floor, flink-parquet and DuckDB do
   */
  public record Setup(Path root, Path tables, boolean incumbent, boolean references) {
    public Setup withoutReferences() {
      return new Setup(root, tables, incumbent, false);
    }

    /** Returns the folder for results, logs and recordings. */
    public Path results() throws IOException {
      return Files.createDirectories(root.resolve("benchmarks/target/results"));
    }
  }

  public Bench(Setup setup, String workload, @Nullable SharedScanners shared) throws IOException {
    this.setup = setup;
    this.workload = workload;
    this.shared = shared;
    this.scratch = setup.root().resolve("benchmarks/target/scratch");
    FileUtils.deleteDirectory(scratch.toFile());
    this.cache = own(new Warehouse("cached", setup.tables(), Map.of()));
  }

  Setup setup() {
    return setup;
  }

  Warehouse cache() {
    return cache;
  }

  BenchTable table(Dataset dataset) {
    return cache.table(dataset);
  }

  Path newFolder(String name) throws IOException {
    return Files.createDirectories(scratch.resolve(name));
  }

  Warehouse newWarehouse(String name, Map<String, String> storage) throws IOException {
    return own(new Warehouse(name, newFolder(name), storage));
  }

  /** Starts a Flink worker in batch mode that can read the cached tables. */
  FlinkSide flink(Connector connector, Schema schema) throws IOException {
    return flink(connector, schema, RuntimeExecutionMode.BATCH);
  }

  FlinkSide flink(Connector connector, Schema schema, RuntimeExecutionMode mode)
      throws IOException {
    return session(connector, worker(connector.label(), flinkProgram(connector, mode)), schema);
  }

  /** Returns a worker in batch mode for scans with no filter, which other workloads may share. */
  FlinkSide scanner(Connector connector, Schema schema) throws IOException {
    if (shared == null || !schema.sameSchema(Lineitem.SCHEMA)) {
      return flink(connector, schema);
    }
    FlinkSide side = shared.find(connector);
    if (side == null) {
      String name = connector.label();
      // Its temporary files must outlast this workload's.
      Path temporary = scratch.resolveSibling("shared").resolve(name);
      FileUtils.deleteDirectory(temporary.toFile());
      Worker worker =
          new Worker(
              name,
              flinkProgram(connector, RuntimeExecutionMode.BATCH),
              setup.results().resolve("shared-" + name + ".log"),
              temporary);
      side = session(connector, worker, schema);
      shared.keep(connector, side);
    }
    return side;
  }

  private Worker.Program flinkProgram(Connector connector, RuntimeExecutionMode mode)
      throws IOException {
    return new Worker.Program(
        FlinkWorker.class,
        connector.classPath(setup.root()),
        FLINK_HEAP_GIGABYTES,
        List.of(mode.name()));
  }

  private FlinkSide session(Connector connector, Worker worker, Schema schema) {
    FlinkSide side = new FlinkSide(worker, schema);
    if (connector != Connector.FLINK_PARQUET) {
      side.createCatalog(cache.name(), cache.properties());
    }
    return side;
  }

  Worker upserter(Connector connector) throws IOException {
    return worker(
        connector.label(),
        new Worker.Program(
            UpsertWorker.class,
            connector.classPath(setup.root()),
            UPSERT_HEAP_GIGABYTES,
            List.of()));
  }

  /** Starts a worker on the driver's own class path. */
  PlainSide plain(String name, Class<?> main, String... arguments) throws IOException {
    Worker.Program program =
        new Worker.Program(
            main, System.getProperty("java.class.path"), PLAIN_HEAP_GIGABYTES, List.of(arguments));
    return new PlainSide(worker(name, program), main != DuckDbWorker.class);
  }

  private Worker worker(String name, Worker.Program program) throws IOException {
    Path log =
        setup.results().resolve("%s-%d-%s.log".formatted(workload, workers.size() + 1, name));
    Worker worker = own(new Worker(name, program, log, scratch.resolve("tmp")));
    workers.add(worker);
    return worker;
  }

  boolean isWorker(ProcessHandle process) {
    return (shared != null && shared.has(process))
        || workers.stream().anyMatch(worker -> worker.process().equals(process));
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
