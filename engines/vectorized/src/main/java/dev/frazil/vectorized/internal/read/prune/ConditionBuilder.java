package dev.frazil.vectorized.internal.read.prune;

import dev.frazil.engine.internal.filter.BatchFilter;
import dev.frazil.engine.internal.filter.ValueMatcher;
import dev.frazil.vectorized.internal.read.column.Column;
import dev.frazil.vectorized.internal.read.column.Constant;
import dev.frazil.vectorized.internal.read.column.LeafReader;
import dev.frazil.vectorized.internal.read.decode.LeafFormat;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.expressions.BoundPredicate;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Not;
import org.apache.iceberg.expressions.Or;
import org.apache.iceberg.types.Type;

/**
 * Turns a bound filter into a {@link Condition}. Alone, {@code x < 5} accepts null and {@code x >
 * 5} accepts NaN, which statistics can seldom rule out; so each test heeds the predicates that must
 * hold beside it.
 */
record ConditionBuilder(ContentFile<?> file, List<Column> columns) {
  Condition build(Expression filter) {
    return build(filter, List.of());
  }

  private Condition build(Expression expression, List<BoundPredicate<?>> alongside) {
    return switch (expression.op()) {
      case TRUE -> Condition.ALWAYS;
      case FALSE -> Condition.NEVER;
      case NOT -> build(((Not) expression).child().negate(), alongside);
      case AND -> allOf(BatchFilter.conjuncts(expression), alongside);
      case OR -> anyOf(expression, alongside);
      default ->
          expression instanceof BoundPredicate<?> predicate
              ? test(predicate, alongside)
              : Condition.ALWAYS;
    };
  }

  private Condition allOf(List<Expression> parts, List<BoundPredicate<?>> outer) {
    List<BoundPredicate<?>> alongside = new ArrayList<>(outer);
    for (Expression part : parts) {
      if (part instanceof BoundPredicate<?> predicate) {
        alongside.add(predicate);
      }
    }
    return new Condition.AllOf(parts.stream().map(part -> build(part, alongside)).toList());
  }

  private Condition anyOf(Expression expression, List<BoundPredicate<?>> alongside) {
    List<Condition> parts = new ArrayList<>();
    Deque<Expression> left = new ArrayDeque<>(List.of(expression));
    while (!left.isEmpty()) {
      Expression next = left.pop();
      if (next instanceof Or or) {
        left.push(or.right());
        left.push(or.left());
      } else {
        parts.add(build(next, alongside));
      }
    }
    return new Condition.AnyOf(parts);
  }

  private Condition test(BoundPredicate<?> predicate, List<BoundPredicate<?>> alongside) {
    int id = predicate.ref().fieldId();
    for (Column column : columns) {
      Constant constant = column.constant();
      if (constant != null && column.field().fieldId() == id && constant.value() == null) {
        return ValueMatcher.matchesNull(predicate) ? Condition.ALWAYS : Condition.NEVER;
      }
      LeafReader leaf = column.flatLeaf(id);
      LeafFormat format = leaf == null ? null : leaf.format();
      if (leaf != null && format != null) {
        List<BoundPredicate<?>> onField = new ArrayList<>(List.of(predicate));
        alongside.stream().filter(other -> other.ref().fieldId() == id).forEach(onField::add);
        return new LeafTest(
            leaf.node(),
            format,
            predicate,
            onField.stream().allMatch(ValueMatcher::matchesNull),
            mayHoldNan(id, format.type())
                && onField.stream().allMatch(ConditionBuilder::matchesNan));
      }
    }
    return Condition.ALWAYS;
  }

  private boolean mayHoldNan(int fieldId, Type type) {
    Map<Integer, Long> counts = file.nanValueCounts();
    return (type.typeId() == Type.TypeID.FLOAT || type.typeId() == Type.TypeID.DOUBLE)
        && (counts == null || counts.getOrDefault(fieldId, 1L) != 0);
  }

  private static boolean matchesNan(BoundPredicate<?> predicate) {
    ValueMatcher matcher = new ValueMatcher(predicate);
    return predicate.ref().type().typeId() == Type.TypeID.FLOAT
        ? matcher.test(Float.NaN)
        : matcher.test(Double.NaN);
  }
}
