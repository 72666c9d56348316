package dev.frazil.flink.sql.internal.staging;

import dev.frazil.flink.internal.tables.TableAddress;
import dev.frazil.io.IoRuntime;
import dev.frazil.io.IoSettings;
import java.io.IOException;
import org.apache.flink.table.catalog.StagedTable;
import org.apache.flink.util.TemporaryClassLoaderContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Removes a failed statement's files, on the JobManager. The job's committer publishes the table,
 * and not {@link #commit}: Flink calls that after it has announced the job's success, so a conflict
 * there would go unreported, and the next statement might not find the table yet.
 *
 * @param address null if the statement writes nothing
 */
record DraftCleanup(TableAddress.@Nullable Draft address, IoSettings settings)
    implements StagedTable {
  private static final Logger LOG = LoggerFactory.getLogger(DraftCleanup.class);

  @Override
  public void begin() {}

  @Override
  public void commit() {}

  /** Never throws, since that could stop the JobManager. */
  @Override
  public void abort() {
    if (address == null) {
      return;
    }
    TemporaryClassLoaderContext userCode =
        TemporaryClassLoaderContext.of(getClass().getClassLoader());
    try (userCode;
        IoRuntime runtime = IoRuntime.shared(settings)) {
      address.discard(runtime);
    } catch (IOException | RuntimeException | LinkageError e) {
      LOG.warn(
          "Leaving the files of a failed statement on table {} in {} and {}",
          address,
          address.draft().dataFolder(),
          address.draft().metadataFolder(),
          e);
    }
  }
}
