package dev.frazil.flink.internal.tables;

import dev.frazil.io.IoRuntime;
import java.io.Closeable;
import java.io.IOException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.apache.flink.util.concurrent.ExecutorThreadFactory;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.CloseableGroup;

/** A loaded table with the catalog, runtime and threads that it needs until it is closed. */
public final class OpenTable implements Closeable {
  private static final long STOP_SECONDS = 5;

  private final Table table;
  private final IoRuntime runtime;
  private final ExecutorService planningPool;
  private final CloseableGroup resources;

  private OpenTable(Table table, IoRuntime runtime, int planningThreads, CloseableGroup resources) {
    this.table = table;
    this.runtime = runtime;
    this.resources = resources;
    this.planningPool =
        Executors.newFixedThreadPool(planningThreads, new ExecutorThreadFactory("frazil-plan"));
  }

  /** Loads a table, and takes the runtime over even if that fails. */
  static OpenTable load(TableAddress address, IoRuntime runtime, int planningThreads) {
    CloseableGroup resources = new CloseableGroup();
    try {
      return new OpenTable(
          address.load(runtime, resources::addCloseable), runtime, planningThreads, resources);
    } catch (RuntimeException | Error e) {
      try (runtime) {
        resources.close();
      } catch (IOException | RuntimeException closing) {
        e.addSuppressed(closing);
      }
      throw e;
    }
  }

  public Table table() {
    return table;
  }

  public IoRuntime runtime() {
    return runtime;
  }

  /**
   * Returns the threads that read and write manifests. They wait for the io threads, so they must
   * not be those; and Iceberg's static pool would outlive the job.
   */
  public ExecutorService planningPool() {
    return planningPool;
  }

  @Override
  public void close() throws IOException {
    stopPlanning();
    try (runtime) {
      resources.close();
    }
  }

  /** The threads still close their manifests, for which they need the FileIO and the runtime. */
  private void stopPlanning() {
    planningPool.shutdownNow();
    // A cancelled task closes on an interrupted thread.
    boolean interrupted = Thread.interrupted();
    try {
      planningPool.awaitTermination(STOP_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      interrupted = true;
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
