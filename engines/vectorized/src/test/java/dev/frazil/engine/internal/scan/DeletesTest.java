package dev.frazil.engine.internal.scan;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.frazil.engine.contract.ReferenceDeletes;
import dev.frazil.engine.contract.Scan;
import dev.frazil.engine.internal.deletes.DeleteMemory;
import dev.frazil.io.IoScope;
import dev.frazil.testing.data.Reference;
import dev.frazil.testing.storage.Operation;
import dev.frazil.testing.storage.StorageCall;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.encryption.AesGcmInputFile;
import org.apache.iceberg.encryption.AesGcmOutputFile;
import org.apache.iceberg.encryption.EncryptedInputFile;
import org.apache.iceberg.encryption.EncryptedOutputFile;
import org.apache.iceberg.encryption.EncryptionManager;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DeletesTest extends TableFixture {
  private static final Schema SCHEMA =
      new Schema(
          required(1, "id", Types.LongType.get()), optional(2, "v", Types.IntegerType.get()));
  private static final Schema KEY = SCHEMA.select("id");

  @Test
  void holdsEachKeyOnceAndFetchesEachDeleteFileOnce() throws IOException {
    int keys = 100_000;
    Table table = table(SCHEMA, 2);
    DataFile data = Reference.write(table, rows(SCHEMA, keys, 1)).get(0);
    DeleteFile deletes = ReferenceDeletes.writeEquality(table, data, KEY, rows(KEY, keys, 0));
    for (int commit = 1; commit <= 50; commit++) {
      String name = "-" + commit + "-deletes.parquet";
      table
          .newRowDelta()
          .addRows(
              commit == 50
                  ? Reference.write(table, rows(SCHEMA, keys, 50)).get(0)
                  : DataFiles.builder(table.spec())
                      .copy(data)
                      .withPath(copy(data.location(), "-" + commit + ".parquet"))
                      .build())
          .addDeletes(
              FileMetadata.deleteFileBuilder(table.spec())
                  .copy(deletes)
                  .ofEqualityDeletes(1)
                  .withPath(copy(deletes.location(), name))
                  .build())
          .commit();
    }

    List<List<Object>> rows = read(table, SCHEMA.select("v"), new DeleteMemory(8 << 20));

    assertThat(rows).hasSize(keys).containsOnly(row(50));
    assertThat(probe.calls(Operation.OPEN, "deletes.parquet"))
        .extracting(StorageCall::path)
        .hasSize(49)
        .doesNotHaveDuplicates();
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void fetchesPositionDeletesOnceAndCountsWithoutTheDataFiles(int version) throws IOException {
    Table table = table(SCHEMA, version);
    DataFile first = Reference.append(table, rows(SCHEMA, 5000, 1)).get(0);
    DataFile second = Reference.append(table, rows(SCHEMA, 5000, 2)).get(0);
    ReferenceDeletes.deletePositions(
        table, Map.of(first, List.of(0L, 1023L, 1024L, 4999L), second, List.of(7L)));
    List<FileScanTask> tasks = Scan.plan(table.newScan());
    probe.reset();

    Scan twice =
        new Scan(table, AUTO)
            .project(new Schema())
            .tasks(List.of(tasks.get(0), tasks.get(1), tasks.get(0), tasks.get(1)));

    assertThat(twice.rows()).hasSize(2 * 9995);
    assertThat(probe.calls(Operation.OPEN, ""))
        .hasSize(version == 2 ? 1 : 2)
        .allMatch(call -> call.path().endsWith(version == 2 ? "deletes.parquet" : ".puffin"));
  }

  @Test
  void doesNotKeepTheVectorOfEveryFileThatItHasRead() throws IOException {
    Table table = table(SCHEMA, 3);
    Map<DataFile, List<Long>> deletes = new HashMap<>();
    for (int i = 0; i < 70; i++) {
      deletes.put(Reference.write(table, rows(SCHEMA, 2, i)).get(0), List.of(0L));
    }
    Reference.commit(table, List.copyOf(deletes.keySet()));
    ReferenceDeletes.deletePositions(table, deletes);
    List<FileScanTask> tasks = new ArrayList<>(Scan.plan(table.newScan()));
    tasks.addAll(List.of(tasks.get(69), tasks.get(0)));
    probe.reset();

    assertThat(new Scan(table, AUTO).project(new Schema()).tasks(tasks).rows()).hasSize(72);
    assertThat(probe.calls(Operation.OPEN, ".puffin")).hasSize(71);
  }

  @Test
  void dropsWhatEarlierPartitionsNeededWhenMemoryIsShort() throws IOException {
    Table table = table(SCHEMA, PartitionSpec.builderFor(SCHEMA).identity("v").build(), 2);
    for (int partition = 0; partition < 12; partition++) {
      DataFile file = append(table, row(partition * 10_000L, partition), row(-1L, partition));
      long first = partition * 10_000L;
      List<Record> keys =
          LongStream.range(first, first + 5000)
              .mapToObj(id -> records(KEY, row(id)).get(0))
              .toList();
      ReferenceDeletes.deleteKeys(table, file, KEY, keys);
    }

    assertThat(read(table, KEY, new DeleteMemory(1 << 20))).hasSize(12).containsOnly(row(-1L));
    assertThatThrownBy(() -> read(table, KEY, new DeleteMemory(50_000)))
        .hasMessageContainingAll(table.name(), "deletes.parquet", "50,000 bytes", "Compact");
  }

  @Test
  void appliesDeletesOnAColumnThatWasDroppedAndWhoseNameWasReused() throws IOException {
    Table table = table(SCHEMA, 2);
    DataFile file = append(table, row(1L, 10), row(2L, 20), row(3L, null));
    Schema key = SCHEMA.select("v");
    ReferenceDeletes.deleteKeys(table, file, key, records(key, row(10), row((Object) null)));
    table.updateSchema().deleteColumn("v").commit();
    table.updateSchema().addColumn("v", Types.StringType.get()).commit();

    assertThat(new Scan(table, AUTO).rows()).containsExactly(row(2L, null));
  }

  @Test
  void comparesKeysOfDifferentWidthsAfterPromotion() throws IOException {
    Schema schema =
        new Schema(
            optional(1, "d", Types.DecimalType.of(20, 1)), optional(2, "f", Types.FloatType.get()));
    Table table = table(schema, 2);
    BigDecimal minus = new BigDecimal("-12.8");
    DataFile file = append(table, row(minus, Float.NaN), row(minus, 0f), row(minus, -0f));
    table
        .updateSchema()
        .updateColumn("d", Types.DecimalType.of(38, 1))
        .updateColumn("f", Types.DoubleType.get())
        .commit();
    Schema key = table.schema();
    ReferenceDeletes.deleteKeys(
        table, file, key, records(key, row(minus, Double.NaN), row(minus, 0d)));

    assertThat(new Scan(table, AUTO).rows()).containsExactly(row(minus, -0d));
  }

  @Test
  void comparesAStructFieldThatIsNotProjected() throws IOException {
    Schema schema =
        new Schema(
            optional(
                1,
                "s",
                Types.StructType.of(
                    optional(2, "key", Types.StringType.get()),
                    optional(3, "n", Types.IntegerType.get()))));
    Table table = table(schema, 2);
    DataFile file = append(table, row(row("a", 1)), row(row("b", 2)), row((Object) null));
    Schema key = schema.select("s.key");
    ReferenceDeletes.deleteKeys(table, file, key, records(key, row(row("a"))));

    assertThat(new Scan(table, AUTO).project(schema.select("s.n")).rows())
        .containsExactly(row(row(2)), row((Object) null));
  }

  @Test
  void refusesADamagedDeletionVector() throws IOException {
    Table table = table(SCHEMA, 3);
    DataFile file = Reference.append(table, rows(SCHEMA, 100, 1)).get(0);
    ReferenceDeletes.deletePositions(table, Map.of(file, List.of(3L, 50L)));
    DeleteFile vector = Scan.plan(table.newScan()).get(0).deletes().get(0);
    byte[] bytes = Files.readAllBytes(Path.of(vector.location()));
    bytes[(int) (vector.contentOffset() + vector.contentSizeInBytes()) - 6] ^= 1;
    Files.write(Path.of(vector.location()), bytes);

    assertThatThrownBy(new Scan(table, AUTO)::rows)
        .hasMessageContainingAll(table.name(), file.location(), vector.location(), "CRC");
  }

  @Test
  void decryptsADeletionVector() throws IOException {
    Table plain = table(SCHEMA, 3);
    DataFile file = append(plain, row(1L, 1), row(2L, 2));
    ReferenceDeletes.deletePositions(plain, Map.of(file, List.of(0L)));
    DeleteFile vector = Scan.plan(plain.newScan()).get(0).deletes().get(0);
    byte[] key = new byte[16];
    OutputFile stored = plain.io().newOutputFile(vector.location() + ".encrypted");
    try (OutputStream out = new AesGcmOutputFile(stored, key, key).create()) {
      out.write(Files.readAllBytes(Path.of(vector.location())));
    }
    DeleteFile encrypted =
        FileMetadata.deleteFileBuilder(plain.spec())
            .copy(vector)
            .withPath(stored.location())
            .withFileSizeInBytes(stored.toInputFile().getLength())
            .withReferencedDataFile(file.location())
            .withContentOffset(vector.contentOffset())
            .withContentSizeInBytes(vector.contentSizeInBytes())
            .withEncryptionKeyMetadata(ByteBuffer.wrap(key))
            .build();
    plain
        .newRowDelta()
        .validateFromSnapshot(plain.currentSnapshot().snapshotId())
        .removeDeletes(vector)
        .addDeletes(encrypted)
        .commit();
    Table table =
        new BaseTable(((BaseTable) plain).operations(), plain.name()) {
          @Override
          public EncryptionManager encryption() {
            return new EncryptionManager() {
              @Override
              public InputFile decrypt(EncryptedInputFile input) {
                InputFile bytes = input.encryptedInputFile();
                return new AesGcmInputFile(bytes, key, key, bytes.getLength());
              }

              @Override
              public EncryptedOutputFile encrypt(OutputFile output) {
                throw new UnsupportedOperationException();
              }
            };
          }
        };

    assertThat(new Scan(table, AUTO).rows()).containsExactly(row(2L, 2));
  }

  private static List<List<Object>> read(Table table, Schema projection, DeleteMemory memory)
      throws IOException {
    ScanRequest request = new Scan(table, AUTO).project(projection).request();
    try (IoScope scope = IoScope.open(table.io());
        TableScanner scanner = TableScanner.open(request, scope, memory)) {
      Scan.plan(table.newScan()).forEach(task -> scanner.add(task, 0));
      return Scan.drain(scanner);
    } finally {
      assertThat(memory.usedBytes()).isZero();
    }
  }

  private static List<Record> rows(Schema schema, int count, int value) {
    Record template = GenericRecord.create(schema);
    if (schema.findField("v") != null) {
      template.setField("v", value);
    }
    return LongStream.range(0, count).mapToObj(id -> template.copy("id", id)).toList();
  }

  private static String copy(String location, String suffix) throws IOException {
    return Files.copy(Path.of(location), Path.of(location + suffix)).toString();
  }
}
