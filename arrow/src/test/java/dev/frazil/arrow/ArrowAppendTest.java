package dev.frazil.arrow;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.frazil.engine.contract.Scan;
import dev.frazil.testing.data.NormalForm;
import dev.frazil.testing.data.RandomRecords;
import dev.frazil.testing.data.RandomSchemas;
import dev.frazil.testing.data.Reference;
import dev.frazil.testing.storage.Operation;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.LargeVarBinaryVector;
import org.apache.arrow.vector.LargeVarCharVector;
import org.apache.arrow.vector.TimeStampMicroTZVector;
import org.apache.arrow.vector.TimeStampNanoVector;
import org.apache.arrow.vector.VarBinaryVector;
import org.apache.arrow.vector.VariableWidthFieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ViewVarBinaryVector;
import org.apache.arrow.vector.ViewVarCharVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.util.Text;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArrowAppendTest extends ArrowFixture {
  private static final Schema SCHEMA =
      new Schema(
          required(1, "id", Types.LongType.get()),
          optional(2, "price", Types.DecimalType.of(4, 2)),
          optional(3, "at", Types.TimestampType.withoutZone()),
          optional(4, "name", Types.StringType.get()));

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3, 4, 5})
  void copiesATableThatIcebergReadsBack(int seed) throws IOException {
    Schema schema = seed == 0 ? RandomSchemas.everyPrimitive(3) : RandomSchemas.nested(seed, 3);
    List<Record> rows = RandomRecords.generate(schema, 2500, seed);
    Table source = table(schema);
    Reference.append(source, rows);
    Table target = table(schema);
    target.updateSpec().addField(Expressions.bucket("id", 3)).commit();

    try (ArrowReader reader = ArrowScan.of(source).open(allocator);
        ArrowAppend append = ArrowAppend.open(target)) {
      assertThat(append.schema()).isEqualTo(reader.getVectorSchemaRoot().getSchema());
      append.write(reader);
      assertThat(target.currentSnapshot()).isNull();
      append.commit();
      append.commit();
    }

    assertThat(target.snapshots()).hasSize(1);
    assertThat(Scan.plan(target.newScan())).hasSize(3);
    assertThat(NormalForm.sortedRows(schema, Reference.read(target)))
        .isEqualTo(NormalForm.sortedRows(schema, rows));
  }

  @Test
  void fillsMissingColumnsWithTheirDefaultOrNull() throws IOException {
    Table table = table(SCHEMA);
    table.updateProperties().set("format-version", "3").commit();
    table
        .updateSchema()
        .updateColumnDefault("price", Expressions.lit(new BigDecimal("9.99")))
        .commit();
    ViewVarCharVector names = new ViewVarCharVector("name", allocator);
    names.setSafe(0, new Text("short"));
    names.setSafe(1, new Text("longer than a view holds in itself"));

    try (VectorSchemaRoot root = root(ids(1L, 2L), names);
        ArrowAppend append = ArrowAppend.open(table)) {
      append.write(root);
      append.commit();
    }

    assertThat(NormalForm.rows(SCHEMA, Reference.read(table)))
        .containsExactly(
            Arrays.asList(1L, new BigDecimal("9.99"), null, "short"),
            Arrays.asList(2L, new BigDecimal("9.99"), null, "longer than a view holds in itself"));
  }

  @Test
  void takesTheLargeAndViewFormsOfStringsAndBinariesOfEveryLength() throws IOException {
    Schema schema =
        new Schema(
            required(1, "view", Types.StringType.get()),
            required(2, "large", Types.StringType.get()),
            required(3, "view_bytes", Types.BinaryType.get()),
            required(4, "large_bytes", Types.BinaryType.get()));
    Table table = table(schema);
    List<Record> expected = new ArrayList<>();
    VariableWidthFieldVector[] vectors = {
      new ViewVarCharVector("view", allocator),
      new LargeVarCharVector("large", allocator),
      new ViewVarBinaryVector("view_bytes", allocator),
      new LargeVarBinaryVector("large_bytes", allocator)
    };
    Stream.of(vectors).forEach(FieldVector::allocateNew);
    for (int length = 0; length < 26; length++) {
      String text = Character.toString('a' + length).repeat(length);
      byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
      for (VariableWidthFieldVector vector : vectors) {
        vector.setSafe(length, bytes);
      }
      ByteBuffer binary = ByteBuffer.wrap(bytes);
      expected.add(
          GenericRecord.create(schema)
              .copy(
                  Map.of(
                      "view", text, "large", text, "view_bytes", binary, "large_bytes", binary)));
    }
    vectors[0].setValueCount(expected.size());

    try (VectorSchemaRoot root = root(vectors);
        ArrowAppend append = ArrowAppend.open(table)) {
      append.write(root);
      append.commit();
    }

    assertThat(NormalForm.rows(schema, Reference.read(table)))
        .isEqualTo(NormalForm.rows(schema, expected));
  }

  @Test
  void refusesAVariantThatLacksAPart() throws IOException {
    Table table = table(new Schema(optional(1, "payload", Types.VariantType.get())));

    try (ArrowAppend append = ArrowAppend.open(table);
        VectorSchemaRoot root = VectorSchemaRoot.create(append.schema(), allocator)) {
      root.allocateNew();
      StructVector variants = (StructVector) root.getVector("payload");
      variants.setIndexDefined(0);
      variants.getChild("metadata", VarBinaryVector.class).setSafe(0, new byte[] {1, 0, 0});
      root.setRowCount(1);

      assertThatThrownBy(() -> append.write(root))
          .hasMessageContainingAll(table.name(), "payload", "no value");
    }
  }

  @Test
  void refusesWhatDoesNotFitAndThenCommitsNothing() throws IOException {
    DecimalVector prices = new DecimalVector("price", allocator, 10, 2);
    prices.setSafe(0, new BigDecimal("100.00"));

    assertRefused(root(ids(1L), prices), "price", "out of the range of decimal(4, 2)");
    assertRefused(root(ids(1L), new BigIntVector("idd", allocator)), "no column 'idd'");
    assertRefused(root(ids(1L), ids(2L)), "id is given twice");
    assertRefused(root(ids(1L, null)), "column id is required");
    assertRefused(root(new ViewVarCharVector("name", allocator)), "lacks column id");
    assertRefused(root(ids(1L), new TimeStampNanoVector("at", allocator)), "column at", "NANO");
    assertRefused(
        root(ids(1L), new TimeStampMicroTZVector("at", allocator, "UTC")), "column at", "UTC");
  }

  @Test
  void commitsNothingWhenAnUploadFails() throws IOException {
    Table table = table(SCHEMA);
    probe.on(Operation.CLOSE_WRITE, ".parquet").fail();

    try (VectorSchemaRoot root = root(ids(1L));
        ArrowAppend append = ArrowAppend.open(table)) {
      append.write(root);
      assertThatThrownBy(append::commit).hasMessageContainingAll(table.name(), ".parquet");
    }

    assertThat(table.currentSnapshot()).isNull();
  }

  private void assertRefused(VectorSchemaRoot bad, String... words) throws IOException {
    Table table = table(SCHEMA);
    try (bad;
        VectorSchemaRoot good = root(ids(7L));
        ArrowAppend append = ArrowAppend.open(table)) {
      append.write(good);
      assertThatThrownBy(() -> append.write(bad))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageContaining(table.name())
          .hasMessageContainingAll(words);
      assertThatThrownBy(append::commit).isInstanceOf(IllegalStateException.class);
    }
    try (Stream<Path> files = Files.walk(Path.of(table.location()))) {
      assertThat(files).noneMatch(file -> file.toString().endsWith(".parquet"));
    }
  }

  private BigIntVector ids(Long... values) {
    BigIntVector vector = new BigIntVector("id", allocator);
    for (int row = 0; row < values.length; row++) {
      if (values[row] != null) {
        vector.setSafe(row, values[row]);
      }
    }
    vector.setValueCount(values.length);
    return vector;
  }

  private static VectorSchemaRoot root(FieldVector... vectors) {
    VectorSchemaRoot root = VectorSchemaRoot.of(vectors);
    root.setRowCount(vectors[0].getValueCount());
    return root;
  }
}
