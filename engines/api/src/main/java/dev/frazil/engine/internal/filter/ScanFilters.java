package dev.frazil.engine.internal.filter;

import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Binder;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expression.Operation;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.UnboundPredicate;
import org.apache.iceberg.types.Type;

/** A user's filter in the two forms that make its result independent of how rows lie in files. */
public final class ScanFilters {
  private final Expression filter;
  private final Schema schema;
  private final boolean caseSensitive;

  /** Refuses a filter that does not fit the schema. */
  public ScanFilters(Expression filter, Schema schema, boolean caseSensitive) {
    Binder.bind(schema.asStruct(), filter, caseSensitive);
    this.filter = filter;
    this.schema = schema;
    this.caseSensitive = caseSensitive;
  }

  /**
   * Iceberg's Evaluator orders null and NaN, but its planner skips files as if they had no order.
   */
  public Expression forRows() {
    return PredicateRewrite.apply(
        filter,
        predicate ->
            switch (predicate.op()) {
              case LT, LT_EQ, GT, GT_EQ -> Expressions.and(hasOrder(predicate), predicate);
              default -> predicate;
            });
  }

  /** Writers order the bounds of a uuid unsigned, and the planner compares them signed. */
  public Expression forFiles() {
    return PredicateRewrite.apply(
        forRows(),
        predicate ->
            typeOf(predicate) == Type.TypeID.UUID
                    && predicate.op() != Operation.IS_NULL
                    && predicate.op() != Operation.NOT_NULL
                ? Expressions.alwaysTrue()
                : predicate);
  }

  private Expression hasOrder(UnboundPredicate<?> predicate) {
    String name = predicate.ref().name();
    Type.TypeID type = typeOf(predicate);
    return type == Type.TypeID.FLOAT || type == Type.TypeID.DOUBLE
        ? Expressions.and(Expressions.notNull(name), Expressions.notNaN(name))
        : Expressions.notNull(name);
  }

  private Type.TypeID typeOf(UnboundPredicate<?> predicate) {
    return predicate.ref().bind(schema.asStruct(), caseSensitive).type().typeId();
  }
}
