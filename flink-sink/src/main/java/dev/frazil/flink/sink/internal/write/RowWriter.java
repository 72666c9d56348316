package dev.frazil.flink.sink.internal.write;

import dev.frazil.engine.internal.write.TableWriter;
import dev.frazil.flink.internal.rows.BatchAppender;
import dev.frazil.flink.sink.internal.table.SinkTarget;
import dev.frazil.flink.sink.internal.table.TableHandle;
import dev.frazil.io.IoScope;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.List;
import org.apache.flink.api.connector.sink2.CommittingSinkWriter;
import org.apache.flink.metrics.groups.SinkWriterMetricGroup;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.IOUtils;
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
  private final ChangeTracker changes;
  private final int subtask;
  private final int attempt;
  private Output output;

  // A chained function can catch what write throws. The checkpoint must fail all the same.
  private @Nullable Throwable failure;

  private record Output(IoScope scope, TableWriter files, BatchAppender rows) {}

  public RowWriter(
      SinkTarget target, WriterPlan plan, SinkWriterMetricGroup group, int subtask, int attempt) {
    this(target, plan, ChangeTracker.INSERTS_ONLY, group, subtask, attempt);
  }

  public RowWriter(
      SinkTarget target,
      WriterPlan plan,
      ChangeTracker changes,
      SinkWriterMetricGroup group,
      int subtask,
      int attempt) {
    this.changes = changes;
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
      changes.start(handle.open(), scope, metrics);
      return new Output(scope, files, BatchAppender.of(plan.input(), files.newBatch()));
    } catch (IOException e) {
      IOUtils.closeAllQuietly(changes, scope, handle);
      throw new UncheckedIOException(
          "Cannot start to write table %s: %s".formatted(tableName, e.getMessage()), e);
    } catch (RuntimeException e) {
      IOUtils.closeAllQuietly(changes, scope, handle);
      throw e;
    }
  }

  @Override
  public void write(RowData row, Context context) throws IOException {
    checkHealthy();
    try {
      append(row);
      if (output.rows().isFull() || changes.isFull()) {
        writeBatch();
      }
    } catch (IOException | RuntimeException | Error e) {
      failure = e;
      throw e;
    }
  }

  private void append(RowData row) {
    try {
      if (changes.accept(row)) {
        output.rows().append(row);
      }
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
    changes.endBatch(rows.batch());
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
      writeBatch();
      WrittenFiles files = changes.flush(output.files().complete());
      metrics.flushed(files, output.files().filesByEngine(), System.nanoTime() - start);
      if (handle.isStale()) {
        closeOutput();
        output = openOutput();
      }
      return files.isEmpty() ? List.of() : List.of(files);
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
    try {
      changes.close();
    } finally {
      closeOutput();
    }
  }

  private void closeOutput() throws IOException {
    IoScope scope = output.scope();
    try (handle;
        scope) {
      output.files().close();
    }
  }
}
