package dev.frazil.arrow.internal.scan;

import dev.frazil.arrow.internal.scan.TaskShares.Share;
import dev.frazil.engine.batch.Batch;
import dev.frazil.engine.internal.scan.ScanRequest;
import dev.frazil.engine.internal.scan.TableScanner;
import dev.frazil.io.IoScope;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import org.apache.iceberg.FileScanTask;

/** Decodes tasks from a feed, one batch at a time. One thread uses it at a time. */
final class Decoder implements Closeable {
  private final TaskFeed feed;
  private final TaskShares shares;
  private final TableScanner scanner;
  private final Deque<Share> queued = new ArrayDeque<>();
  private final Batch batch;
  private final StagedBatch staged = new StagedBatch();
  private final BatchEncoder encoder = new BatchEncoder(staged);

  Decoder(ScanRequest request, IoScope scope, TaskFeed feed, TaskShares shares) {
    this.shares = shares;
    this.feed = feed;
    this.scanner = TableScanner.open(request, scope);
    this.batch = scanner.newBatch();
  }

  /** Stages the next batch, or returns false if there is none. */
  boolean advance() throws IOException {
    while (takeWork()) {
      Share share = queued.getFirst();
      boolean filled = scanner.next(batch);
      if (!filled || !shares.trim(share, batch)) {
        shares.finish(queued.removeFirst());
        if (filled) {
          scanner.skipTask();
        }
      }
      int rows = filled ? feed.claimRows(batch.selectedCount()) : 0;
      if (rows > 0) {
        encoder.encode(batch, rows);
        return true;
      }
    }
    return false;
  }

  private boolean takeWork() {
    scanner.setLimit(feed.remainingRows());
    for (FileScanTask task = feed.poll(queued.size());
        task != null;
        task = feed.poll(queued.size())) {
      queue(shares.all(task));
    }
    Share taken = queued.isEmpty() ? shares.takeOver() : null;
    if (taken != null) {
      queue(taken);
    }
    return !queued.isEmpty();
  }

  private void queue(Share share) {
    queued.add(share);
    scanner.add(share.task, share.start);
  }

  StagedBatch staged() {
    return staged;
  }

  @Override
  public void close() throws IOException {
    scanner.close();
  }
}
