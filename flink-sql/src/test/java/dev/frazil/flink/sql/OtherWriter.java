package dev.frazil.flink.sql;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.EqualityDeleteWriter;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.io.ClusteredPositionDeleteWriter;
import org.apache.iceberg.io.DeleteWriteResult;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.io.PartitioningDVWriter;
import org.apache.iceberg.io.PartitioningWriter;

/** Changes a table with Iceberg's own writers, as another engine would. */
final class OtherWriter {
  private OtherWriter() {}

  /** Commits a deletion vector, or on format 2 a position delete file. */
  static void deletePositions(Table table, DataFile file, long... positions) throws IOException {
    PartitioningWriter<PositionDelete<Record>, DeleteWriteResult> writer =
        TableUtil.formatVersion(table) >= 3
            ? new PartitioningDVWriter<>(files(table, FileFormat.PUFFIN), path -> null)
            : new ClusteredPositionDeleteWriter<>(
                new GenericFileWriterFactory.Builder(table).build(),
                files(table, FileFormat.PARQUET),
                table.io(),
                Long.MAX_VALUE);
    try (writer) {
      for (long position : positions) {
        writer.write(
            PositionDelete.<Record>create().set(file.location(), position),
            table.spec(),
            table.spec().isPartitioned() ? file.partition() : null);
      }
    }
    commit(table, writer.result().deleteFiles());
  }

  /** Commits an equality delete on the first column of an unpartitioned table. */
  static void deleteKey(Table table, Object value) throws IOException {
    Schema key = new Schema(table.schema().columns().get(0));
    EqualityDeleteWriter<Record> writer =
        new GenericFileWriterFactory.Builder(table)
            .equalityFieldIds(new int[] {key.columns().get(0).fieldId()})
            .equalityDeleteRowSchema(key)
            .build()
            .newEqualityDeleteWriter(
                files(table, FileFormat.PARQUET).newOutputFile(), table.spec(), null);
    try (writer) {
      writer.write(SqlTestBase.record(key.asStruct(), value));
    }
    commit(table, List.of(writer.toDeleteFile()));
  }

  /** Returns the time of the current snapshot, once any further commit would have a later one. */
  static Instant lastCommitTime(Table table) {
    long millis = table.currentSnapshot().timestampMillis();
    await().pollInterval(Duration.ofMillis(1)).until(() -> System.currentTimeMillis() > millis + 1);
    return Instant.ofEpochMilli(millis);
  }

  private static OutputFileFactory files(Table table, FileFormat format) {
    return OutputFileFactory.builderFor(table, 0, 0).format(format).build();
  }

  private static void commit(Table table, List<DeleteFile> deletes) {
    RowDelta delta = table.newRowDelta();
    deletes.forEach(delta::addDeletes);
    delta.commit();
  }
}
