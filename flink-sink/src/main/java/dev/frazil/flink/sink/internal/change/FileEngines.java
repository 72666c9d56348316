package dev.frazil.flink.sink.internal.change;

import static org.apache.iceberg.TableProperties.DEFAULT_FILE_FORMAT;
import static org.apache.iceberg.TableProperties.DEFAULT_FILE_FORMAT_DEFAULT;
import static org.apache.iceberg.TableProperties.WRITE_TARGET_FILE_SIZE_BYTES;
import static org.apache.iceberg.TableProperties.WRITE_TARGET_FILE_SIZE_BYTES_DEFAULT;

import dev.frazil.engine.batch.Batch;
import dev.frazil.engine.internal.scan.ScanRequest;
import dev.frazil.engine.internal.scan.TableScanner;
import dev.frazil.engine.internal.write.TableWriter;
import dev.frazil.engine.internal.write.WriteSettings;
import dev.frazil.io.IoScope;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.util.PropertyUtil;

/** How the committer of a DELETE or an UPDATE reads and writes files of its own. */
public record FileEngines(String scan, String write, long memoryBudgetBytes)
    implements Serializable {
  private static final int BATCH_ROWS = 2048;

  /** Takes the live rows of a file, a batch at a time. */
  interface Visitor {
    void visit(DataFile file, Batch batch) throws IOException;
  }

  void read(Table table, Schema columns, List<FileScanTask> tasks, Visitor visitor)
      throws IOException {
    ScanRequest request = ScanRequest.ofAllRows(table, columns, scan, BATCH_ROWS);
    try (IoScope scope = IoScope.open(table.io());
        TableScanner scanner = TableScanner.open(request, scope)) {
      tasks.forEach(task -> scanner.add(task, 0));
      Batch batch = scanner.newBatch();
      for (FileScanTask task : tasks) {
        while (scanner.next(batch)) {
          if (Thread.interrupted()) {
            throw new InterruptedIOException(
                "The change to table " + table.name() + " was cancelled");
          }
          visitor.visit(task.file(), batch);
        }
      }
    }
  }

  /** Copies the live rows of some files, but for the changed ones, into new files. */
  List<DataFile> copyOtherRows(Table table, List<FileScanTask> tasks, RowPositions changed)
      throws IOException {
    Schema columns =
        TableUtil.supportsRowLineage(table)
            ? MetadataColumns.schemaWithRowLineage(table.schema())
            : table.schema();
    Map<String, String> properties = table.properties();
    WriteSettings settings =
        new WriteSettings(
            columns,
            table.spec(),
            FileFormat.fromString(
                properties.getOrDefault(DEFAULT_FILE_FORMAT, DEFAULT_FILE_FORMAT_DEFAULT)),
            properties,
            PropertyUtil.propertyAsLong(
                properties, WRITE_TARGET_FILE_SIZE_BYTES, WRITE_TARGET_FILE_SIZE_BYTES_DEFAULT),
            memoryBudgetBytes,
            write,
            0,
            0,
            UUID.randomUUID().toString());
    try (IoScope scope = IoScope.open(table.io());
        TableWriter writer = TableWriter.open(table, settings, scope)) {
      read(
          table,
          columns,
          tasks,
          (file, batch) -> {
            changed.select(file, batch, false);
            if (batch.selectedCount() > 0) {
              writer.write(batch);
            }
          });
      return writer.complete();
    }
  }
}
