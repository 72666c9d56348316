package dev.frazil.io.internal.routing;

import dev.frazil.io.internal.request.Requests;
import dev.frazil.io.internal.runtime.IoAction;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.iceberg.io.BulkDeletionFailureException;
import org.apache.iceberg.io.SupportsBulkOperations;
import org.jspecify.annotations.Nullable;

/** Deletes in batches, which the caller collects: its iterable may itself wait for io threads. */
final class BulkDeletes {
  private static final int BATCH = 100_000;

  private BulkDeletes() {}

  static void run(SupportsBulkOperations io, Iterable<String> locations, Requests requests) {
    int failures = 0;
    @Nullable BulkDeletionFailureException last = null;
    for (Iterator<String> rest = locations.iterator(); rest.hasNext(); ) {
      List<String> batch = new ArrayList<>();
      while (rest.hasNext() && batch.size() < BATCH) {
        batch.add(rest.next());
      }
      IoAction delete = () -> io.deleteFiles(batch);
      try {
        requests.request(
            "delete", "%d files from %s on".formatted(batch.size(), batch.get(0)), delete.asCall());
      } catch (BulkDeletionFailureException e) {
        failures += e.numberFailedObjects();
        last = e;
      }
    }
    if (last != null) {
      BulkDeletionFailureException all = new BulkDeletionFailureException(failures);
      all.addSuppressed(last);
      throw all;
    }
  }
}
