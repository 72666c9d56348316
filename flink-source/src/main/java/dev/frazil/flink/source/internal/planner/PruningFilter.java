package dev.frazil.flink.source.internal.planner;

import dev.frazil.flink.source.internal.scan.RowChoice;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.ExpressionVisitors;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.UnboundPredicate;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * Iceberg plans by column name, in the table's schema and in the snapshot's, while a job's filter
 * speaks of the schema that the job was built with. So only predicates on columns that are the same
 * in all of them may prune files. Readers apply the whole filter.
 */
final class PruningFilter extends ExpressionVisitors.ExpressionVisitor<Expression> {
  private final RowChoice rows;
  private final List<Schema> planningSchemas;

  private PruningFilter(RowChoice rows, List<Schema> planningSchemas) {
    this.rows = rows;
    this.planningSchemas = planningSchemas;
  }

  static Expression of(RowChoice rows, List<Schema> planningSchemas) {
    return ExpressionVisitors.visit(
        Expressions.rewriteNot(rows.filter()), new PruningFilter(rows, planningSchemas));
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
    String name = predicate.ref().name();
    Types.NestedField meant = find(rows.schema(), name);
    for (Schema schema : planningSchemas) {
      Types.NestedField found = find(schema, name);
      if (meant == null
          || found == null
          || found.fieldId() != meant.fieldId()
          || !found.type().equals(meant.type())
          || found.isOptional() != meant.isOptional()) {
        return Expressions.alwaysTrue();
      }
    }
    return predicate;
  }

  private Types.@Nullable NestedField find(Schema schema, String name) {
    return rows.caseSensitive() ? schema.findField(name) : schema.caseInsensitiveFindField(name);
  }
}
