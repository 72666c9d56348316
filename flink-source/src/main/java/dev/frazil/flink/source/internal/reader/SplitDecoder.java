package dev.frazil.flink.source.internal.reader;

import dev.frazil.engine.batch.Batch;
import dev.frazil.engine.internal.scan.ScanRequest;
import dev.frazil.engine.internal.scan.TableScanner;
import dev.frazil.flink.internal.rows.BinaryRows;
import dev.frazil.flink.internal.tables.OpenTable;
import dev.frazil.flink.source.internal.scan.RowChoice;
import dev.frazil.flink.source.internal.scan.ScanSpec;
import dev.frazil.flink.source.internal.split.ScanSplit;
import dev.frazil.flink.source.internal.split.SplitFile;
import dev.frazil.flink.source.internal.split.SplitTask;
import dev.frazil.io.IoScope;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Collection;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.flink.connector.base.source.reader.RecordsBySplits;
import org.apache.flink.connector.base.source.reader.RecordsWithSplitIds;
import org.apache.flink.connector.base.source.reader.splitreader.SplitReader;
import org.apache.flink.connector.base.source.reader.splitreader.SplitsChange;
import org.apache.flink.util.IOUtils;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Table;
import org.apache.iceberg.mapping.NameMappingParser;
import org.jspecify.annotations.Nullable;

/** Decodes splits in order on Flink's fetcher thread. It lasts until {@link #release}. */
final class SplitDecoder implements SplitReader<DecodedRows, ScanSplit> {
  private final RowChoice rows;
  private final OpenTable open;
  private final IoScope scope;
  private final TableScanner scanner;
  private final ScanRequest request;
  private final boolean isChangelog;
  private final boolean binaryRows;
  private final ReaderMetrics metrics;

  /** For the queued tasks of which only some rows count, their positions. */
  private final IdentityHashMap<SplitTask, BitSet> changedRows = new IdentityHashMap<>();

  private final Deque<ScanSplit> splits = new ArrayDeque<>();
  // Flink's bounded queue between the two threads is what limits the number of batches.
  private final Queue<DecodedRows> freeBatches = new ConcurrentLinkedQueue<>();
  private @Nullable ChangedPositions changes;
  private int taskIndex;
  private volatile boolean cancelled;

  private SplitDecoder(ScanSpec spec, OpenTable open, ReaderMetrics metrics) {
    this.rows = spec.rows();
    this.open = open;
    this.metrics = metrics;
    this.scope = IoScope.open(open.table().io());
    String mapping = rows.nameMappingJson();
    this.isChangelog = spec.isChangelog();
    this.binaryRows = spec.binaryRows() && BinaryRows.supports(rows.projection().columns());
    this.request =
        new ScanRequest(
            open.table(),
            rows.schema(),
            rows.projection(),
            rows.filter(),
            rows.caseSensitive(),
            mapping == null ? null : NameMappingParser.fromJson(mapping),
            spec.engine(),
            spec.batchRows());
    this.scanner = TableScanner.open(request, scope);
    if (rows.limit() != RowChoice.NO_LIMIT) {
      scanner.setLimit(rows.limit());
    }
    metrics.watch(scope.stats());
  }

  static SplitDecoder open(ScanSpec spec, ReaderMetrics metrics) {
    OpenTable open = spec.table().open();
    try {
      return new SplitDecoder(spec, open, metrics);
    } catch (RuntimeException e) {
      IOUtils.closeQuietly(open);
      throw e;
    }
  }

  @Override
  public synchronized void handleSplitsChanges(SplitsChange<ScanSplit> change) {
    if (cancelled) {
      return;
    }
    try {
      for (ScanSplit split : change.splits()) {
        queue(split);
      }
    } catch (IOException e) {
      if (!cancelled) {
        throw new UncheckedIOException(e.getMessage(), e);
      }
    }
  }

  private void queue(ScanSplit split) throws IOException {
    if (split.change() != null && !isChangelog) {
      throw new IllegalStateException(
          "The source's state is that of a changelog of table %s. Read a changelog, or give the source a new uid."
              .formatted(open.table().name()));
    }
    splits.add(split);
    long position = split.firstPosition();
    for (SplitTask task : split.tasks()) {
      if (task.otherDeletes() != null) {
        changes().add(scanTask(task), scanTask(task.under(task.otherDeletes())), position);
      }
      position = 0;
    }
    position = split.firstPosition();
    for (SplitTask task : split.tasks()) {
      if (task.otherDeletes() == null) {
        scanner.add(scanTask(task), position);
      } else {
        BitSet changed = changes().next();
        changedRows.put(task, changed);
        if (!changed.isEmpty()) {
          scanner.add(scanTask(task.under(List.of())), changed.nextSetBit(0));
        }
      }
      position = 0;
    }
  }

  private ChangedPositions changes() {
    if (changes == null) {
      changes = new ChangedPositions(request, scope);
    }
    return changes;
  }

  private FileScanTask scanTask(SplitTask task) {
    return task.toScanTask(spec(task.file()), rows.filter());
  }

  private PartitionSpec spec(SplitFile file) {
    Table table = open.table();
    if (!table.specs().containsKey(file.specId())) {
      table.refresh();
    }
    return Objects.requireNonNull(
        table.specs().get(file.specId()),
        () ->
            "Cannot read %s: table %s no longer has its partition spec %d"
                .formatted(file.location(), table.name(), file.specId()));
  }

  @Override
  public synchronized RecordsWithSplitIds<DecodedRows> fetch() throws IOException {
    try {
      return cancelled || splits.isEmpty() ? finished(Set.of()) : decode(splits.getFirst());
    } catch (IOException | RuntimeException e) {
      if (cancelled) {
        return finished(Set.of());
      }
      throw e;
    }
  }

  private RecordsWithSplitIds<DecodedRows> decode(ScanSplit split) throws IOException {
    metrics.fetched();
    DecodedRows decoded = freeBatches.poll();
    if (decoded == null) {
      decoded =
          new DecodedRows(
              scanner.newBatch(), rows.projection().columns().size(), binaryRows, freeBatches::add);
    }
    for (; taskIndex < split.tasks().size(); taskIndex++) {
      if (next(split.tasks().get(taskIndex), decoded.batch())) {
        return decoded.from(split.splitId(), taskIndex);
      }
      metrics.countFiles(scanner.filesByEngine());
    }
    decoded.recycle();
    splits.removeFirst();
    taskIndex = 0;
    return finished(Set.of(split.splitId()));
  }

  private boolean next(SplitTask task, Batch batch) throws IOException {
    BitSet changed = changedRows.get(task);
    if (changed == null) {
      return scanner.next(batch);
    }
    while (!changed.isEmpty() && scanner.next(batch)) {
      if (ChangedPositions.keep(batch, changed)) {
        return true;
      }
    }
    changedRows.remove(task);
    return false;
  }

  private static RecordsWithSplitIds<DecodedRows> finished(Set<String> splitIds) {
    return new RecordsBySplits<>(Map.of(), splitIds);
  }

  @Override
  public void wakeUp() {
    // A fetch waits only for bytes that it needs, and only cancel may cut that short.
  }

  @Override
  public void pauseOrResumeSplits(Collection<ScanSplit> pause, Collection<ScanSplit> resume) {
    // Splits are read one after another, so holding one back would hold back all.
  }

  @Override
  public void close() {
    // The reader releases it, even if no fetcher was ever started.
  }

  /** Ends a fetch that waits for storage, from any thread. */
  void cancel() {
    cancelled = true;
    scope.close();
  }

  synchronized void release() throws IOException {
    try (open;
        scanner) {
      if (changes != null) {
        changes.close();
      }
    }
  }
}
