package dev.frazil.vectorized.internal.write;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.testing.data.NormalForm;
import dev.frazil.testing.data.RandomRecords;
import dev.frazil.testing.data.RandomSchemas;
import dev.frazil.testing.data.Reference;
import dev.frazil.testing.data.TempTables;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Iceberg's reader gets the rows back, and Iceberg's writer gives the same schema and metrics. */
class SameAsIcebergTest {
  @TempDir Path folder;

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("frazil.seeds", 20));
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3, 4})
  void everyPrimitiveTypeUnderEveryCodec(int seed) throws IOException {
    check(RandomSchemas.everyPrimitive(3), Writes.randomLayout(seed), 1500, seed);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void flatSchemas(int seed) throws IOException {
    check(RandomSchemas.flat(seed, 2 + seed % 2), Writes.randomLayout(seed), 1500, seed);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void nestedSchemas(int seed) throws IOException {
    check(RandomSchemas.nested(seed, 2 + seed % 2), Writes.randomLayout(seed), 600, seed);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 8, 9})
  void fewRows(int rows) throws IOException {
    check(RandomSchemas.everyPrimitive(3), Map.of(), rows, rows);
  }

  @ParameterizedTest
  @ValueSource(strings = {"none", "counts", "truncate(1)", "truncate(5)", "full"})
  void metricsModes(String mode) throws IOException {
    Map<String, String> properties =
        Map.of(
            "write.metadata.metrics.default", mode,
            "write.metadata.metrics.column.required_string", "truncate(3)",
            "write.metadata.metrics.column.id", "none");
    check(RandomSchemas.everyPrimitive(3), properties, 200, mode.hashCode());
  }

  @Test
  void pagesOfTheDefaultSize() throws IOException {
    Schema schema = RandomSchemas.everyPrimitive(2).select("id", "optional_string", "required_int");
    check(schema, Map.of(), 45_000, 4);
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 100, 832_040, 1L << 44, 86_400_000_000L})
  void dictionariesOfEvenlySpacedNumbers(long stride) throws IOException {
    Schema schema = new Schema(required(1, "n", Types.LongType.get()));
    check(
        schema,
        Map.of(),
        IntStream.range(0, 9000)
            .mapToObj(row -> Writes.record(schema, row % 3000 * stride))
            .toList());
  }

  @Test
  void limitOfColumnsWithMetrics() throws IOException {
    Map<String, String> properties =
        Map.of("write.metadata.metrics.max-inferred-column-defaults", "5");
    check(RandomSchemas.everyPrimitive(2), properties, 50, 0);
  }

  @Test
  void oddNamesAndTheUnknownType() throws IOException {
    Schema schema =
        new Schema(
            required(1, "id", Types.LongType.get()),
            optional(2, "nothing", Types.UnknownType.get()),
            optional(3, "a b.c", Types.StringType.get()),
            optional(4, "1st größe", Types.IntegerType.get()),
            optional(5, "payload", Types.VariantType.get()));
    check(schema, Map.of(), 100, 0);
  }

  private void check(Schema schema, Map<String, String> properties, int rows, int seed)
      throws IOException {
    check(schema, properties, RandomRecords.generate(schema, rows, seed));
  }

  private void check(Schema schema, Map<String, String> properties, List<Record> records)
      throws IOException {
    Table table = TempTables.create(folder, schema, PartitionSpec.unpartitioned(), properties);
    List<DataFile> files = Writes.write(table, records);
    Reference.commit(table, files);
    assertThat(NormalForm.rows(schema, Reference.read(table)))
        .isEqualTo(NormalForm.rows(schema, records));

    Map<String, String> metricsOnly = new HashMap<>(properties);
    metricsOnly.keySet().removeIf(key -> key.startsWith("write.parquet."));
    Table other = TempTables.create(folder, schema, PartitionSpec.unpartitioned(), metricsOnly);
    DataFile expected = Reference.write(other, records).get(0);
    assertThat(files).hasSize(1);
    DataFile actual = files.get(0);
    assertThat(actual.fileSizeInBytes()).isEqualTo(Files.size(Path.of(actual.location())));
    assertThat(actual.recordCount()).isEqualTo(expected.recordCount());
    assertThat(actual.columnSizes().keySet()).isEqualTo(expected.columnSizes().keySet());
    assertThat(actual.valueCounts()).isEqualTo(expected.valueCounts());
    assertThat(actual.nullValueCounts()).isEqualTo(expected.nullValueCounts());
    assertThat(actual.nanValueCounts()).isEqualTo(expected.nanValueCounts());
    // Bounds of UUIDs are left out where Iceberg would skip matching rows by its own.
    Predicate<Integer> compared =
        id ->
            !(schema.findType(id) instanceof Types.UUIDType)
                || actual.lowerBounds().containsKey(id);
    assertThat(hex(actual.lowerBounds(), compared))
        .isEqualTo(hex(expected.lowerBounds(), compared));
    assertThat(hex(actual.upperBounds(), compared))
        .isEqualTo(hex(expected.upperBounds(), compared));
    assertThat(ParquetFiles.footer(actual).getFileMetaData().getSchema().toString())
        .isEqualTo(ParquetFiles.footer(expected).getFileMetaData().getSchema().toString());
  }

  private static Map<Integer, String> hex(
      Map<Integer, ByteBuffer> bounds, Predicate<Integer> compared) {
    Map<Integer, String> text = new TreeMap<>();
    bounds.forEach(
        (id, bound) -> text.put(id, HexFormat.of().formatHex(ByteBuffers.toByteArray(bound))));
    text.keySet().removeIf(compared.negate());
    return text;
  }
}
