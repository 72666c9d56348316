package dev.frazil.flink.internal.filters;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expression.Operation;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.expressions.UnboundPredicate;

/** Joins many expressions into a shallow one, since Iceberg evaluates them by recursion. */
final class Junctions {
  /** Iceberg does not compare a larger set with a file's bounds. */
  private static final int PRUNABLE_SET_SIZE = 200;

  /** Each set costs a look-up for each row, so beyond this many one large set is cheaper. */
  private static final int MAX_SETS = 10;

  private Junctions() {}

  static Expression all(List<Expression> parts) {
    return parts.isEmpty()
        ? Expressions.alwaysTrue()
        : balanced(gather(parts, Operation.NOT_EQ, Operation.NOT_IN), Expressions::and);
  }

  static Expression any(List<Expression> parts) {
    return parts.isEmpty()
        ? Expressions.alwaysFalse()
        : balanced(gather(parts, Operation.EQ, Operation.IN), Expressions::or);
  }

  /** Replaces the tests of one column against single values with tests against sets. */
  private static List<Expression> gather(List<Expression> parts, Operation single, Operation set) {
    List<Expression> gathered = new ArrayList<>();
    Map<String, List<Literal<?>>> valuesByColumn = new LinkedHashMap<>();
    for (Expression part : parts) {
      if (part.op() == single && part instanceof UnboundPredicate<?> test) {
        valuesByColumn
            .computeIfAbsent(test.ref().name(), column -> new ArrayList<>())
            .add(test.literal());
      } else {
        gathered.add(part);
      }
    }
    valuesByColumn.forEach(
        (column, values) -> {
          int size =
              values.size() <= MAX_SETS * PRUNABLE_SET_SIZE ? PRUNABLE_SET_SIZE : values.size();
          for (int from = 0; from < values.size(); from += size) {
            List<Literal<?>> some = values.subList(from, Math.min(from + size, values.size()));
            gathered.add(Expressions.predicate(some.size() == 1 ? single : set, column, some));
          }
        });
    return gathered;
  }

  private static Expression balanced(List<Expression> parts, BinaryOperator<Expression> join) {
    int middle = parts.size() / 2;
    return middle == 0
        ? parts.get(0)
        : join.apply(
            balanced(parts.subList(0, middle), join),
            balanced(parts.subList(middle, parts.size()), join));
  }
}
