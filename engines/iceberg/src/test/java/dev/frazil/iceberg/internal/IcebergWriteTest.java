package dev.frazil.iceberg.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.frazil.engine.contract.Scan;
import dev.frazil.engine.internal.write.TableWriter;
import dev.frazil.io.IoRuntime;
import dev.frazil.io.IoScope;
import dev.frazil.io.IoSettings;
import dev.frazil.testing.data.NormalForm;
import dev.frazil.testing.data.RandomRecords;
import dev.frazil.testing.data.RandomSchemas;
import dev.frazil.testing.data.Reference;
import dev.frazil.testing.data.TempTables;
import dev.frazil.testing.storage.Operation;
import dev.frazil.testing.storage.StorageProbe;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.encryption.EncryptingFileIO;
import org.apache.iceberg.encryption.EncryptionManager;
import org.apache.iceberg.encryption.KeyManagementClient;
import org.apache.iceberg.encryption.StandardEncryptionManager;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class IcebergWriteTest {
  private static final Schema NOTES =
      new Schema(required(1, "id", Types.LongType.get()), optional(2, "s", Types.StringType.get()));

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource(names = {"PARQUET", "ORC", "AVRO"})
  void writesWhatIcebergsOwnWriterDoes(FileFormat format) throws IOException {
    for (int seed = 0; seed < 4; seed++) {
      Schema schema =
          seed == 0
              ? RandomSchemas.everyPrimitive(3)
              : RandomSchemas.nested(seed, format == FileFormat.ORC ? 2 : 3);
      List<Record> records = RandomRecords.generate(schema, 300, seed);
      Table table = table(schema, Map.of("write.format.default", format.name()));
      Table judge = table(schema, table.properties());
      DataFile expected = Reference.append(judge, records).get(0);

      Writes.append(table, format, "iceberg", records);

      assertThat(NormalForm.rows(schema, Reference.read(table)))
          .isEqualTo(NormalForm.rows(schema, Reference.read(judge)));
      DataFile actual = table.currentSnapshot().addedDataFiles(table.io()).iterator().next();
      assertThat(actual.format()).isEqualTo(format);
      assertThat(actual.fileSizeInBytes()).isEqualTo(Files.size(Path.of(actual.location())));
      assertThat(actual.splitOffsets()).isEqualTo(expected.splitOffsets());
      assertThat(actual.nullValueCounts()).isEqualTo(expected.nullValueCounts());
      assertThat(actual.upperBounds()).isEqualTo(expected.upperBounds());
    }
  }

  @Test
  void takesOnlyWhatTheVectorizedEngineDeclines() throws IOException {
    Schema schema =
        new Schema(
            required(1, "id", Types.LongType.get()), optional(2, "v", Types.VariantType.get()));
    List<Record> records = RandomRecords.generate(schema, 300, 2);
    Table plain = table(schema, Map.of());
    Table shredded = table(schema, Map.of("write.parquet.shred-variants", "true"));

    assertThat(Writes.append(plain, FileFormat.PARQUET, "auto", records)).containsKey("vectorized");
    assertThat(Writes.append(plain, FileFormat.AVRO, "auto", records)).containsKey("iceberg");
    assertThat(Writes.append(shredded, FileFormat.PARQUET, "auto", records)).containsKey("iceberg");
    assertThat(new Scan(shredded, "auto").rows()).isEqualTo(NormalForm.rows(schema, records));
    assertThatThrownBy(() -> Writes.append(plain, FileFormat.ORC, "vectorized", records))
        .hasMessageContainingAll(plain.name(), "'vectorized' declines", "only Parquet");
    assertThatThrownBy(() -> Writes.append(plain, FileFormat.ORC, "auto", records))
        .hasMessageContainingAll("'vectorized' declines", "'iceberg' declines", "variant");
  }

  @ParameterizedTest
  @EnumSource(names = {"PARQUET", "AVRO"})
  void encryptsAndDecrypts(FileFormat format) throws IOException {
    Map<String, String> uncompressed =
        Map.of(
            "write.parquet.compression-codec", "uncompressed",
            "write.avro.compression-codec", "uncompressed");
    Table table = encrypted(table(NOTES, uncompressed));
    List<Record> records = List.of(GenericRecord.create(NOTES).copy("id", 7L, "s", "top secret"));

    assertThat(Writes.append(table, format, "auto", records)).containsOnlyKeys("iceberg");

    FileScanTask task = Scan.plan(table.newScan()).get(0);
    Path file = Path.of(task.file().location());
    assertThat(Files.readString(file, ISO_8859_1)).doesNotContain("secret");
    assertThat(task.file().fileSizeInBytes()).isEqualTo(Files.size(file));
    assertThat(Reference.read(table)).isEqualTo(records);
    Scan scan = new Scan(table, "auto");
    assertThat(scan.rows()).isEqualTo(NormalForm.rows(NOTES, records));
    assertThat(scan.filesByEngine()).containsOnlyKeys("iceberg");
  }

  @ParameterizedTest
  @EnumSource(names = {"PARQUET", "ORC", "AVRO"})
  void readsAColumnNamedLikeTheRowPosition(FileFormat format) throws IOException {
    Schema schema = new Schema(required(1, "_pos", Types.LongType.get()));
    Table table = table(schema, Map.of());
    Writes.append(table, format, "auto", List.of(GenericRecord.create(schema).copy("_pos", 7L)));

    assertThat(new Scan(table, "iceberg").filter(Expressions.equal("_pos", 7L)).rows())
        .containsExactly(List.of(7L));
  }

  @Test
  void neverWritesInTheClearToATableThatNamesAKey() {
    Table table = table(NOTES, Map.of("format-version", "3", "encryption.key-id", "key"));

    assertThatThrownBy(() -> Writes.append(table, FileFormat.PARQUET, "auto", List.of()))
        .hasMessageContainingAll(table.name(), "encryption.key-id", "in the clear");
  }

  @ParameterizedTest
  @EnumSource(names = {"PARQUET", "ORC", "AVRO"})
  void closesFilesSideBySideAndRemovesThoseGivenUp(FileFormat format) throws IOException {
    PartitionSpec spec = PartitionSpec.builderFor(NOTES).bucket("id", 20).build();
    Table table = TempTables.create(folder, NOTES, spec, Map.of());
    List<Record> records = RandomRecords.generate(NOTES, 1000, 1);
    CountDownLatch allClosing = new CountDownLatch(20);
    try (StorageProbe probe = StorageProbe.create();
        IoRuntime runtime = IoRuntime.shared(IoSettings.defaults())) {
      probe
          .on(Operation.CLOSE_WRITE, "")
          .run(
              call -> {
                allClosing.countDown();
                assertThat(allClosing.await(1, TimeUnit.MINUTES)).isTrue();
              });
      try (IoScope scope = IoScope.open(runtime.bind(probe.newFileIO()));
          TableWriter writer = Writes.open(table, format, "iceberg", scope)) {
        writer.write(Writes.batch(NOTES, records));
        Reference.commit(table, writer.complete());
        writer.write(Writes.batch(NOTES, records));
      }
      assertThat(probe.calls()).allMatch(call -> call.thread().startsWith("frazil-io-"));
      assertThat(probe.openStreams()).isEmpty();
    }
    try (Stream<Path> files = Files.walk(Path.of(table.location(), "data"))) {
      assertThat(files.filter(Files::isRegularFile)).hasSize(20);
    }
    assertThat(Reference.read(table)).hasSameSizeAs(records);
  }

  private Table table(Schema schema, Map<String, String> properties) {
    return TempTables.create(folder, schema, PartitionSpec.unpartitioned(), properties);
  }

  /** Data keys sit in the manifests, so data files need no key management service. */
  private static Table encrypted(Table table) {
    EncryptionManager encryption =
        new StandardEncryptionManager(List.of(), "key", 16, new UnusedKeyService());
    return new BaseTable(((BaseTable) table).operations(), table.name()) {
      @Override
      public EncryptionManager encryption() {
        return encryption;
      }

      @Override
      public FileIO io() {
        return EncryptingFileIO.combine(table.io(), encryption);
      }
    };
  }

  private static final class UnusedKeyService implements KeyManagementClient {
    @Override
    public ByteBuffer wrapKey(ByteBuffer key, String wrappingKeyId) {
      throw new AssertionError();
    }

    @Override
    public ByteBuffer unwrapKey(ByteBuffer wrappedKey, String wrappingKeyId) {
      throw new AssertionError();
    }

    @Override
    public void initialize(Map<String, String> properties) {}
  }
}
