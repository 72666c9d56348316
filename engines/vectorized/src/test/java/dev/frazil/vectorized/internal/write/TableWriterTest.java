package dev.frazil.vectorized.internal.write;

import static dev.frazil.vectorized.internal.write.Writes.PLENTY;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.frazil.engine.batch.Batch;
import dev.frazil.engine.internal.write.TableWriter;
import dev.frazil.engine.internal.write.WriteSettings;
import dev.frazil.io.IoScope;
import dev.frazil.testing.data.NormalForm;
import dev.frazil.testing.data.RandomRecords;
import dev.frazil.testing.data.RandomSchemas;
import dev.frazil.testing.data.Reference;
import dev.frazil.testing.data.TempTables;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.inmemory.InMemoryFileIO;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class TableWriterTest {
  private static final Schema ALL = RandomSchemas.everyPrimitive(3);
  private static final Schema EVENTS =
      new Schema(
          required(1, "id", Types.LongType.get()),
          required(2, "part", Types.IntegerType.get()),
          optional(3, "text", Types.StringType.get()));

  @TempDir Path folder;

  static Stream<PartitionSpec> specs() {
    return Stream.of(
            spec().identity("optional_boolean").identity("required_date").identity("optional_time"),
            spec().identity("optional_string").identity("required_double"),
            spec().identity("optional_uuid").identity("optional_fixed_7"),
            spec().identity("required_binary").identity("required_decimal_9_2"),
            spec().bucket("optional_int", 3).bucket("optional_string", 2).bucket("id", 2),
            spec().bucket("required_uuid", 3).bucket("required_decimal_38_10", 3),
            spec().bucket("required_timestamp_ns", 3).bucket("optional_binary", 3),
            spec().truncate("required_string", 1).truncate("optional_long", 1000),
            spec().truncate("required_binary", 1).truncate("required_decimal_18_6", 1_000_000),
            spec().year("required_date").month("optional_timestamptz"),
            spec().day("required_timestamp").hour("required_timestamptz_ns"),
            spec().alwaysNull("optional_int").bucket("id", 2),
            spec().alwaysNull("optional_int"))
        .map(PartitionSpec.Builder::build);
  }

  private static PartitionSpec.Builder spec() {
    return PartitionSpec.builderFor(ALL);
  }

  @ParameterizedTest
  @MethodSource("specs")
  void partitionsAsIcebergDoes(PartitionSpec spec) throws IOException {
    checkPartitions(spec, RandomRecords.generate(ALL, 24, spec.toString().hashCode()));
  }

  @Test
  void hoursAroundTheEpochAreIcebergs() throws IOException {
    Schema schema = new Schema(required(1, "at", Types.TimestampType.withoutZone()));
    List<Record> records = new ArrayList<>();
    for (int hour = -2; hour <= 2; hour++) {
      for (long micros : new long[] {0, 1, 999_999, 1_000_000, -1}) {
        LocalDateTime epoch = LocalDateTime.of(1970, 1, 1, 0, 0);
        records.add(Writes.record(schema, epoch.plusHours(hour).plusNanos(micros * 1000)));
      }
    }
    checkPartitions(PartitionSpec.builderFor(schema).hour("at").build(), records);
  }

  @Test
  void partitionsByAFieldOfAStruct() throws IOException {
    Types.StructType inner = Types.StructType.of(optional(3, "code", Types.StringType.get()));
    Schema schema = new Schema(required(1, "id", Types.LongType.get()), optional(2, "in", inner));
    checkPartitions(
        PartitionSpec.builderFor(schema).truncate("in.code", 1).build(),
        List.of(
            Writes.record(schema, 1L, null),
            Writes.record(schema, 2L, GenericRecord.create(inner)),
            Writes.record(schema, 3L, GenericRecord.create(inner).copy("code", "abc"))));
  }

  private void checkPartitions(PartitionSpec spec, List<Record> records) throws IOException {
    Table table = inMemory(spec);
    List<DataFile> files = Writes.write(table, records);
    assertThat(rowsByPartition(table, files))
        .isEqualTo(rowsByPartition(table, Reference.write(table, records)));
    Reference.commit(table, files);
    assertThat(table.currentSnapshot().summary())
        .containsEntry("total-records", "" + records.size());
  }

  private Table inMemory(PartitionSpec spec) {
    return TempTables.create(folder, spec.schema(), spec, Map.of(), new InMemoryFileIO());
  }

  private static Map<List<Object>, Long> rowsByPartition(Table table, List<DataFile> files) {
    Map<List<Object>, Long> rows = new HashMap<>();
    for (DataFile file : files) {
      List<Object> partition =
          table.spec().isPartitioned()
              ? NormalForm.row(table.spec().partitionType(), file.partition())
              : List.of();
      rows.merge(partition, file.recordCount(), Long::sum);
    }
    return rows;
  }

  @ParameterizedTest
  @CsvSource({"0, 1", "1, 200000", "2, 2000000", "3, 50000000"})
  void losesNoRowUnderAnyBudget(int seed, long budget) throws IOException {
    Schema schema = RandomSchemas.nested(seed, 3);
    Table table = inMemory(PartitionSpec.builderFor(schema).bucket("id", 24).build());
    List<Record> records = RandomRecords.generate(schema, 2000, seed);

    Reference.commit(table, Writes.write(table, records, Writes.settings(table, PLENTY, budget)));

    assertThat(NormalForm.sortedRows(schema, Reference.read(table)))
        .isEqualTo(NormalForm.sortedRows(schema, records));
  }

  @Test
  void stagedPartitionsThatGrowKeepTheirRowsInOrder() throws IOException {
    Table table = inMemory(PartitionSpec.builderFor(EVENTS).identity("part").build());
    List<Record> records = new ArrayList<>();
    for (long id = 0; id < 6000; id++) {
      records.add(Writes.record(EVENTS, id, (int) Math.min(id, 20), "x".repeat(200) + id));
    }
    List<DataFile> files = Writes.write(table, records);
    Reference.commit(table, files);

    assertThat(files).hasSize(21);
    assertThat(Reference.read(IcebergGenerics.read(table).where(Expressions.equal("part", 20))))
        .isEqualTo(records.subList(20, records.size()));
  }

  @Test
  void thousandsOfPartitionsStayWithinTheBudgetInFewFiles() throws IOException {
    Table table = inMemory(PartitionSpec.builderFor(EVENTS).identity("part").build());
    long budget = 56 << 20;
    List<DataFile> files;
    try (IoScope scope = IoScope.open(table.io());
        TableWriter writer =
            TableWriter.open(table, Writes.settings(table, PLENTY, budget), scope)) {
      Batch batch = writer.newBatch();
      for (long id = 0; id < 1_000_000; ) {
        batch.reset();
        for (int row = 0; row < 2000; row++, id++) {
          Writes.set(batch, row, Writes.record(EVENTS, id, (int) (id % 5000), "x".repeat(50) + id));
        }
        batch.setRowCount(2000);
        writer.write(batch);
        assertThat(writer.retainedBytes()).isBetween(1L, budget);
      }
      files = writer.complete();
    }
    assertThat(files.size()).isBetween(5001, 10_000);
    assertThat(rowsByPartition(table, files).values()).hasSize(5000).containsOnly(200L);
  }

  @Test
  void rollsNearTheTargetSizeAndKeepsTheOrder() throws IOException {
    Table table = TempTables.create(folder, ALL);
    table.updateProperties().set("write.parquet.compression-codec", "uncompressed").commit();
    List<Record> records = RandomRecords.generate(ALL, 6000, 1);

    List<DataFile> files = Writes.write(table, records, Writes.settings(table, 200_000, PLENTY));

    assertThat(files.subList(0, files.size() - 1))
        .hasSizeGreaterThan(2)
        .allSatisfy(file -> assertThat(file.fileSizeInBytes()).isBetween(180_000L, 250_000L));
    Reference.commit(table, files);
    assertThat(NormalForm.rows(ALL, Reference.read(table)))
        .isEqualTo(NormalForm.rows(ALL, records));
  }

  @Test
  void goesOnAfterCompletingAndMakesNoEmptyFile() throws IOException {
    Table table = TempTables.create(folder, EVENTS);
    WriteSettings settings = Writes.settings(table, PLENTY, PLENTY);
    try (IoScope scope = IoScope.open(table.io());
        TableWriter writer = TableWriter.open(table, settings, scope)) {
      writer.write(writer.newBatch());
      assertThat(writer.complete()).isEmpty();
      for (int round = 1; round <= 2; round++) {
        Writes.write(writer, RandomRecords.generate(EVENTS, 10, round));
        assertThat(writer.retainedBytes()).isPositive();
        assertThat(writer.complete())
            .extracting(DataFile::location)
            .containsExactly(
                "%s/data/00001-2-%s-0000%d.parquet"
                    .formatted(table.location(), settings.operationId(), round));
        assertThat(writer.retainedBytes()).isZero();
      }
      assertThat(writer.filesByEngine()).isEqualTo(Map.of("vectorized", 2L));
    }
  }

  @Test
  void leavesTheSelectionAsItWas() throws IOException {
    Table table = inMemory(PartitionSpec.builderFor(EVENTS).identity("part").build());
    try (IoScope scope = IoScope.open(table.io());
        TableWriter writer =
            TableWriter.open(table, Writes.settings(table, PLENTY, PLENTY), scope)) {
      Batch batch = writer.newBatch();
      for (int row = 0; row < 4; row++) {
        Writes.set(batch, row, Writes.record(EVENTS, 1L, row % 2, "a"));
      }
      batch.setRowCount(4);
      writer.write(batch);
      assertThat(Arrays.copyOf(batch.selection(), batch.selectedCount()))
          .containsExactly(0, 1, 2, 3);
    }
  }

  @Test
  void refusesANullInARequiredFieldByName() {
    Schema schema =
        new Schema(
            required(1, "id", Types.LongType.get()),
            optional(2, "tags", Types.ListType.ofRequired(3, Types.StringType.get())));
    Table table = TempTables.create(folder, schema);

    assertThatThrownBy(() -> Writes.write(table, List.of(Writes.record(schema, null, null))))
        .hasMessageContainingAll(table.name(), "column id is required");
    assertThatThrownBy(
            () -> Writes.write(table, List.of(Writes.record(schema, 1L, Arrays.asList("a", null)))))
        .hasMessageContainingAll(table.name(), "column tags.element is required");
  }

  @ParameterizedTest
  @CsvSource({"4, -10000", "9, 4294967297", "18, 1e18", "20, 1e20", "20, -1e30"})
  void refusesADecimalBeyondItsPrecision(int precision, BigDecimal value) {
    Schema schema = new Schema(required(1, "price", Types.DecimalType.of(precision, 0)));
    Table table = TempTables.create(folder, schema);

    assertThatThrownBy(() -> Writes.write(table, List.of(Writes.record(schema, value))))
        .hasMessageContainingAll(table.name(), "column price", "more digits");
  }

  @Test
  void refusesAFixedValueOfAnotherLength() {
    Schema schema = new Schema(required(1, "code", Types.FixedType.ofLength(4)));
    Table table = TempTables.create(folder, schema);

    assertThatThrownBy(() -> Writes.write(table, List.of(Writes.record(schema, new byte[3]))))
        .hasMessageContainingAll(table.name(), "column code", "a row has 3");
  }
}
