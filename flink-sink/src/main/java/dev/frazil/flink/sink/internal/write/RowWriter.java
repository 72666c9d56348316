package dev.frazil.flink.sink.internal.write;

import dev.frazil.engine.internal.write.TableWriter;
import dev.frazil.flink.internal.rows.BatchAppender;
import dev.frazil.flink.sink.internal.table.SinkTarget;
import dev.frazil.flink.sink.internal.table.TableHandle;
import dev.frazil.io.IoScope;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import org.apache.flink.api.connector.sink2.CommittingSinkWriter;
import org.apache.flink.metrics.groups.SinkWriterMetricGroup;
import org.apache.flink.table.data.RowData;
import org.apache.flink.types.RowKind;
import org.apache.flink.util.IOUtils;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/**
 * Writes one subtask's rows, and at each checkpoint hands on the files that are fully stored. It
 * has no state: after a failure its rows are replayed.
 */
public final class RowWriter implements CommittingSinkWriter<RowData, WrittenFiles> {
  private final String tableName;
  private final WriterPlan plan;
  private final TableHandle handle;
  private final WriterMetrics metrics;
  private final int subtask;
  private final int attempt;
  private Output output;

  // A chained function can catch what write throws. The checkpoint must fail all the same.
  private @Nullable Throwable failure;

  private record Output(IoScope scope, TableWriter files, BatchAppender rows) {}

  public RowWriter(
      SinkTarget target, WriterPlan plan, SinkWriterMetricGroup group, int subtask, int attempt) {
    this.tableName = target.name();
    this.plan = plan;
    this.handle = new TableHandle(target);
    this.metrics = new WriterMetrics(group, tableName);
    this.subtask = subtask;
    this.attempt = attempt;
    this.output = openOutput();
  }

  private Output openOutput() {
    IoScope scope = null;
    try {
      Table table = handle.open().table();
      scope = IoScope.open(table.io());
      TableWriter files = TableWriter.open(table, plan.settings(table, subtask, attempt), scope);
      metrics.watch(scope.stats());
      return new Output(scope, files, BatchAppender.of(plan.input(), files.newBatch()));
    } catch (RuntimeException e) {
      IOUtils.closeAllQuietly(scope, handle);
      throw e;
    }
  }

  @Override
  public void write(RowData row, Context context) throws IOException {
    checkHealthy();
    try {
      append(row);
      if (output.rows().isFull()) {
        writeBatch();
      }
    } catch (IOException | RuntimeException | Error e) {
      failure = e;
      throw e;
    }
  }

  private void append(RowData row) {
    try {
      if (row.getRowKind() != RowKind.INSERT) {
        throw new IllegalArgumentException(
            "It is of kind %s, and the sink takes inserts only".formatted(row.getRowKind()));
      }
      output.rows().append(row);
    } catch (IllegalArgumentException | ClassCastException e) {
      metrics.refusedRow();
      String reason =
          e instanceof ClassCastException
              ? "Its fields are not of the types " + plan.input().asSummaryString()
              : e.getMessage();
      throw new IllegalArgumentException(
          "Cannot write a row to table %s. %s. Correct or filter such rows before the sink."
              .formatted(tableName, reason),
          e);
    }
  }

  private void writeBatch() throws IOException {
    BatchAppender rows = output.rows();
    output.files().write(rows.batch());
    metrics.wrote(rows.batch().rowCount());
    rows.reset();
  }

  @Override
  public void flush(boolean endOfInput) throws IOException {
    checkHealthy();
  }

  @Override
  public Collection<WrittenFiles> prepareCommit() throws IOException {
    checkHealthy();
    try {
      long start = System.nanoTime();
      if (!output.rows().isEmpty()) {
        writeBatch();
      }
      List<DataFile> files = output.files().complete();
      metrics.flushed(files, output.files().filesByEngine(), System.nanoTime() - start);
      if (handle.isStale()) {
        close();
        output = openOutput();
      }
      return files.isEmpty() ? List.of() : List.of(new WrittenFiles(files));
    } catch (IOException | RuntimeException | Error e) {
      failure = e;
      throw e;
    }
  }

  private void checkHealthy() throws IOException {
    if (failure != null) {
      throw new IOException(
          "An earlier write to table %s failed, so this writer's rows must be replayed: %s"
              .formatted(tableName, failure.getMessage()),
          failure);
    }
  }

  @Override
  public void close() throws IOException {
    IoScope scope = output.scope();
    try (handle;
        scope) {
      output.files().close();
    }
  }
}
