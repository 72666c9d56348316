package dev.frazil.vectorized.internal.write;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.frazil.engine.BatchWriter;
import dev.frazil.engine.BatchWriterFactory;
import dev.frazil.engine.WrittenFile;
import dev.frazil.engine.batch.Batch;
import dev.frazil.engine.internal.write.WriteTarget;
import dev.frazil.io.IoScope;
import dev.frazil.testing.data.Reference;
import dev.frazil.testing.data.TempTables;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.DeleteSchemaUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ContentFileUtil;
import org.apache.parquet.column.values.bloomfilter.BloomFilter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.api.Binary;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each {@code write.parquet.*} property has its effect, or is refused. */
class WritePropertiesTest {
  private static final int ROWS = 10_000;
  private static final int ID = 0;
  private static final int KIND = 1;
  private static final int TEXT = 2;
  private static final Schema SCHEMA =
      new Schema(
          required(1, "id", Types.LongType.get()),
          required(2, "kind", Types.StringType.get()),
          optional(3, "text", Types.StringType.get()));
  private static final List<Record> RECORDS =
      LongStream.range(0, ROWS)
          .mapToObj(id -> Writes.record(SCHEMA, id, "kind " + id / 100, text(id)))
          .toList();

  @TempDir Path folder;

  private static String text(long id) {
    return "some text ".repeat((int) (id % 7)) + id * id;
  }

  @ParameterizedTest
  @CsvSource({
    "zstd, ZSTD",
    "GZIP, GZIP",
    "snappy, SNAPPY",
    "lz4, LZ4_RAW",
    "uncompressed, UNCOMPRESSED"
  })
  void codec(String name, CompressionCodecName codec) throws IOException {
    assertThat(chunk(write("compression-codec", name), TEXT).getCodec()).isEqualTo(codec);
  }

  @ParameterizedTest
  @CsvSource({"zstd, -5, 15", "gzip, 1, 9", "gzip, NO_COMPRESSION, BEST_SPEED"})
  void aHigherLevelGivesASmallerFile(String codec, String low, String high) throws IOException {
    assertThat(write("compression-codec", codec, "compression-level", high).fileSizeInBytes())
        .isLessThan(write("compression-codec", codec, "compression-level", low).fileSizeInBytes());
  }

  @Test
  void pageLimitsAndVersion() throws IOException {
    assertThat(pageCount(write())).isEqualTo(1);
    assertThat(pageCount(write("page-row-limit", "999"))).isEqualTo(11);
    assertThat(pageCount(write("page-size-bytes", "4000"))).isEqualTo(ROWS * Long.BYTES / 4000);
    assertThat(chunk(write(), ID).getEncodingStats().usesV2Pages()).isFalse();
    assertThat(chunk(write("page-version", "v2"), ID).getEncodingStats().usesV2Pages()).isTrue();
  }

  @Test
  void rowGroupsAreNearTheirSizeAndAreTheSplitOffsets() throws IOException {
    DataFile file = write("row-group-size-bytes", "50000", "compression-codec", "uncompressed");
    List<BlockMetaData> groups = ParquetFiles.footer(file).getBlocks();

    assertThat(groups.subList(0, groups.size() - 1))
        .hasSizeGreaterThan(5)
        .allSatisfy(group -> assertThat(group.getCompressedSize()).isBetween(45_000L, 58_000L));
    assertThat(file.splitOffsets())
        .isEqualTo(groups.stream().map(BlockMetaData::getStartingPos).toList());
    assertThat(file.columnSizes().get(3))
        .isEqualTo(groups.stream().mapToLong(g -> g.getColumns().get(TEXT).getTotalSize()).sum());
  }

  @Test
  void howRowGroupsAreMeasured() throws IOException {
    String size = "row-group-size-bytes";
    String tracked = "row-group-size-track-uncompressed";
    assertThat(write(size, "200000", "page-row-limit", "500").splitOffsets()).hasSize(1);
    assertThat(write(size, "200000", "page-row-limit", "500", tracked, "true").splitOffsets())
        .hasSize(3);
    assertThat(write(size, "1", "row-group-check-min-record-count", "2500").splitOffsets())
        .hasSize(4);
    assertThat(write(size, "1", "row-group-check-max-record-count", "50").splitOffsets())
        .hasSize(ROWS / 50);
  }

  @Test
  void dictionariesAreUsedWhileTheyPay() throws IOException {
    DataFile file = write();
    assertThat(chunk(file, KIND).getEncodingStats().hasNonDictionaryEncodedPages()).isFalse();
    assertThat(chunk(file, TEXT).hasDictionaryPage()).isFalse();

    ColumnChunkMetaData limited =
        chunk(write("dict-size-bytes", "500", "page-row-limit", "1000"), KIND);
    assertThat(limited.getEncodingStats().hasDictionaryEncodedPages()).isTrue();
    assertThat(limited.getEncodingStats().hasNonDictionaryEncodedPages()).isTrue();
    assertThat(chunk(write("dict-encoding-enabled.column.kind", "false"), KIND).hasDictionaryPage())
        .isFalse();
  }

  @Test
  void statisticsCanBeTurnedOffForAColumn() throws IOException {
    DataFile file = write("stats-enabled.column.text", "false");
    assertThat(chunk(file, TEXT).getStatistics().isEmpty()).isTrue();
    assertThat(chunk(file, TEXT).getColumnIndexReference()).isNull();
    assertThat(chunk(file, KIND).getStatistics().hasNonNullValue()).isTrue();
  }

  @ParameterizedTest
  @CsvSource({
    "bloom-filter-max-bytes, 1048576, 1048576",
    "bloom-filter-max-bytes, 20000, 16384",
    "bloom-filter-ndv.column.text, 20000, 32768",
    "bloom-filter-adaptive-enabled, true, 16384"
  })
  void bloomFilterHoldsEveryValueAndFewOthers(String key, String value, int bytes)
      throws IOException {
    BloomFilter filter = bloomFilter(write("bloom-filter-enabled.column.text", "true", key, value));

    assertThat(filter.getBitsetSize()).isEqualTo(bytes);
    assertThat(LongStream.range(0, ROWS).filter(id -> holds(filter, text(id)))).hasSize(ROWS);
    assertThat(LongStream.range(ROWS, 2 * ROWS).filter(id -> holds(filter, text(id))).count())
        .isLessThan(ROWS / 100);
  }

  @Test
  void fewerFalsePositivesTakeALargerFilter() throws IOException {
    DataFile file =
        write(
            "bloom-filter-enabled.column.text", "true",
            "bloom-filter-adaptive-enabled", "true",
            "bloom-filter-fpp.column.text", "0.00001");
    assertThat(bloomFilter(file).getBitsetSize()).isEqualTo(65_536);
    assertThat(chunk(file, KIND).getBloomFilterOffset()).isNegative();
  }

  @ParameterizedTest
  @CsvSource({
    "compression-codec, zip, zstd",
    "compression-codec, brotli, declines",
    "compression-level, 99, to 22",
    "page-size-bytes, 1MB, whole number",
    "page-row-limit, 0, whole number",
    "page-version, v3, v1 or v2",
    "stats-enabled.column.id, nope, true or false"
  })
  void refusesByName(String key, String value, String hint) {
    assertThatThrownBy(() -> write(key, value))
        .hasMessageContainingAll("table table_", "write.parquet." + key, value, hint);
  }

  @Test
  void positionDeletesFollowTheirOwnPropertiesAndApply() throws IOException {
    Table table = table();
    DataFile data = Reference.append(table, RECORDS).get(0);
    Schema schema = DeleteSchemaUtil.pathPosSchema();
    Batch batch = new Batch(schema, 2);
    Writes.set(batch, 0, Writes.record(schema, data.location(), 0L));
    Writes.set(batch, 1, Writes.record(schema, data.location(), 2L));
    batch.setRowCount(2);
    Map<String, String> properties = Map.of("write.delete.parquet.compression-codec", "snappy");
    String location = table.location() + "/deletes.parquet";
    WrittenFile written;
    try (IoScope scope = IoScope.open(table.io())) {
      WriteTarget target =
          new WriteTarget(
              table, schema, FileFormat.PARQUET, FileContent.POSITION_DELETES, properties, scope);
      try (BatchWriterFactory factory = target.chooseEngine("auto").open(target)) {
        BatchWriter writer = factory.create(location);
        writer.write(batch);
        written = writer.finish().join();
      }
    }
    DeleteFile deletes =
        FileMetadata.deleteFileBuilder(table.spec())
            .ofPositionDeletes()
            .withPath(location)
            .withFileSizeInBytes(written.lengthBytes())
            .withMetrics(written.metrics())
            .build();
    table.newRowDelta().addDeletes(deletes).commit();

    assertThat(ContentFileUtil.referencedDataFileLocation(deletes)).isEqualTo(data.location());
    assertThat(ParquetFiles.footer(deletes).getBlocks().get(0).getColumns().get(0).getCodec())
        .isEqualTo(CompressionCodecName.SNAPPY);
    assertThat(Reference.read(table).stream().map(row -> row.get(ID)).limit(2))
        .containsExactly(1L, 3L);
  }

  private Table table(String... settings) {
    Map<String, String> properties = new HashMap<>();
    for (int index = 0; index < settings.length; index += 2) {
      properties.put("write.parquet." + settings[index], settings[index + 1]);
    }
    return TempTables.create(folder, SCHEMA, PartitionSpec.unpartitioned(), properties);
  }

  private DataFile write(String... settings) throws IOException {
    return Writes.write(table(settings), RECORDS).get(0);
  }

  private static ColumnChunkMetaData chunk(DataFile file, int column) throws IOException {
    return ParquetFiles.footer(file).getBlocks().get(0).getColumns().get(column);
  }

  private static int pageCount(DataFile file) throws IOException {
    try (ParquetFileReader reader = ParquetFiles.open(file)) {
      return reader.readOffsetIndex(chunk(file, ID)).getPageCount();
    }
  }

  private static BloomFilter bloomFilter(DataFile file) throws IOException {
    try (ParquetFileReader reader = ParquetFiles.open(file)) {
      return reader.readBloomFilter(chunk(file, TEXT));
    }
  }

  private static boolean holds(BloomFilter filter, String value) {
    return filter.findHash(filter.hash(Binary.fromString(value)));
  }
}
