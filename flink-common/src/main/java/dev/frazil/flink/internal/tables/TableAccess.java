package dev.frazil.flink.internal.tables;

import dev.frazil.flink.TableLoader;
import dev.frazil.flink.internal.options.IoOptions;
import dev.frazil.flink.internal.options.Options;
import dev.frazil.io.IoRuntime;
import dev.frazil.io.IoRuntimeFactory;
import dev.frazil.io.IoSettings;
import java.io.Serializable;
import java.util.Objects;
import org.apache.flink.util.IOUtils;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/**
 * All that a task needs to open a table: where it is, and the runtime for its IO.
 *
 * @param uuid the table that the address must still lead to; empty for any
 */
public record TableAccess(
    TableAddress address,
    IoSettings settings,
    @Nullable IoRuntimeFactory runtimeFactory,
    int planningThreads,
    String uuid)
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
        overCatalog.get(IoOptions.PLANNING_THREADS),
        "");
  }

  public TableAccess withPlanningThreads(int threads) {
    return new TableAccess(address, settings, runtimeFactory, threads, uuid);
  }

  /** Refuses any other table under the same name from now on. The oldest tables have no UUID. */
  public TableAccess pinnedTo(Table table) {
    return new TableAccess(address, settings, runtimeFactory, planningThreads, uuidOf(table));
  }

  /** Loads the table as it is now. */
  public OpenTable open() {
    IoRuntime runtime =
        runtimeFactory == null ? IoRuntime.shared(settings) : runtimeFactory.create(settings);
    OpenTable open = OpenTable.load(address, runtime, planningThreads);
    String found = uuidOf(open.table());
    if (!uuid.isEmpty() && !uuid.equals(found)) {
      IOUtils.closeQuietly(open);
      throw new IllegalStateException(
          "Table %s was dropped and made again after this job was built: its UUID was %s and is now %s. Submit the job again."
              .formatted(address, uuid, found));
    }
    return open;
  }

  private static String uuidOf(Table table) {
    return table instanceof HasTableOperations stored
        ? Objects.requireNonNullElse(stored.operations().current().uuid(), "")
        : table.uuid().toString();
  }

  @Override
  public String toString() {
    return address.toString();
  }
}
