package dev.frazil.flink.sql.internal.change;

import dev.frazil.engine.internal.filter.PredicateRewrite;
import dev.frazil.flink.internal.filters.IcebergFilters;
import dev.frazil.flink.sql.internal.table.PlannedTable;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.UnboundPredicate;
import org.apache.iceberg.types.Types;

/**
 * A WHERE clause, bounded from both sides. No Iceberg filter says exactly what SQL does about NULL,
 * NaN and rounding, but a file for which only one of these two can hold is settled all the same.
 *
 * @param mayMatch holds for every row where the clause is true
 * @param mayStay holds for every row where it is false or unknown
 */
record DeleteCondition(Expression mayMatch, Expression mayStay) {
  static DeleteCondition of(PlannedTable table, List<ResolvedExpression> conjuncts) {
    IcebergFilters filters = new IcebergFilters(table.table().schema(), fieldsByPosition(table));
    Expression mayMatch = Expressions.alwaysTrue();
    Expression mayStay = Expressions.alwaysFalse();
    for (ResolvedExpression conjunct : conjuncts) {
      mayMatch = Expressions.and(mayMatch, filters.convert(conjunct));
      mayStay = Expressions.or(mayStay, filters.convertUnlessTrue(conjunct));
    }
    return new DeleteCondition(
        PredicateRewrite.apply(mayMatch, DeleteCondition::neverForNull), mayStay);
  }

  /** Iceberg's negative predicates hold for null, and SQL's do not. */
  private static Expression neverForNull(UnboundPredicate<?> predicate) {
    return switch (predicate.op()) {
      case NOT_EQ, NOT_IN, NOT_STARTS_WITH ->
          Expressions.and(Expressions.notNull(predicate.ref().name()), predicate);
      default -> predicate;
    };
  }

  /** The clause counts computed and metadata columns too. Nothing is known of their values. */
  private static List<Types.NestedField> fieldsByPosition(PlannedTable table) {
    Schema schema = table.table().schema();
    List<Types.NestedField> fields = new ArrayList<>();
    for (Column column : table.declared().getColumns()) {
      Types.NestedField stored =
          column.isPhysical() ? schema.asStruct().field(column.getName()) : null;
      fields.add(
          stored != null
              ? stored
              : Types.NestedField.optional(0, column.getName(), Types.UnknownType.get()));
    }
    return fields;
  }
}
