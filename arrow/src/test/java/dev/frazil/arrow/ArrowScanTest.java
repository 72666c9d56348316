package dev.frazil.arrow;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.frazil.engine.contract.RandomTable;
import dev.frazil.engine.contract.Scan;
import dev.frazil.testing.data.NormalForm;
import dev.frazil.testing.data.RandomRecords;
import dev.frazil.testing.data.RandomSchemas;
import dev.frazil.testing.data.Reference;
import dev.frazil.testing.storage.Operation;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.List;
import java.util.UUID;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.transforms.Transforms;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArrowScanTest extends ArrowFixture {
  private static final Schema SCHEMA =
      new Schema(required(1, "id", Types.LongType.get()), optional(2, "x", Types.DoubleType.get()));

  @ParameterizedTest
  @ValueSource(longs = {101, 102, 103, 104, 105, 106})
  void agreesWithIcebergOnEvolvedTablesWithDeletes(long seed) throws IOException {
    Table table = RandomTable.create(folder, seed, true, FileFormat.PARQUET);
    List<List<Object>> expected = NormalForm.sortedRows(table.schema(), Reference.read(table));
    ArrowScan scan = ArrowScan.of(table).batchRows(37);

    assertThat(ArrowRows.sorted(table.schema(), scan.open(allocator))).isEqualTo(expected);
    assertThat(ArrowRows.sorted(table.schema(), scan.parallelism(3).open(allocator)))
        .isEqualTo(expected);
  }

  @Test
  void readsEveryPrimitiveType() throws IOException {
    Schema schema = RandomSchemas.everyPrimitive(3);
    List<Record> rows = RandomRecords.generate(schema, 700, 1);
    Table table = table(schema);
    Reference.append(table, rows);
    table.updateSchema().addColumn("nothing", Types.UnknownType.get()).commit();
    List<List<Object>> expected = NormalForm.sortedRows(schema, rows);
    expected.forEach(row -> row.add(null));

    assertThat(ArrowRows.sorted(table.schema(), ArrowScan.of(table).open(allocator)))
        .isEqualTo(expected);
  }

  @Test
  void selectsColumnsStructFieldsAndMetadataInOrder() throws IOException {
    Types.StructType point =
        Types.StructType.of(
            optional(3, "a", Types.IntegerType.get()), optional(4, "b", Types.StringType.get()));
    Schema schema = new Schema(required(1, "id", Types.LongType.get()), optional(2, "s", point));
    Table table = table(schema);
    Record struct = GenericRecord.create(point).copy("a", 1, "b", "one");
    Reference.append(table, List.of(GenericRecord.create(schema).copy("id", 7L, "s", struct)));
    Schema expected =
        new Schema(
            schema.select("s.b").columns().get(0),
            MetadataColumns.ROW_POSITION,
            schema.findField("id"));
    ArrowScan scan =
        ArrowScan.of(table)
            .caseSensitive(false)
            .select("S.B", "_pos", "ID")
            .filter(Expressions.equal("s.A", 1));

    assertThat(ArrowRows.sorted(expected, scan.open(allocator)))
        .containsExactly(List.of(List.of("one"), 0L, 7L));
    assertThat(ArrowRows.sorted(new Schema(), scan.select().open(allocator))).hasSize(1);
  }

  @Test
  void ordersNeitherNullNorNanWhereverTheyAreStored() throws IOException {
    List<Record> rows = List.of(row(1, 1.0), row(2, Double.NaN), row(3, null), row(4, 9.0));
    Table together = table(SCHEMA);
    Reference.append(together, rows);
    Table apart = table(SCHEMA);
    rows.forEach(row -> Reference.append(apart, List.of(row)));

    for (Table table : List.of(together, apart)) {
      assertThat(ids(table, Expressions.lessThan("x", 5.0))).containsExactly(1L);
      assertThat(ids(table, Expressions.greaterThan("x", 5.0))).containsExactly(4L);
      assertThat(ids(table, Expressions.not(Expressions.lessThan("x", 5.0)))).containsExactly(4L);
      assertThat(ids(table, Expressions.notEqual("x", 1.0))).containsExactly(2L, 3L, 4L);
    }
  }

  @Test
  void findsAUuidInAFileWhoseBoundsIcebergsPlannerMisreads() throws IOException {
    Schema schema =
        new Schema(required(1, "id", Types.LongType.get()), optional(2, "x", Types.UUIDType.get()));
    Table table = table(schema);
    Record template = GenericRecord.create(schema);
    UUID high = new UUID(-5, 0);
    Reference.append(
        table,
        List.of(template.copy("id", 1L, "x", new UUID(5, 0)), template.copy("id", 2L, "x", high)));

    assertThat(ids(table, Expressions.equal("x", high))).containsExactly(2L);
  }

  @ParameterizedTest
  @ValueSource(strings = {"none", "identity", "bucket[16]", "truncate[100]"})
  void comparesDecimalsByValueWhateverTheirScale(String transform) throws IOException {
    Schema schema =
        new Schema(
            required(1, "id", Types.LongType.get()), optional(2, "x", Types.DecimalType.of(9, 2)));
    Table table = table(schema);
    if (!transform.equals("none")) {
      table
          .updateSpec()
          .addField(Expressions.transform("x", Transforms.fromString(transform)))
          .commit();
    }
    Record template = GenericRecord.create(schema);
    Reference.append(
        table,
        List.of(
            template.copy("id", 1L, "x", new BigDecimal("15.50")),
            template.copy("id", 2L, "x", new BigDecimal("15.51")),
            template.copy("id", 3L, "x", new BigDecimal("20.00")),
            template.copy("id", 4L)));
    BigDecimal shorter = new BigDecimal("15.5");
    BigDecimal between = new BigDecimal("15.505");
    BigDecimal longer = new BigDecimal("20.000");

    assertThat(ids(table, Expressions.equal("x", shorter))).containsExactly(1L);
    assertThat(ids(table, Expressions.equal("x", between))).isEmpty();
    assertThat(ids(table, Expressions.notEqual("x", between))).hasSize(4);
    assertThat(ids(table, Expressions.in("x", shorter, between, longer))).containsExactly(1L, 3L);
    assertThat(ids(table, Expressions.notIn("x", shorter, longer))).containsExactly(2L, 4L);
    assertThat(ids(table, Expressions.lessThanOrEqual("x", shorter))).containsExactly(1L);
    assertThat(ids(table, Expressions.lessThan("x", between))).containsExactly(1L);
    assertThat(ids(table, Expressions.lessThanOrEqual("x", between))).containsExactly(1L);
    assertThat(ids(table, Expressions.greaterThan("x", between))).containsExactly(2L, 3L);
    assertThat(ids(table, Expressions.greaterThanOrEqual("x", between))).containsExactly(2L, 3L);
  }

  @Test
  void filtersASnapshotByItsOwnNamesAfterTheyHavePassedToOtherColumns() throws IOException {
    Table table = table(SCHEMA);
    Reference.append(table, List.of(row(1, 50.0)));
    table.updateSchema().renameColumn("id", "key").commit();
    table.updateSchema().renameColumn("x", "id").commit();
    ArrowScan scan =
        ArrowScan.of(table)
            .useSnapshot(table.currentSnapshot().snapshotId())
            .filter(Expressions.equal("id", 1));

    assertThat(ArrowRows.sorted(SCHEMA, scan.open(allocator))).containsExactly(List.of(1L, 50.0));
    assertThat(ArrowRows.sorted(SCHEMA, scan.filter(Expressions.notNull("x")).open(allocator)))
        .hasSize(1);
  }

  @Test
  void readsAnOlderSnapshotWithItsSchemaOrGivenTasks() throws IOException {
    Table table = table(SCHEMA);
    Reference.append(table, List.of(row(1, 1.0)));
    long first = table.currentSnapshot().snapshotId();
    Reference.append(table, List.of(row(2, 2.0)));
    table.updateSchema().deleteColumn("x").commit();

    assertThat(ArrowRows.sorted(SCHEMA, ArrowScan.of(table).useSnapshot(first).open(allocator)))
        .containsExactly(List.of(1L, 1.0));
    ArrowScan ofTasks =
        ArrowScan.of(table).tasks(Scan.plan(table.newScan().filter(Expressions.equal("id", 2))));
    assertThat(ArrowRows.sorted(table.schema(), ofTasks.open(allocator)))
        .containsExactly(List.of(2L));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void isLazyAndStopsAtALimit(int parallelism) throws IOException {
    Table table = table(SCHEMA);
    for (int file = 0; file < 12; file++) {
      Reference.append(table, RandomRecords.generate(SCHEMA, 100, file));
    }
    probe.reset();

    ArrowReader reader = ArrowScan.of(table).parallelism(parallelism).limit(50).open(allocator);

    assertThat(reader.getVectorSchemaRoot().getFieldVectors()).hasSize(2);
    assertThat(probe.calls()).isEmpty();
    assertThat(ArrowRows.sorted(SCHEMA, reader)).hasSize(50);
    assertThat(probe.calls(Operation.OPEN, ".parquet")).hasSizeBetween(1, parallelism);
    assertThat(reader.bytesRead()).isPositive();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void keepsFailingOnceAFileIsMissing(int parallelism) throws IOException {
    Table table = table(SCHEMA);
    DataFile file = Reference.append(table, List.of(row(1, 1.0))).get(0);
    table.io().deleteFile(file.location());

    try (ArrowReader reader = ArrowScan.of(table).parallelism(parallelism).open(allocator)) {
      for (int attempt = 0; attempt < 2; attempt++) {
        assertThatThrownBy(reader::loadNextBatch)
            .isInstanceOf(IOException.class)
            .hasMessageContainingAll(table.name(), file.location());
      }
    }
  }

  @Test
  void refusesBadSettingsWhenOpened() {
    Table table = table(SCHEMA);

    assertThatThrownBy(() -> ArrowScan.of(table).select("ix").open(allocator))
        .hasMessageContainingAll(table.name(), "'ix'", "[id, x]");
    assertThatThrownBy(() -> ArrowScan.of(table).filter(Expressions.isNull("y")).open(allocator))
        .hasMessageContainingAll(table.name(), "'y'");
    assertThatThrownBy(() -> ArrowScan.of(table).useSnapshot(77).open(allocator))
        .hasMessageContainingAll(table.name(), "77");
    table.updateProperties().set("frazil.scan.engine", "turbo").commit();
    assertThatThrownBy(() -> ArrowScan.of(table).open(allocator))
        .hasMessageContainingAll(table.name(), "'turbo'", "vectorized");
  }

  private List<Object> ids(Table table, Expression filter) throws IOException {
    ArrowReader reader = ArrowScan.of(table).select("id").filter(filter).open(allocator);
    return ArrowRows.sorted(SCHEMA.select("id"), reader).stream().map(row -> row.get(0)).toList();
  }

  private static Record row(long id, Double x) {
    Record record = GenericRecord.create(SCHEMA);
    record.set(0, id);
    record.set(1, x);
    return record;
  }
}
