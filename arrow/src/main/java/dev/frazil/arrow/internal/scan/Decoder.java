package dev.frazil.arrow.internal.scan;

import dev.frazil.engine.batch.Batch;
import dev.frazil.engine.internal.scan.ScanRequest;
import dev.frazil.engine.internal.scan.TableScanner;
import dev.frazil.io.IoScope;
import java.io.Closeable;
import java.io.IOException;
import org.apache.iceberg.FileScanTask;

/** Decodes tasks from a feed, one batch at a time. One thread uses it at a time. */
final class Decoder implements Closeable {
  private final TaskFeed feed;
  private final TableScanner scanner;
  private final Batch batch;
  private final StagedBatch staged = new StagedBatch();
  private final BatchEncoder encoder = new BatchEncoder(staged);

  Decoder(ScanRequest request, IoScope scope, TaskFeed feed) {
    this.feed = feed;
    this.scanner = TableScanner.open(request, scope);
    this.batch = scanner.newBatch();
  }

  /** Stages the next batch, or returns false if there is none. */
  boolean advance() throws IOException {
    while (true) {
      scanner.setLimit(feed.remainingRows());
      for (FileScanTask task = feed.poll(scanner.queuedTasks());
          task != null;
          task = feed.poll(scanner.queuedTasks())) {
        scanner.add(task, 0);
      }
      if (scanner.queuedTasks() == 0) {
        return false;
      }
      int rows = scanner.next(batch) ? feed.claimRows(batch.selectedCount()) : 0;
      if (rows > 0) {
        encoder.encode(batch, rows);
        return true;
      }
    }
  }

  StagedBatch staged() {
    return staged;
  }

  @Override
  public void close() throws IOException {
    scanner.close();
  }
}
