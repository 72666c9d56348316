package dev.frazil.flink.maintenance.internal.cleanup;

import dev.frazil.flink.internal.tables.OpenTable;
import dev.frazil.flink.internal.tables.TableAccess;
import dev.frazil.flink.maintenance.internal.plan.ExpirySettings;
import dev.frazil.flink.maintenance.internal.plan.Report;
import dev.frazil.flink.maintenance.internal.plan.Task;
import java.io.IOException;
import org.apache.iceberg.ExpireSnapshots;
import org.apache.iceberg.Table;

/** Expires snapshots, and deletes the files that only they used. */
public final class SnapshotExpiry {
  private SnapshotExpiry() {}

  public static Report run(TableAccess access, ExpirySettings settings) throws IOException {
    try (OpenTable open = access.withPlanningThreads(settings.effort().threads()).open()) {
      Table table = open.table();
      FileDeleter deleter = new FileDeleter(table.io(), settings.effort());
      ExpiredFiles expired = new ExpiredFiles(open, deleter::add);
      // Iceberg cannot know that running writers still use a spec that the table has left behind.
      boolean writersAreCurrent =
          settings.writtenSpecId() == null || settings.writtenSpecId() == table.spec().specId();
      ExpireSnapshots expiry =
          table
              .expireSnapshots()
              .cleanExpiredMetadata(settings.cleanMetadata() && writersAreCurrent)
              .planWith(open.planningPool())
              .deleteWith(expired::add);
      if (settings.maxAge() != null) {
        expiry.expireOlderThan(System.currentTimeMillis() - settings.maxAge().toMillis());
      }
      if (settings.retainLast() != null) {
        expiry.retainLast(settings.retainLast());
      }
      expiry.commit();
      expired.finish();
      return deleter.finish(Task.EXPIRE);
    }
  }
}
