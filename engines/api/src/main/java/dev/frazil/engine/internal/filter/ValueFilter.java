package dev.frazil.engine.internal.filter;

import dev.frazil.engine.batch.BytesVector;
import dev.frazil.engine.batch.Vector;
import dev.frazil.engine.internal.VectorValues;
import org.apache.iceberg.expressions.BoundPredicate;
import org.apache.iceberg.expressions.BoundReference;
import org.apache.iceberg.expressions.Expression.Operation;
import org.apache.iceberg.types.Type;

/** One predicate over the values of one vector, such as a column's or a dictionary's. */
public interface ValueFilter {
  /**
   * Moves the matching rows to the front, in their order, and returns their number. None of the
   * given rows may be null.
   */
  int select(Vector vector, int[] rows, int count);

  static ValueFilter of(BoundPredicate<?> predicate) {
    if (!(predicate.term() instanceof BoundReference<?>)) {
      return boxing(predicate);
    }
    if (predicate.op() == Operation.IS_NULL) {
      return (vector, rows, count) -> 0;
    }
    if (predicate.op() == Operation.NOT_NULL) {
      return (vector, rows, count) -> count;
    }
    if (Vector.of(predicate.ref().type()) instanceof BytesVector) {
      return BytesFilter.of(predicate).orElseGet(() -> boxing(predicate));
    }
    return new NumberFilter(predicate);
  }

  private static ValueFilter boxing(BoundPredicate<?> predicate) {
    ValueMatcher test = new ValueMatcher(predicate);
    Type type = predicate.ref().type();
    return (vector, rows, count) -> {
      int kept = 0;
      for (int i = 0; i < count; i++) {
        if (test.test(VectorValues.get(vector, type, rows[i]))) {
          rows[kept++] = rows[i];
        }
      }
      return kept;
    };
  }
}
