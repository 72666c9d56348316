package dev.frazil.engine.internal.filter;

import dev.frazil.engine.batch.Batch;
import dev.frazil.engine.internal.FieldPath;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.And;
import org.apache.iceberg.expressions.BoundPredicate;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Not;
import org.apache.iceberg.expressions.Or;

/**
 * Narrows a batch's selection to the rows that Iceberg's Evaluator accepts. That is not SQL: null
 * sorts below every value, NaN above, and -0.0 below 0.0. One thread uses a filter at a time.
 */
public final class BatchFilter {
  private final Node root;

  private BatchFilter(Node root) {
    this.root = root;
  }

  /** Compiles a bound expression for batches of a schema, in which fields are found by id. */
  public static BatchFilter of(Expression bound, Schema batchSchema) {
    return new BatchFilter(compile(bound, batchSchema));
  }

  /** Returns the expressions that must all hold for this one to hold; none if it is always true. */
  public static List<Expression> conjuncts(Expression expression) {
    List<Expression> parts = new ArrayList<>();
    flatten(expression, Expression.Operation.AND, parts);
    parts.removeIf(part -> part.op() == Expression.Operation.TRUE);
    return parts;
  }

  /** Returns the ids of the fields that a bound expression looks at. */
  public static Set<Integer> fieldIds(Expression bound) {
    Set<Integer> ids = new HashSet<>();
    collectIds(bound, ids);
    return ids;
  }

  /** Looks only at the selected rows of the columns that the expression names. */
  public void apply(Batch batch) {
    int count = root.select(batch, batch.selection(), batch.selectedCount());
    if (count != batch.selectedCount()) {
      batch.setSelectedCount(count);
    }
  }

  private static void collectIds(Expression expression, Set<Integer> ids) {
    if (expression instanceof And and) {
      collectIds(and.left(), ids);
      collectIds(and.right(), ids);
    } else if (expression instanceof Or or) {
      collectIds(or.left(), ids);
      collectIds(or.right(), ids);
    } else if (expression instanceof Not not) {
      collectIds(not.child(), ids);
    } else if (expression instanceof BoundPredicate<?> predicate) {
      ids.add(predicate.ref().fieldId());
    }
  }

  private static void flatten(Expression expression, Expression.Operation op, List<Expression> to) {
    if (expression.op() != op) {
      to.add(expression);
    } else if (expression instanceof And and) {
      flatten(and.left(), op, to);
      flatten(and.right(), op, to);
    } else {
      flatten(((Or) expression).left(), op, to);
      flatten(((Or) expression).right(), op, to);
    }
  }

  private static Node compile(Expression expression, Schema schema) {
    return switch (expression.op()) {
      case TRUE -> (batch, rows, count) -> count;
      case FALSE -> (batch, rows, count) -> 0;
      case NOT -> compile(((Not) expression).child().negate(), schema);
      case AND -> new AllOf(operands(expression, schema));
      case OR -> new AnyOf(operands(expression, schema));
      default -> {
        if (!(expression instanceof BoundPredicate<?> predicate)) {
          throw new IllegalArgumentException(
              "A filter needs bound predicates, got an unbound " + expression.op());
        }
        yield new Leaf(FieldPath.of(schema, predicate.ref().fieldId()), predicate);
      }
    };
  }

  private static List<Node> operands(Expression expression, Schema schema) {
    List<Expression> parts = new ArrayList<>();
    flatten(expression, expression.op(), parts);
    return parts.stream().map(part -> compile(part, schema)).toList();
  }

  private interface Node {
    /** Moves the matching ones of the ascending rows to the front, and returns their number. */
    int select(Batch batch, int[] rows, int count);
  }

  private record AllOf(List<Node> operands) implements Node {
    @Override
    public int select(Batch batch, int[] rows, int count) {
      int left = count;
      for (int i = 0; i < operands.size() && left > 0; i++) {
        left = operands.get(i).select(batch, rows, left);
      }
      return left;
    }
  }

  private static final class AnyOf implements Node {
    private final List<Node> operands;
    private boolean[] matched = new boolean[0];
    private int[] undecided = new int[0];

    AnyOf(List<Node> operands) {
      this.operands = operands;
    }

    @Override
    public int select(Batch batch, int[] rows, int count) {
      if (matched.length < batch.capacity()) {
        matched = new boolean[batch.capacity()];
        undecided = new int[batch.capacity()];
      }
      Arrays.fill(matched, false);
      for (Node operand : operands) {
        int hits = operand.select(batch, undecided, copyRows(rows, count, false, undecided));
        for (int i = 0; i < hits; i++) {
          matched[undecided[i]] = true;
        }
      }
      return copyRows(rows, count, true, rows);
    }

    private int copyRows(int[] rows, int count, boolean ifMatched, int[] target) {
      int kept = 0;
      for (int i = 0; i < count; i++) {
        int row = rows[i];
        target[kept] = row;
        kept += matched[row] == ifMatched ? 1 : 0;
      }
      return kept;
    }
  }

  private static final class Leaf implements Node {
    private final FieldPath path;
    private final ValueFilter values;
    private final boolean matchesNull;
    private int[] present = new int[0];

    Leaf(FieldPath path, BoundPredicate<?> predicate) {
      this.path = path;
      this.values = ValueFilter.of(predicate);
      this.matchesNull = ValueMatcher.matchesNull(predicate);
    }

    @Override
    public int select(Batch batch, int[] rows, int count) {
      if (!matchesNull || !path.mayHaveNulls(batch)) {
        return values.select(path.vector(batch), rows, path.dropNulls(batch, rows, count));
      }
      if (present.length < count) {
        present = new int[batch.capacity()];
      }
      System.arraycopy(rows, 0, present, 0, count);
      int hits = values.select(path.vector(batch), present, path.dropNulls(batch, present, count));
      int kept = 0;
      int hit = 0;
      for (int i = 0; i < count; i++) {
        int row = rows[i];
        if (hit < hits && present[hit] == row) {
          hit++;
          rows[kept++] = row;
        } else if (path.nullDepth(batch, row) != FieldPath.NOT_NULL) {
          rows[kept++] = row;
        }
      }
      return kept;
    }
  }
}
