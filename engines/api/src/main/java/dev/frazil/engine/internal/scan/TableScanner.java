package dev.frazil.engine.internal.scan;

import dev.frazil.engine.BatchReader;
import dev.frazil.engine.batch.Batch;
import dev.frazil.engine.internal.Closer;
import dev.frazil.engine.internal.Reasons;
import dev.frazil.engine.internal.deletes.DeleteCache;
import dev.frazil.engine.internal.deletes.DeleteFileReads;
import dev.frazil.engine.internal.deletes.DeleteMemory;
import dev.frazil.engine.internal.deletes.EqualityFields;
import dev.frazil.engine.internal.filter.BatchFilter;
import dev.frazil.io.IoScope;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.mapping.NameMapping;
import org.jspecify.annotations.Nullable;

/**
 * Reads a queue of one table's tasks, and returns exactly their live rows that match the filter as
 * Iceberg's Evaluator sees it. The next files are fetched while the first is decoded. One thread
 * uses a scanner at a time.
 */
public final class TableScanner implements Closeable {
  private static final long NO_LIMIT = Long.MAX_VALUE;

  /** Enough to hide tens of milliseconds per request behind files that decode in less than one. */
  private static final int MAX_OPEN_FILES = 64;

  private static final long MAX_OPEN_BYTES = 32L << 20;

  /** A large file that awaits its turn fetches only its start, so it counts as this much. */
  private static final long MAX_BYTES_PER_OPEN_FILE = 8L << 20;

  private final ScanRequest request;
  private final TaskPlanner planner;
  private final FileOpener engines;
  private final DeleteCache deletes;
  private final Deque<QueuedTask> opened = new ArrayDeque<>();
  private final Deque<QueuedTask> waiting = new ArrayDeque<>();
  private long openBytes;
  private long expectedRows;
  private long remainingRows = NO_LIMIT;
  private long finishedTasks;

  /** A task, and once it is opened its reader, its failure, or neither if it has no rows. */
  private static final class QueuedTask {
    final FileScanTask task;
    final long startPosition;
    @Nullable TaskReader reader;
    @Nullable RuntimeException failure;
    long expectedRows;

    QueuedTask(FileScanTask task, long startPosition) {
      this.task = task;
      this.startPosition = startPosition;
    }

    long weightBytes() {
      return Math.min(task.length(), MAX_BYTES_PER_OPEN_FILE);
    }
  }

  private TableScanner(ScanRequest request, IoScope scope, DeleteMemory memory) {
    StorageAccess storage = new StorageAccess(scope, request.table().encryption());
    EqualityFields equalityFields = new EqualityFields(request.table(), request.tableSchema());
    NameMapping mapping = NameMappings.repaired(request.table(), request.nameMapping());
    this.request = request;
    this.planner = new TaskPlanner(request, equalityFields, mapping);
    this.engines = new FileOpener(request.engine(), storage);
    this.deletes =
        new DeleteCache(
            new DeleteFileReads(engines::open, storage, equalityFields, mapping), memory);
  }

  /** Does no IO. The scope stays the caller's, to be closed after the scanner. */
  public static TableScanner open(ScanRequest request, IoScope scope) {
    return open(request, scope, DeleteMemory.SHARED);
  }

  static TableScanner open(ScanRequest request, IoScope scope, DeleteMemory memory) {
    try {
      return new TableScanner(request, scope, memory);
    } catch (RuntimeException e) {
      throw new IllegalArgumentException(
          "Cannot read table %s: %s".formatted(request.table().name(), Reasons.of(e)), e);
    }
  }

  /** Returns an empty batch of the projection. Any thread may call this. */
  public Batch newBatch() {
    return new Batch(request.projection(), request.batchRows());
  }

  /** Queues a task's rows from a position in its file on. Does not wait for storage. */
  public void add(FileScanTask task, long startPosition) {
    waiting.add(new QueuedTask(task, startPosition));
    openAhead();
  }

  public int queuedTasks() {
    return opened.size() + waiting.size();
  }

  /**
   * Returns no more rows than this from now on, after which each task ends at once. Set before
   * tasks are added, it also keeps files from being opened that will not be needed. A limit can
   * only be lowered.
   */
  public void setLimit(long rows) {
    remainingRows = Math.min(remainingRows, Math.max(0, rows));
  }

  /**
   * Fills a batch from {@link #newBatch} with rows of the oldest task, at least one of them
   * selected. They stay valid until that batch is used again.
   *
   * @return false, once, when that task has no more rows and has left the queue
   */
  public boolean next(Batch batch) throws IOException {
    openAhead();
    if (opened.isEmpty()) {
      if (waiting.poll() == null) {
        throw new IllegalStateException("No task is queued");
      }
      return false;
    }
    QueuedTask oldest = opened.getFirst();
    try {
      if (remainingRows > 0 && read(oldest, batch)) {
        count(oldest, batch);
        return true;
      }
      finishOldest();
      return false;
    } catch (IOException | RuntimeException e) {
      String location = oldest.task.file().location();
      throw new IOException(
          "Cannot read table %s, data file %s: %s"
              .formatted(request.table().name(), location, Reasons.of(e, location)),
          e);
    }
  }

  /** Gives up the rest of the task that {@link #next} has just returned rows of. */
  public void skipTask() throws IOException {
    finishOldest();
  }

  /** Returns how many data and delete files each engine has opened. Any thread may call this. */
  public Map<String, Long> filesByEngine() {
    return engines.filesByEngine();
  }

  @Override
  public void close() throws IOException {
    waiting.clear();
    try (engines) {
      closeFiles();
    } finally {
      opened.clear();
    }
  }

  private boolean read(QueuedTask oldest, Batch batch) throws IOException {
    if (oldest.failure != null) {
      throw oldest.failure;
    }
    if (oldest.reader == null || !oldest.reader.next(batch)) {
      return false;
    }
    // After the oldest task has asked for its bytes, since needed ones go before speculative ones.
    deletes.prefetch();
    for (QueuedTask later : opened) {
      if (later != oldest && later.reader != null) {
        later.reader.prefetch();
      }
    }
    return true;
  }

  private void count(QueuedTask oldest, Batch batch) throws IOException {
    long expected = Math.min(oldest.expectedRows, batch.selectedCount());
    oldest.expectedRows -= expected;
    expectedRows -= expected;
    if (remainingRows != NO_LIMIT) {
      if (batch.selectedCount() > remainingRows) {
        batch.setSelectedCount((int) remainingRows);
      }
      remainingRows -= batch.selectedCount();
      if (remainingRows == 0) {
        closeFiles();
      }
    }
  }

  private void finishOldest() throws IOException {
    QueuedTask oldest = opened.removeFirst();
    openBytes -= oldest.weightBytes();
    expectedRows -= oldest.expectedRows;
    finishedTasks++;
    if (oldest.reader != null) {
      oldest.reader.close();
    }
    openAhead();
  }

  private void openAhead() {
    while (!waiting.isEmpty() && remainingRows > 0 && (opened.isEmpty() || hasRoomAhead())) {
      QueuedTask next = waiting.removeFirst();
      try {
        next.reader = openTask(next.task, next.startPosition);
      } catch (RuntimeException e) {
        // The rows of earlier tasks come first, and under a limit this one may never be needed.
        next.failure = e;
      }
      next.expectedRows = next.reader == null ? 0 : next.reader.expectedRows();
      expectedRows += next.expectedRows;
      openBytes += next.weightBytes();
      opened.add(next);
    }
  }

  private boolean hasRoomAhead() {
    if (opened.size() >= MAX_OPEN_FILES || openBytes >= MAX_OPEN_BYTES) {
      return false;
    }
    // Where record counts cannot tell how many files a limit needs, the files so far are a guess.
    return remainingRows == NO_LIMIT
        || (expectedRows < remainingRows
            && (opened.getLast().expectedRows > 0 || opened.size() <= finishedTasks + 1));
  }

  private @Nullable TaskReader openTask(FileScanTask task, long startPosition) {
    TaskPlanner.Plan plan = planner.plan(task, startPosition);
    if (plan.scan().filter().op() == Expression.Operation.FALSE) {
      return null;
    }
    deletes.fetchAhead(task);
    BatchFilter filter = plan.layout().filter(plan.scan().filter());
    BatchReader rows =
        ConstantRows.canServe(plan.scan())
            ? new ConstantRows(plan.scan())
            : engines.open(plan.scan());
    return new TaskReader(task, plan, filter, rows, deletes);
  }

  private void closeFiles() throws IOException {
    List<Closeable> open = new ArrayList<>();
    for (QueuedTask queued : opened) {
      if (queued.reader != null) {
        open.add(queued.reader);
        queued.reader = null;
      }
    }
    open.add(deletes);
    Closer.closeAll(open);
  }
}
