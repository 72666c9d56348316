package dev.frazil.engine.internal.filter;

import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.engine.contract.RandomFilters;
import dev.frazil.testing.data.InternalValues;
import dev.frazil.testing.data.RandomRecords;
import dev.frazil.testing.data.RandomSchemas;
import java.util.List;
import java.util.Random;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Binder;
import org.apache.iceberg.expressions.Evaluator;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;

class PartitionResidualTest {
  private static final Schema SCHEMA = RandomSchemas.everyPrimitive(3);

  @Test
  void neverDecidesAgainstARowOfThePartition() {
    List<Record> rows =
        RandomRecords.generate(SCHEMA, 150, 7).stream()
            .map(row -> InternalValues.row(SCHEMA.asStruct(), row))
            .toList();
    RandomFilters filters = new RandomFilters(SCHEMA, rows, new Random(7));
    for (Types.NestedField field : SCHEMA.columns()) {
      for (String transform : List.of("identity", "year", "month", "day", "hour", "bucket")) {
        PartitionSpec.Builder builder = PartitionSpec.builderFor(SCHEMA);
        String type = field.type().toString();
        boolean temporal = type.startsWith("timestamp") || type.equals("date");
        if (!transform.equals("identity")
            && (!temporal || (transform.equals("hour") && type.equals("date")))) {
          continue;
        }
        PartitionSpec spec =
            switch (transform) {
              case "identity" -> builder.identity(field.name()).build();
              case "year" -> builder.year(field.name()).build();
              case "month" -> builder.month(field.name()).build();
              case "day" -> builder.day(field.name()).build();
              case "hour" -> builder.hour(field.name()).build();
              default -> builder.bucket(field.name(), 3).build();
            };
        for (int round = 0; round < 25; round++) {
          check(filters.on(field.fieldId()), spec, rows);
        }
      }
    }
  }

  @Test
  void dropsARangeThatCoversTheWholeDay() {
    PartitionSpec spec = PartitionSpec.builderFor(SCHEMA).day("optional_timestamp").build();
    Expression filter =
        bind(Expressions.greaterThanOrEqual("optional_timestamp", "1970-01-11T12:00:00"));
    PartitionResidual residual = PartitionResidual.of(filter, spec);
    Record partition = GenericRecord.create(spec.partitionType());

    partition.set(0, 10);
    assertThat(residual.forPartition(partition)).isSameAs(filter);
    partition.set(0, 11);
    assertThat(residual.forPartition(partition)).isSameAs(Expressions.alwaysTrue());
  }

  private static void check(Expression filter, PartitionSpec spec, List<Record> rows) {
    Evaluator judge = new Evaluator(SCHEMA.asStruct(), filter);
    Expression bound = bind(filter);
    PartitionResidual residuals = PartitionResidual.of(bound, spec);
    PartitionKey key = new PartitionKey(spec, SCHEMA);
    for (Record row : rows) {
      key.partition(row);
      Expression residual = residuals.forPartition(key);
      if (residual != bound || spec.fields().get(0).transform().isIdentity()) {
        assertThat(residual)
            .as(() -> filter + " in " + spec + key)
            .isSameAs(judge.eval(row) ? Expressions.alwaysTrue() : Expressions.alwaysFalse());
      }
    }
  }

  private static Expression bind(Expression filter) {
    return Binder.bind(SCHEMA.asStruct(), filter, true);
  }
}
