package dev.frazil.flink.internal.filters;

import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.AND;
import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.EQUALS;
import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.GREATER_THAN;
import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.IS_NULL;
import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.LESS_THAN;
import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.NOT;
import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.OR;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.flink.internal.types.FlinkTypes;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.expressions.CallExpression;
import org.apache.flink.table.expressions.FieldReferenceExpression;
import org.apache.flink.table.expressions.NestedFieldReferenceExpression;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.expressions.ValueLiteralExpression;
import org.apache.flink.table.functions.BuiltInFunctionDefinition;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.expressions.Binder;
import org.apache.iceberg.expressions.Evaluator;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;

class IcebergFiltersTest {
  private static final Schema SCHEMA =
      new Schema(
          optional(1, "i", Types.IntegerType.get()),
          optional(2, "x", Types.DoubleType.get()),
          optional(3, "s", Types.StringType.get()),
          optional(4, "clock", Types.TimeType.get()),
          optional(5, "u", Types.UUIDType.get()),
          optional(6, "m", Types.DecimalType.of(4, 2)),
          optional(7, "ts", Types.TimestampType.withoutZone()),
          optional(8, "b", Types.BinaryType.get()),
          optional(9, "r", Types.StructType.of(required(10, "n", Types.IntegerType.get()))));

  private final IcebergFilters filters = new IcebergFilters(SCHEMA, SCHEMA.columns());

  @Test
  void comparisonsThatCouldDisagreeAreLeftOutEitherWayRound() {
    for (ResolvedExpression filter :
        List.of(
            test("i", EQUALS, new BigDecimal("1.5")),
            test("i", LESS_THAN, 5_000_000_000L),
            test("i", LESS_THAN, 1.0),
            test("m", EQUALS, new BigDecimal("1.255")),
            test("m", LESS_THAN, 100),
            test("x", EQUALS, Double.NaN),
            test("s", LESS_THAN, "\uFF61"),
            test("s", EQUALS, "\uD83D"),
            test("b", LESS_THAN, new byte[] {1}),
            test("clock", EQUALS, LocalTime.NOON),
            test("u", EQUALS, new byte[16]),
            test("ts", EQUALS, LocalDateTime.parse("2024-01-01T00:00:00.000000500")))) {
      assertThat(List.of(filters.convert(filter), filters.convert(call(NOT, filter))))
          .as(filter.asSummaryString())
          .containsOnly(Expressions.alwaysTrue());
    }
  }

  @Test
  void onlyAConjunctionMayLoseASide() {
    ResolvedExpression known = test("i", LESS_THAN, 3);
    ResolvedExpression unknown = test("clock", EQUALS, LocalTime.NOON);

    assertThat(filters.convert(call(AND, known, unknown)))
        .hasToString(Expressions.lessThan("i", 3).toString());
    assertThat(filters.convert(call(NOT, call(OR, known, unknown))))
        .hasToString(Expressions.greaterThanOrEqual("i", 3).toString());
    assertThat(filters.convert(call(OR, known, unknown))).isSameAs(Expressions.alwaysTrue());
    assertThat(filters.convert(call(NOT, call(AND, known, unknown))))
        .isSameAs(Expressions.alwaysTrue());
  }

  @Test
  void floatRangesKeepBothZerosAndNan() {
    assertThat(keeps(test("x", EQUALS, 0.0), "x", -0.0)).isTrue();
    assertThat(keeps(test("x", EQUALS, 0.0), "x", 1e-300)).isFalse();
    assertThat(keeps(call(NOT, test("x", GREATER_THAN, 5.0)), "x", Double.NaN)).isTrue();
    assertThat(filters.convert(test("x", GREATER_THAN, 5.0)).toString()).contains("is_nan");
  }

  @Test
  void requiredFieldOfAnOptionalStructCanBeNull() {
    Expression filter =
        filters.convert(
            call(
                IS_NULL,
                new NestedFieldReferenceExpression(
                    new String[] {"r", "n"}, new int[] {8, 0}, DataTypes.INT())));

    assertThat(Binder.bind(SCHEMA.asStruct(), filter, true).op())
        .isEqualTo(Expression.Operation.IS_NULL);
  }

  @Test
  void longInListNeedsNoDeepStack() {
    ResolvedExpression filter = test("i", EQUALS, 0);
    for (int value = 1; value < 50_000; value++) {
      filter = call(OR, filter, test("i", EQUALS, 2 * value));
    }
    assertThat(keeps(filter, "i", 99_998)).isTrue();
    assertThat(keeps(filter, "i", 99_997)).isFalse();
  }

  private boolean keeps(ResolvedExpression filter, String column, Object value) {
    return new Evaluator(SCHEMA.asStruct(), filters.convert(filter))
        .eval(GenericRecord.create(SCHEMA).copy(column, value));
  }

  private static ResolvedExpression test(
      String column, BuiltInFunctionDefinition function, Object value) {
    Types.NestedField field = SCHEMA.findField(column);
    return call(
        function,
        new FieldReferenceExpression(
            column, DataTypes.of(FlinkTypes.toFlink(field)), 0, SCHEMA.columns().indexOf(field)),
        new ValueLiteralExpression(value));
  }

  private static ResolvedExpression call(
      BuiltInFunctionDefinition function, ResolvedExpression... operands) {
    return CallExpression.permanent(function, List.of(operands), DataTypes.BOOLEAN());
  }
}
