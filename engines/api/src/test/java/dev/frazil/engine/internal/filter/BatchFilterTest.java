package dev.frazil.engine.internal.filter;

import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.engine.batch.Batch;
import dev.frazil.engine.contract.RandomFilters;
import dev.frazil.engine.internal.VectorValues;
import dev.frazil.testing.data.InternalValues;
import dev.frazil.testing.data.RandomRecords;
import dev.frazil.testing.data.RandomSchemas;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Binder;
import org.apache.iceberg.expressions.Evaluator;
import org.apache.iceberg.expressions.Expression;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class BatchFilterTest {
  private static final int ROWS = 200;

  static LongStream seeds() {
    return LongStream.range(0, 45);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void selectsTheRowsThatIcebergsEvaluatorAccepts(long seed) {
    Schema schema =
        switch ((int) (seed % 3)) {
          case 0 -> RandomSchemas.everyPrimitive(3);
          case 1 -> RandomSchemas.flat(seed, 3);
          default -> RandomSchemas.nested(seed, 3);
        };
    List<Record> rows =
        RandomRecords.generate(schema, ROWS, seed).stream()
            .map(row -> InternalValues.row(schema.asStruct(), row))
            .toList();
    Batch batch = batchOf(schema, rows);
    Random random = new Random(seed);
    RandomFilters filters = new RandomFilters(schema, rows, random);

    for (int round = 0; round < 300; round++) {
      Expression filter = filters.next();
      int[] selected = IntStream.range(0, ROWS).filter(row -> random.nextInt(5) > 0).toArray();
      System.arraycopy(selected, 0, batch.selection(), 0, selected.length);
      batch.setSelectedCount(selected.length);
      Evaluator judge = new Evaluator(schema.asStruct(), filter);

      BatchFilter.of(Binder.bind(schema.asStruct(), filter, true), schema).apply(batch);

      assertThat(Arrays.copyOf(batch.selection(), batch.selectedCount()))
          .as(filter::toString)
          .isEqualTo(Arrays.stream(selected).filter(row -> judge.eval(rows.get(row))).toArray());
    }
  }

  private static Batch batchOf(Schema schema, List<Record> rows) {
    Batch batch = new Batch(schema, rows.size());
    for (int row = 0; row < rows.size(); row++) {
      for (int column = 0; column < batch.columnCount(); column++) {
        VectorValues.set(
            batch.column(column),
            schema.columns().get(column).type(),
            row,
            rows.get(row).get(column));
      }
    }
    batch.setRowCount(rows.size());
    return batch;
  }
}
