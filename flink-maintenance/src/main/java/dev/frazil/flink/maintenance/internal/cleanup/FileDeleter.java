package dev.frazil.flink.maintenance.internal.cleanup;

import dev.frazil.flink.maintenance.internal.plan.CleanupEffort;
import dev.frazil.flink.maintenance.internal.plan.Report;
import dev.frazil.flink.maintenance.internal.plan.Report.Count;
import dev.frazil.flink.maintenance.internal.plan.Task;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.io.BulkDeletionFailureException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.SupportsBulkOperations;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Deletes files in batches, and counts them. Any thread may add one. */
final class FileDeleter {
  private static final Logger LOG = LoggerFactory.getLogger(FileDeleter.class);

  private final FileIO io;
  private final int batchFiles;
  private final List<String> batch = new ArrayList<>();
  private long deleted;
  private long notDeleted;

  FileDeleter(FileIO io, CleanupEffort effort) {
    this.io = io;
    this.batchFiles = io instanceof SupportsBulkOperations ? effort.deleteBatchFiles() : 1;
  }

  synchronized void add(String location) {
    batch.add(location);
    if (batch.size() >= batchFiles) {
      flush();
    }
  }

  synchronized Report finish(Task task) {
    if (!batch.isEmpty()) {
      flush();
    }
    return new Report(
        task,
        Map.of(Count.DELETED, deleted, Count.NOT_DELETED, notDeleted),
        notDeleted == 0
            ? List.of()
            : List.of(notDeleted + " files could not be deleted; the log names them"));
  }

  private void flush() {
    int failed = 0;
    try {
      if (io instanceof SupportsBulkOperations bulk) {
        bulk.deleteFiles(List.copyOf(batch));
      } else {
        batch.forEach(io::deleteFile);
      }
    } catch (RuntimeException e) {
      failed =
          e instanceof BulkDeletionFailureException some
              ? some.numberFailedObjects()
              : batch.size();
      LOG.warn("Cannot delete {} of the files {}", failed, batch, e);
    }
    deleted += batch.size() - failed;
    notDeleted += failed;
    batch.clear();
  }
}
