package dev.frazil.flink.sink.internal.keys;

import dev.frazil.engine.batch.Batch;
import dev.frazil.engine.internal.EngineChoice;
import dev.frazil.engine.internal.scan.ScanRequest;
import dev.frazil.engine.internal.scan.TableScanner;
import dev.frazil.io.IoScope;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.BaseFileScanTask;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.ResidualEvaluator;
import org.apache.iceberg.types.TypeUtil;

/** Reads the key columns of data files, by the types that the table has now. */
public final class KeyScan {
  public static final int BATCH_ROWS = 2048;
  private static final int TASKS_AHEAD = 64;

  private final Table table;
  private final List<Integer> fieldIds;
  private final Schema columns;

  /** Takes the rows of one batch. Key {@code i} is that of the batch's selected row {@code i}. */
  public interface Visitor {
    void visit(DataFile file, Batch batch, Keys keys) throws IOException;
  }

  public KeyScan(Table table, List<Integer> fieldIds) {
    for (int id : fieldIds) {
      if (table.schema().findField(id) == null) {
        throw new IllegalStateException(
            "Table %s has lost a column of the sink's key, the one with id %d. Submit the job again with another key."
                .formatted(table.name(), id));
      }
    }
    this.table = table;
    this.fieldIds = fieldIds;
    this.columns = TypeUtil.select(table.schema(), Set.copyOf(fieldIds));
  }

  public Schema columns() {
    return columns;
  }

  /** Visits all rows of the files, deleted or not. */
  public void readWhole(Collection<DataFile> files, Visitor visitor) throws IOException {
    if (files.isEmpty()) {
      return;
    }
    String schema = SchemaParser.toJson(table.schema());
    Map<Integer, String> specs = new HashMap<>();
    table.specs().forEach((id, spec) -> specs.put(id, PartitionSpecParser.toJson(spec)));
    ResidualEvaluator all = ResidualEvaluator.unpartitioned(Expressions.alwaysTrue());
    read(
        files.stream()
            .<FileScanTask>map(
                file ->
                    new BaseFileScanTask(
                        file, new DeleteFile[0], schema, specs.get(file.specId()), all))
            .iterator(),
        visitor);
  }

  /** Visits the live rows of the tasks. */
  public void read(Iterator<FileScanTask> tasks, Visitor visitor) throws IOException {
    KeyEncoder encoder = new KeyEncoder(columns, fieldIds);
    Deque<DataFile> queued = new ArrayDeque<>();
    try (IoScope scope = IoScope.open(table.io());
        TableScanner scanner = TableScanner.open(request(), scope)) {
      Batch batch = scanner.newBatch();
      while (tasks.hasNext() || !queued.isEmpty()) {
        while (queued.size() < TASKS_AHEAD && tasks.hasNext()) {
          FileScanTask task = tasks.next();
          scanner.add(task, 0);
          queued.add(task.file());
        }
        while (scanner.next(batch)) {
          if (Thread.currentThread().isInterrupted()) {
            throw new InterruptedIOException("Cancelled while reading the keys of " + table.name());
          }
          visitor.visit(queued.getFirst(), batch, encoder.encode(batch));
        }
        queued.removeFirst();
      }
    }
  }

  private ScanRequest request() {
    return ScanRequest.ofAllRows(table, columns, EngineChoice.AUTO, BATCH_ROWS);
  }
}
