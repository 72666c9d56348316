package dev.frazil.flink.internal.rows;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.engine.batch.Batch;
import dev.frazil.engine.batch.BytesVector;
import dev.frazil.engine.internal.VectorValues;
import dev.frazil.flink.internal.types.FlinkTypes;
import dev.frazil.testing.data.InternalValues;
import dev.frazil.testing.data.RandomRecords;
import dev.frazil.testing.data.RandomSchemas;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.flink.types.RowKind;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The judge is Flink's own writer of binary rows, on a view of the same batch. */
class BinaryRowsTest {
  private static final int ROWS = 400;

  static List<Schema> schemas() {
    List<Schema> schemas = new ArrayList<>(List.of(RandomSchemas.everyPrimitive(3)));
    IntStream.range(0, 10).forEach(seed -> schemas.add(RandomSchemas.flat(seed, 3)));
    // The null bits of so many columns take two words.
    schemas.add(
        new Schema(
            IntStream.rangeClosed(1, 70)
                .mapToObj(id -> optional(id, "c" + id, Types.StringType.get()))
                .toList()));
    return schemas.stream()
        .map(
            schema ->
                schema.columns().stream()
                    .filter(field -> BinaryRows.supports(List.of(field)))
                    .toList())
        .map(Schema::new)
        .toList();
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("schemas")
  void selectedRowsHaveTheBytesThatFlinkGivesThem(Schema schema) {
    Batch batch = new Batch(schema, ROWS);
    BinaryRows rows = new BinaryRows(batch, batch.columnCount());
    for (int seed = 0; seed < 3; seed++) {
      fill(batch, RandomRecords.generate(schema, ROWS, seed));
      Random random = new Random(seed);
      int dropOneIn = seed == 0 ? Integer.MAX_VALUE : seed + 1;
      int[] kept = IntStream.range(0, ROWS).filter(row -> random.nextInt(dropOneIn) != 0).toArray();
      System.arraycopy(kept, 0, batch.selection(), 0, kept.length);
      batch.setSelectedCount(kept.length);

      assertSameBytes(batch, rows, schema);
    }
  }

  @Test
  void aLargeValueThatRepeatsIsLaidOutForFewRowsAtATime() {
    Schema schema = new Schema(optional(1, "text", Types.StringType.get()));
    Batch batch = new Batch(schema, 20);
    byte[] value = new byte[300_001];
    new Random(1).nextBytes(value);
    BytesVector text = (BytesVector) batch.column(0);
    text.share(value, value.length);
    Arrays.fill(text.lengths(), value.length);
    batch.setRowCount(20);
    BinaryRows rows = new BinaryRows(batch, 1);

    assertSameBytes(batch, rows, schema);
    rows.refresh();
    assertThat(((BinaryRowData) rows.selected(0)).getSegments()[0].size()).isLessThan(2 << 20);
  }

  @Test
  void columnsBeyondTheCountAreLeftOut() {
    Schema schema =
        new Schema(
            optional(1, "kept", Types.LongType.get()), optional(2, "more", Types.StringType.get()));
    Batch batch = new Batch(schema, ROWS);
    fill(batch, RandomRecords.generate(schema, ROWS, 1));

    assertSameBytes(batch, new BinaryRows(batch, 1), schema.select("kept"));
  }

  @Test
  void nestedTypesAndLongDecimalsAreDeclined() {
    assertThat(
            List.of(
                Types.DecimalType.of(19, 0),
                Types.ListType.ofOptional(2, Types.LongType.get()),
                Types.VariantType.get()))
        .noneMatch(type -> BinaryRows.supports(List.of(optional(1, "c", type))));
  }

  private static void assertSameBytes(Batch batch, BinaryRows rows, Schema schema) {
    RowDataSerializer flink = new RowDataSerializer(FlinkTypes.toFlink(schema));
    BatchRow view = BatchRow.over(batch, schema.columns().size());
    view.refresh();
    rows.refresh();
    for (int i = 0; i < batch.selectedCount(); i++) {
      RowData row = rows.selected(i);
      assertThat(row).isEqualTo(flink.toBinaryRow(view.moveTo(batch.selection()[i])));
      row.setRowKind(RowKind.DELETE);
    }
  }

  private static void fill(Batch batch, List<Record> records) {
    Schema schema = batch.schema();
    batch.reset();
    for (int row = 0; row < records.size(); row++) {
      Record values = (Record) InternalValues.row(schema.asStruct(), records.get(row));
      for (int column = 0; column < batch.columnCount(); column++) {
        VectorValues.set(
            batch.column(column), schema.columns().get(column).type(), row, values.get(column));
      }
    }
    batch.setRowCount(records.size());
  }
}
