package dev.frazil.flink.internal.tables;

import dev.frazil.flink.TableLoader;
import dev.frazil.flink.internal.options.IoOptions;
import dev.frazil.flink.internal.options.Options;
import dev.frazil.io.IoRuntime;
import dev.frazil.io.IoRuntimeFactory;
import dev.frazil.io.IoSettings;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** All that a task needs to open a table: where it is, and the runtime for its IO. */
public record TableAccess(
    TableAddress address,
    IoSettings settings,
    @Nullable IoRuntimeFactory runtimeFactory,
    int planningThreads)
    implements Serializable {

  /** Takes the IO options from the job's options, else from the catalog's. */
  public static TableAccess of(
      TableLoader loader, Options options, @Nullable IoRuntimeFactory runtimeFactory) {
    if (!(loader instanceof TableAddress address)) {
      throw new IllegalArgumentException(
          "A table loader must come from TableLoader.fromCatalog or TableLoader.fromHadoopTable");
    }
    Options overCatalog = options.withTableProperties(address.catalogProperties());
    return new TableAccess(
        address,
        IoOptions.settings(overCatalog),
        runtimeFactory,
        overCatalog.get(IoOptions.PLANNING_THREADS));
  }

  public TableAccess withPlanningThreads(int threads) {
    return new TableAccess(address, settings, runtimeFactory, threads);
  }

  /** Loads the table as it is now. */
  public OpenTable open() {
    IoRuntime runtime =
        runtimeFactory == null ? IoRuntime.shared(settings) : runtimeFactory.create(settings);
    return OpenTable.load(address, runtime, planningThreads);
  }

  @Override
  public String toString() {
    return address.toString();
  }
}
