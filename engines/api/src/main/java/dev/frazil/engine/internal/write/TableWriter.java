package dev.frazil.engine.internal.write;

import dev.frazil.engine.WriteEngine;
import dev.frazil.engine.batch.Batch;
import dev.frazil.io.IoScope;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * Writes batches to a table's data files, within one memory budget for any number of partitions.
 * One thread uses it, and encodes. It commits nothing, and leaves its scope open.
 */
public final class TableWriter implements Closeable {
  private static final int BATCH_ROWS = 2048;

  private final String tableName;
  private final WriteSettings settings;
  private final String engineName;
  private final PartitionSplit split;
  private final PendingFiles files;
  private final Batch scratch;
  private final Map<PartitionTuple, PartitionWriter> partitions = new LinkedHashMap<>();
  private int[] savedSelection = new int[0];
  private long retainedBytes;
  private @Nullable Throwable failure;

  private TableWriter(Table table, WriteSettings settings, IoScope scope) {
    WriteTarget target =
        new WriteTarget(
            table,
            settings.schema(),
            settings.format(),
            FileContent.DATA,
            settings.properties(),
            scope);
    WriteEngine engine = target.chooseEngine(settings.engine());
    FileLocations locations =
        new FileLocations(table, settings.partitionId(), settings.taskId(), settings.operationId());
    this.tableName = table.name();
    this.settings = settings;
    this.engineName = engine.name();
    this.split = new PartitionSplit(settings.schema(), settings.spec());
    this.scratch = new Batch(settings.schema(), BATCH_ROWS / 4);
    this.files = new PendingFiles(engine.open(target), locations, settings);
  }

  /** Does no IO, and fails if no engine can write the table or a write property is invalid. */
  public static TableWriter open(Table table, WriteSettings settings, IoScope scope) {
    try {
      return new TableWriter(table, settings, scope);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(cannotWrite(table.name(), e.getMessage()), e);
    }
  }

  public Batch newBatch() {
    return new Batch(settings.schema(), BATCH_ROWS);
  }

  /**
   * Writes the selected rows, and leaves the batch as it was.
   *
   * @throws IllegalArgumentException if a required field is null; then no row has been written
   */
  public void write(Batch batch) throws IOException {
    checkUsable();
    int count = batch.selectedCount();
    if (count == 0) {
      return;
    }
    NestedField missing = RequiredFields.firstWithNull(batch);
    if (missing != null) {
      throw new IllegalArgumentException(
          cannotWrite(
              tableName,
              "column %s is required, but a row has null in it. Filter such rows out, or make the column optional"
                  .formatted(settings.schema().findColumnName(missing.fieldId()))));
    }
    if (savedSelection.length < count) {
      savedSelection = new int[batch.capacity()];
    }
    System.arraycopy(batch.selection(), 0, savedSelection, 0, count);
    try {
      files.checkStored();
      writeByPartition(batch);
    } catch (IOException | RuntimeException e) {
      throw fail(e);
    } catch (Error e) {
      failure = e;
      throw e;
    } finally {
      System.arraycopy(savedSelection, 0, batch.selection(), 0, count);
      batch.setSelectedCount(count);
    }
  }

  /**
   * Closes all open files side by side, and returns those made since the last call once all are
   * stored. The writer goes on after a success. After a failure, every call fails.
   */
  public List<DataFile> complete() throws IOException {
    checkUsable();
    try {
      for (PartitionWriter partition : partitions.values()) {
        partition.finish();
      }
      partitions.clear();
      retainedBytes = 0;
      return files.takeAll();
    } catch (IOException | RuntimeException e) {
      throw fail(e);
    } catch (Error e) {
      failure = e;
      throw e;
    }
  }

  /** Returns about how much memory the open files take. */
  public long retainedBytes() {
    return retainedBytes;
  }

  /** Returns how many files each engine has written since this writer was opened. */
  public Map<String, Long> filesByEngine() {
    return Map.of(engineName, files.finishedCount());
  }

  /** Gives up every file that {@link #complete} has not returned. */
  @Override
  public void close() throws IOException {
    if (failure == null) {
      failure = new IllegalStateException("its writer is closed");
    }
    partitions.clear();
    files.close();
  }

  private void writeByPartition(Batch batch) throws IOException {
    int groups = split.split(batch);
    for (int group = 0; group < groups; group++) {
      PartitionWriter partition =
          partitions.computeIfAbsent(
              split.partition(group), key -> new PartitionWriter(key, settings, files, scratch));
      retainedBytes -= partition.retainedBytes();
      partition.write(batch, split.rows(), split.start(group), split.end(group));
      retainedBytes += partition.retainedBytes();
      while (retainedBytes > settings.memoryBudgetBytes()) {
        releaseLargest();
      }
    }
  }

  /** Goes somewhat below the budget, so that the partitions are not sorted for every row. */
  private void releaseLargest() throws IOException {
    long goal = settings.memoryBudgetBytes() - settings.memoryBudgetBytes() / 16;
    List<PartitionWriter> bySize = new ArrayList<>(partitions.values());
    bySize.sort(Comparator.comparingLong(PartitionWriter::retainedBytes).reversed());
    for (int index = 0; index < bySize.size() && retainedBytes > goal; index++) {
      PartitionWriter partition = bySize.get(index);
      retainedBytes -= partition.retainedBytes();
      partition.releaseMemory();
      retainedBytes += partition.retainedBytes();
    }
    partitions.values().removeIf(PartitionWriter::isIdle);
  }

  private void checkUsable() throws IOException {
    if (failure != null) {
      throw fail(failure);
    }
  }

  private IOException fail(Throwable cause) {
    failure = cause;
    String message = cause.getMessage();
    return new IOException(
        cannotWrite(tableName, message == null ? cause.toString() : message), cause);
  }

  private static String cannotWrite(String tableName, @Nullable String reason) {
    return "Cannot write to table %s: %s".formatted(tableName, reason);
  }
}
