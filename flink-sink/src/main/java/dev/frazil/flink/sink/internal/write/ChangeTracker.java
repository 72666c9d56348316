package dev.frazil.flink.sink.internal.write;

import dev.frazil.engine.batch.Batch;
import dev.frazil.flink.internal.tables.OpenTable;
import dev.frazil.io.IoScope;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import org.apache.flink.table.data.RowData;
import org.apache.flink.types.RowKind;
import org.apache.iceberg.DataFile;

/** What a {@link RowWriter}'s rows mean for the rows before them. By default, nothing. */
public interface ChangeTracker extends Closeable {
  ChangeTracker INSERTS_ONLY = new ChangeTracker() {};

  /** Comes first, and again after a flush if the table has been loaded anew. */
  default void start(OpenTable open, IoScope scope, WriterMetrics metrics) throws IOException {}

  /**
   * Returns whether the row goes into a data file.
   *
   * @throws IllegalArgumentException if the row cannot be taken
   */
  default boolean accept(RowData row) {
    if (row.getRowKind() != RowKind.INSERT) {
      throw new IllegalArgumentException(
          "It is of kind %s, and without a primary key or equalityFieldColumns the sink takes inserts only"
              .formatted(row.getRowKind()));
    }
    return true;
  }

  /** Returns whether the batch must end now. */
  default boolean isFull() {
    return false;
  }

  /** Takes the rows, maybe none, that have gone into data files since the last call. */
  default void endBatch(Batch written) throws IOException {}

  /** Takes the files of all rows since the last call, in the order in which they were begun. */
  default WrittenFiles flush(List<DataFile> files) throws IOException {
    return new WrittenFiles(files);
  }

  @Override
  default void close() throws IOException {}
}
