package dev.frazil.vectorized.internal.write;

import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.frazil.testing.data.NormalForm;
import dev.frazil.testing.data.RandomRecords;
import dev.frazil.testing.data.RandomSchemas;
import dev.frazil.testing.data.Reference;
import dev.frazil.testing.data.TempTables;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.apache.parquet.hadoop.ColumnIndexValidator;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.internal.column.columnindex.BoundaryOrder;
import org.apache.parquet.io.LocalInputFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What readers prune and verify by: the page index, statistics and checksums. */
class FileStructureTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6, 7})
  void parquetsOwnValidatorAcceptsThePageIndex(int seed) throws IOException {
    Schema schema = seed < 4 ? RandomSchemas.everyPrimitive(3) : RandomSchemas.nested(seed, 2);
    DataFile file =
        write(schema, Writes.randomLayout(seed), RandomRecords.generate(schema, 1500, seed));

    assertThat(
            ColumnIndexValidator.checkContractViolations(
                new LocalInputFile(Path.of(file.location()))))
        .isEmpty();
    try (ParquetFileReader reader = ParquetFiles.open(file)) {
      ColumnChunkMetaData id = reader.getRowGroups().get(0).getColumns().get(0);
      assertThat(reader.readColumnIndex(id).getBoundaryOrder()).isEqualTo(BoundaryOrder.ASCENDING);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"v1", "v2"})
  void aDamagedPageFailsItsChecksum(String version) throws IOException {
    Schema schema = RandomSchemas.everyPrimitive(2);
    Map<String, String> properties = Map.of("write.parquet.page-version", version);
    DataFile file = write(schema, properties, RandomRecords.generate(schema, 500, 1));
    try (ParquetFileReader reader = ParquetFiles.open(file)) {
      assertThat(reader.readNextRowGroup().getRowCount()).isEqualTo(500);
    }
    byte[] bytes = Files.readAllBytes(Path.of(file.location()));
    bytes[100] ^= 1;
    Files.write(Path.of(file.location()), bytes);

    try (ParquetFileReader reader = ParquetFiles.open(file)) {
      assertThatThrownBy(reader::readNextRowGroup).hasStackTraceContaining("CRC");
    }
  }

  @Test
  void floatBoundsCoverBothZerosAndAreLeftOutBesideNaN() throws IOException {
    Schema schema =
        new Schema(
            required(1, "zero", Types.DoubleType.get()), required(2, "nan", Types.FloatType.get()));
    DataFile file =
        write(
            schema,
            Map.of(),
            List.of(Writes.record(schema, 0d, 1f), Writes.record(schema, 0d, Float.NaN)));

    List<ColumnChunkMetaData> chunks = ParquetFiles.footer(file).getBlocks().get(0).getColumns();
    assertThat((Object) chunks.get(0).getStatistics().genericGetMin()).isEqualTo(-0d);
    assertThat((Object) chunks.get(0).getStatistics().genericGetMax()).isEqualTo(0d);
    assertThat(chunks.get(1).getStatistics().hasNonNullValue()).isFalse();
    assertThat(chunks.get(1).getColumnIndexReference()).isNull();
  }

  @Test
  void valuesLargerThanAPageKeepTheFooterSmall() throws IOException {
    Schema schema = new Schema(required(1, "blob", Types.BinaryType.get()));
    byte[] blob = new byte[5 << 20];
    Arrays.fill(blob, (byte) 7);
    List<Record> records =
        List.of(
            Writes.record(schema, ByteBuffer.wrap(blob)),
            Writes.record(schema, ByteBuffer.wrap(blob, 0, 3 << 20)));
    Table table = TempTables.create(folder, schema);
    List<DataFile> files = Writes.write(table, records);
    Reference.commit(table, files);

    assertThat(files.get(0).fileSizeInBytes()).isLessThan(10_000);
    assertThat(NormalForm.rows(schema, Reference.read(table)))
        .isEqualTo(NormalForm.rows(schema, records));
  }

  @ParameterizedTest
  @CsvSource({"1, 1, true", "-1, 1, false", "0, -1, false"})
  void icebergsReaderFindsEachUuid(long high, long low, boolean hasBounds) throws IOException {
    Schema schema = new Schema(required(1, "key", Types.UUIDType.get()));
    List<UUID> keys = List.of(new UUID(0, 5), new UUID(high, low), new UUID(Long.MAX_VALUE, 0));
    Table table = TempTables.create(folder, schema);
    List<DataFile> files =
        Writes.write(table, keys.stream().map(key -> Writes.record(schema, key)).toList());
    Reference.commit(table, files);

    assertThat(files.get(0).lowerBounds().containsKey(1)).isEqualTo(hasBounds);
    for (UUID key : keys) {
      assertThat(Reference.read(IcebergGenerics.read(table).where(Expressions.equal("key", key))))
          .hasSize(1);
    }
  }

  private DataFile write(Schema schema, Map<String, String> properties, List<Record> records)
      throws IOException {
    Table table = TempTables.create(folder, schema, PartitionSpec.unpartitioned(), properties);
    return Writes.write(table, records).get(0);
  }
}
