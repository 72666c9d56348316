package dev.frazil.engine.internal.filter;

import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.iceberg.expressions.BoundPredicate;
import org.apache.iceberg.expressions.BoundReference;
import org.apache.iceberg.expressions.BoundTransform;
import org.jspecify.annotations.Nullable;

/** Decides a predicate for one value of its field, in Iceberg's internal representation. */
public final class ValueMatcher implements Predicate<@Nullable Object> {
  private final BoundPredicate<Object> predicate;
  private final Function<Object, @Nullable Object> term;

  @SuppressWarnings("unchecked")
  public ValueMatcher(BoundPredicate<?> predicate) {
    this.predicate = (BoundPredicate<Object>) predicate;
    if (predicate.term() instanceof BoundReference<?>) {
      this.term = value -> value;
    } else if (predicate.term() instanceof BoundTransform<?, ?> transform) {
      this.term =
          ((BoundTransform<Object, Object>) transform).transform().bind(predicate.ref().type());
    } else {
      throw new UnsupportedOperationException(
          "Cannot filter on %s: only columns, their struct fields and transforms of those are supported"
              .formatted(predicate.term()));
    }
  }

  /** Returns whether a row in which the field is null matches. */
  public static boolean matchesNull(BoundPredicate<?> predicate) {
    return switch (predicate.op()) {
      case IS_NULL, NOT_NAN, LT, LT_EQ, NOT_EQ, NOT_IN, NOT_STARTS_WITH -> true;
      default -> false;
    };
  }

  @Override
  public boolean test(@Nullable Object value) {
    Object operand = value == null ? null : term.apply(value);
    return operand == null ? matchesNull(predicate) : predicate.test(operand);
  }
}
