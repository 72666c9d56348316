package dev.frazil.engine.internal.deletes;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.frazil.engine.BatchWriter;
import dev.frazil.engine.BatchWriterFactory;
import dev.frazil.engine.WrittenFile;
import dev.frazil.engine.batch.Batch;
import dev.frazil.engine.batch.BytesVector;
import dev.frazil.engine.batch.LongVector;
import dev.frazil.engine.internal.write.WriteTarget;
import dev.frazil.io.IoScope;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.DeleteSchemaUtil;
import org.roaringbitmap.IntIterator;

/**
 * Writes a position delete file for each data file. They are Parquet, which every engine reads,
 * unless the table's {@code write.delete.format.default} names another format.
 */
final class PositionDeleteFiles {
  private static final int BATCH_ROWS = 2048;

  private PositionDeleteFiles() {}

  static List<DeleteFile> write(
      Table table,
      Map<String, String> properties,
      String engine,
      List<FileRows> deletes,
      IoScope scope)
      throws IOException {
    FileFormat format =
        FileFormat.fromString(
            properties.getOrDefault(
                TableProperties.DELETE_DEFAULT_FILE_FORMAT, FileFormat.PARQUET.name()));
    WriteTarget target =
        new WriteTarget(
            table,
            DeleteSchemaUtil.pathPosSchema(),
            format,
            FileContent.POSITION_DELETES,
            properties,
            scope);
    Batch batch = new Batch(target.schema(), BATCH_ROWS);
    try (BatchWriterFactory factory = target.chooseEngine(engine).open(target)) {
      return DeleteUploads.store(
          table,
          format,
          deletes,
          (rows, location, description) -> {
            BatchWriter writer = factory.create(location);
            try {
              encode(rows, batch, writer);
              return writer.finish().thenApply(written -> describe(description, written));
            } catch (IOException | RuntimeException e) {
              writer.abort();
              throw e;
            }
          });
    }
  }

  private static void encode(FileRows rows, Batch batch, BatchWriter writer) throws IOException {
    byte[] path = rows.location().getBytes(UTF_8);
    BytesVector paths = (BytesVector) batch.column(0);
    LongVector positions = (LongVector) batch.column(1);
    IntIterator deleted = rows.positions().getIntIterator();
    while (deleted.hasNext()) {
      batch.reset();
      int count = 0;
      while (count < BATCH_ROWS && deleted.hasNext()) {
        positions.values()[count++] = deleted.next();
      }
      paths.share(path, path.length);
      Arrays.fill(paths.starts(), 0, count, 0);
      Arrays.fill(paths.lengths(), 0, count, path.length);
      batch.setRowCount(count);
      writer.write(batch);
    }
  }

  private static DeleteFile describe(FileMetadata.Builder description, WrittenFile written) {
    return description
        .withFileSizeInBytes(written.lengthBytes())
        .withMetrics(written.metrics())
        .withSplitOffsets(written.splitOffsets())
        .withEncryptionKeyMetadata(written.keyMetadata())
        .build();
  }
}
