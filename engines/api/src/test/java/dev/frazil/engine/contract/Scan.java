package dev.frazil.engine.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.engine.batch.Batch;
import dev.frazil.engine.internal.VectorValues;
import dev.frazil.engine.internal.scan.ScanRequest;
import dev.frazil.engine.internal.scan.TableScanner;
import dev.frazil.io.IoRuntime;
import dev.frazil.io.IoScope;
import dev.frazil.io.IoSettings;
import dev.frazil.testing.data.NormalForm;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.BaseFileScanTask;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.ResidualEvaluator;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Type;

/** A scan through {@link TableScanner} that collects its rows in {@link NormalForm}. */
public final class Scan {
  private final Table table;
  private final String engine;
  private Schema tableSchema;
  private Schema projection;
  private Expression filter = Expressions.alwaysTrue();
  private List<FileScanTask> tasks;
  private int batchRows = 1024;
  private long startPosition;
  private long limit = Long.MAX_VALUE;
  private Map<String, Long> filesByEngine = Map.of();

  public Scan(Table table, String engine) {
    this.table = table;
    this.engine = engine;
    this.tableSchema = table.schema();
    this.projection = table.schema();
  }

  public static List<FileScanTask> plan(TableScan scan) {
    List<FileScanTask> tasks = new ArrayList<>();
    try (CloseableIterable<FileScanTask> planned = scan.planFiles()) {
      planned.forEach(tasks::add);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return tasks;
  }

  /** Returns a task for a whole file, as it is after a restore: with no residual of its own. */
  static FileScanTask task(Table table, PartitionSpec spec, DataFile file, DeleteFile... deletes) {
    return new BaseFileScanTask(
        file,
        deletes,
        SchemaParser.toJson(table.schema()),
        PartitionSpecParser.toJson(spec),
        ResidualEvaluator.unpartitioned(Expressions.alwaysTrue()));
  }

  /** Moves all rows of the scanner's queued tasks to a list. */
  public static List<List<Object>> drain(TableScanner scanner) throws IOException {
    List<List<Object>> rows = new ArrayList<>();
    Batch held = scanner.newBatch();
    Batch filling = scanner.newBatch();
    // A batch is looked at only after the next one is read, as a consumer on another thread would.
    while (scanner.queuedTasks() > 0) {
      if (scanner.next(filling)) {
        assertThat(filling.selectedCount()).isPositive();
        collect(held, rows);
        Batch free = held;
        held = filling;
        filling = free;
      }
    }
    collect(held, rows);
    return rows;
  }

  public Scan snapshot(long snapshotId) {
    TableScan scan = table.newScan().useSnapshot(snapshotId);
    this.tableSchema = scan.schema();
    return project(scan.schema()).tasks(plan(scan));
  }

  public Scan project(Schema schema) {
    this.projection = schema;
    return this;
  }

  /** Sets the filter. Files are planned without it, so that the scanner alone decides. */
  public Scan filter(Expression expression) {
    this.filter = expression;
    return this;
  }

  public Scan tasks(List<FileScanTask> planned) {
    this.tasks = planned;
    return this;
  }

  public Scan batchRows(int rows) {
    this.batchRows = rows;
    return this;
  }

  public Scan startPosition(long position) {
    this.startPosition = position;
    return this;
  }

  public Scan limit(long rows) {
    this.limit = rows;
    return this;
  }

  public ScanRequest request() {
    String mapping = table.properties().get(TableProperties.DEFAULT_NAME_MAPPING);
    return new ScanRequest(
        table,
        tableSchema,
        projection,
        filter,
        true,
        mapping == null ? null : NameMappingParser.fromJson(mapping),
        engine,
        batchRows);
  }

  public List<List<Object>> rows() throws IOException {
    try (IoRuntime runtime = IoRuntime.shared(IoSettings.defaults());
        IoScope scope = IoScope.open(runtime.bind(table.io()));
        TableScanner scanner = TableScanner.open(request(), scope)) {
      scanner.setLimit(limit);
      (tasks == null ? plan(table.newScan()) : tasks)
          .forEach(task -> scanner.add(task, startPosition));
      List<List<Object>> rows = drain(scanner);
      filesByEngine = scanner.filesByEngine();
      return rows;
    }
  }

  public List<List<Object>> sortedRows() throws IOException {
    return NormalForm.sorted(rows());
  }

  /** Returns the files that the last run opened. */
  public Map<String, Long> filesByEngine() {
    return filesByEngine;
  }

  private static void collect(Batch batch, List<List<Object>> rows) {
    for (int i = 0; i < batch.selectedCount(); i++) {
      List<Object> values = new ArrayList<>();
      for (int column = 0; column < batch.columnCount(); column++) {
        Type type = batch.schema().columns().get(column).type();
        values.add(
            NormalForm.value(
                type, VectorValues.get(batch.column(column), type, batch.selection()[i])));
      }
      rows.add(values);
    }
  }
}
