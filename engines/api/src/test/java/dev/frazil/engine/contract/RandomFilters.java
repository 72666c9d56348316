package dev.frazil.engine.contract;

import dev.frazil.testing.data.InternalValues;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import org.apache.iceberg.Accessor;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expression.Operation;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.transforms.Transforms;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Seeded filters with every operator, whose literals are values of the rows or lie near them. */
public final class RandomFilters {
  private static final List<Operation> COMPARISONS =
      List.of(
          Operation.LT,
          Operation.LT_EQ,
          Operation.GT,
          Operation.GT_EQ,
          Operation.EQ,
          Operation.NOT_EQ);

  private final Schema schema;
  private final List<Record> rows;
  private final Random random;
  private final List<Types.NestedField> fields = new ArrayList<>();

  public RandomFilters(Schema schema, List<Record> rows, Random random) {
    this.schema = schema;
    this.rows = rows.stream().map(row -> InternalValues.row(schema.asStruct(), row)).toList();
    this.random = random;
    collect(schema.asStruct());
  }

  public Expression next() {
    return expression(random.nextInt(4));
  }

  /** Returns a single predicate on one field. */
  public Expression on(int fieldId) {
    Type type = schema.findType(fieldId);
    String name = schema.findColumnName(fieldId);
    List<Object> values = someValues(fieldId);
    int kind = random.nextInt(12);
    if (values.isEmpty() || kind == 0) {
      return random.nextBoolean() ? Expressions.isNull(name) : Expressions.notNull(name);
    }
    Object value = values.get(0);
    boolean floating = value instanceof Float || value instanceof Double;
    if (kind <= 2) {
      // Iceberg has no literal for a list of nanosecond timestamps.
      if (type.typeId() != Type.TypeID.TIMESTAMP_NANO) {
        return kind == 1 ? Expressions.in(name, values) : Expressions.notIn(name, values);
      }
    } else if (kind <= 4 && floating) {
      return kind == 3 ? Expressions.isNaN(name) : Expressions.notNaN(name);
    } else if (kind <= 4 && value instanceof String text) {
      int end = text.offsetByCodePoints(0, Math.min(2, text.codePointCount(0, text.length())));
      return kind == 3
          ? Expressions.startsWith(name, text.substring(0, end))
          : Expressions.notStartsWith(name, text.substring(0, end));
    } else if (kind <= 4 && value instanceof BigDecimal decimal) {
      value =
          kind == 3
              ? decimal.add(BigDecimal.ONE.movePointLeft(decimal.scale() + 1))
              : decimal.stripTrailingZeros();
    } else if (kind == 5 && Transforms.bucket(3).canTransform(type)) {
      Transform<Object, Integer> bucket = Transforms.bucket(3);
      return Expressions.lessThan(Expressions.transform(name, bucket), 1 + random.nextInt(2));
    }
    Literal<?> literal =
        type.typeId() == Type.TypeID.TIMESTAMP_NANO
            ? Expressions.nanos((Long) value)
            : Expressions.lit(value);
    return Expressions.predicate(pick(COMPARISONS), name, literal);
  }

  private void collect(Types.StructType struct) {
    for (Types.NestedField field : struct.fields()) {
      fields.add(field);
      if (field.type().isStructType()) {
        collect(field.type().asStructType());
      }
    }
  }

  private Expression expression(int depth) {
    return switch (depth == 0 ? 0 : random.nextInt(6)) {
      case 0 -> on(pick(fields).fieldId());
      case 1 -> Expressions.not(expression(depth - 1));
      case 2, 3 -> Expressions.and(expression(depth - 1), expression(depth - 1));
      default -> Expressions.or(expression(depth - 1), expression(depth - 1));
    };
  }

  private List<Object> someValues(int fieldId) {
    if (rows.isEmpty() || !schema.findType(fieldId).isPrimitiveType()) {
      return List.of();
    }
    Accessor<StructLike> accessor = schema.accessorForField(fieldId);
    return random
        .ints(6, 0, rows.size())
        .mapToObj(row -> accessor.get(rows.get(row)))
        .filter(Objects::nonNull)
        .filter(value -> !(value instanceof Number number && Double.isNaN(number.doubleValue())))
        .toList();
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
