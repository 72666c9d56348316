package dev.frazil.flink.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.testing.data.Reference;
import dev.frazil.testing.storage.Operation;
import dev.frazil.testing.storage.StorageCall;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.types.Row;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.EqualityDeleteWriter;
import org.apache.iceberg.encryption.EncryptedFiles;
import org.junit.jupiter.api.Test;

class EqualityDeletesTest extends SqlTestBase {
  private static final int KEYS = 100_000;
  private static final int COMMITS = 50;
  private static final int READERS = 2;

  /** The module's build limits the heap to 512 MB. */
  @Test
  void manyUpsertsOfTheSameKeysReadInLittleMemory() throws IOException {
    sql("CREATE TABLE t (id INT NOT NULL, v INT)");
    Table table = table("t");
    DeleteFile allKeys = deleteAllKeys(table, folder.resolve("keys"));
    for (int commit = 1; commit <= COMMITS; commit++) {
      int value = commit;
      Path copy = Files.copy(folder.resolve("keys"), folder.resolve(commit + "-deletes.parquet"));
      List<Record> rows =
          IntStream.range(0, KEYS).mapToObj(id -> record(table, id, value)).toList();
      table
          .newRowDelta()
          .addRows(Reference.write(table, rows).get(0))
          .addDeletes(
              FileMetadata.deleteFileBuilder(table.spec())
                  .copy(allKeys)
                  .ofEqualityDeletes(1)
                  .withPath(copy.toString())
                  .build())
          .commit();
    }

    for (boolean objectReuse : List.of(false, true)) {
      set("pipeline.object-reuse", objectReuse);
      storage.reset();
      assertThat(
              sql(
                  "SELECT COUNT(*), MIN(v), MAX(v) FROM t /*+ OPTIONS('scan.parallelism'='%d') */",
                  READERS))
          .containsExactly(Row.of((long) KEYS, COMMITS, COMMITS));

      Map<String, Long> bytesRead =
          storage.calls(Operation.READ, "-deletes.parquet").stream()
              .collect(
                  Collectors.groupingBy(
                      StorageCall::path, Collectors.summingLong(StorageCall::bytes)));
      assertThat(bytesRead.values())
          .hasSize(COMMITS - 1)
          .allMatch(bytes -> bytes <= READERS * allKeys.fileSizeInBytes());
    }
  }

  private static DeleteFile deleteAllKeys(Table table, Path file) throws IOException {
    Schema key = table.schema().select("id");
    EqualityDeleteWriter<Record> writer =
        new GenericFileWriterFactory.Builder(table)
            .deleteFileFormat(FileFormat.PARQUET)
            .equalityFieldIds(new int[] {1})
            .equalityDeleteRowSchema(key)
            .build()
            .newEqualityDeleteWriter(
                EncryptedFiles.plainAsEncryptedOutput(table.io().newOutputFile(file.toString())),
                table.spec(),
                null);
    try (writer) {
      IntStream.range(0, KEYS).forEach(id -> writer.write(record(key.asStruct(), id)));
    }
    return writer.toDeleteFile();
  }
}
