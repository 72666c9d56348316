package dev.frazil.engine.internal.filter;

import java.util.function.Function;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.ExpressionVisitors;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.UnboundPredicate;

/** Replaces each predicate of an unbound filter, after pushing negation down into them. */
public final class PredicateRewrite extends ExpressionVisitors.ExpressionVisitor<Expression> {
  private final Function<UnboundPredicate<?>, Expression> rewrite;

  private PredicateRewrite(Function<UnboundPredicate<?>, Expression> rewrite) {
    this.rewrite = rewrite;
  }

  public static Expression apply(
      Expression filter, Function<UnboundPredicate<?>, Expression> rewrite) {
    return ExpressionVisitors.visit(Expressions.rewriteNot(filter), new PredicateRewrite(rewrite));
  }

  @Override
  public Expression alwaysTrue() {
    return Expressions.alwaysTrue();
  }

  @Override
  public Expression alwaysFalse() {
    return Expressions.alwaysFalse();
  }

  @Override
  public Expression and(Expression left, Expression right) {
    return Expressions.and(left, right);
  }

  @Override
  public Expression or(Expression left, Expression right) {
    return Expressions.or(left, right);
  }

  @Override
  public <T> Expression predicate(UnboundPredicate<T> predicate) {
    return rewrite.apply(predicate);
  }
}
