package dev.frazil.flink.source.internal.planner;

import dev.frazil.engine.internal.filter.PredicateRewrite;
import dev.frazil.engine.internal.filter.ScanFilters;
import dev.frazil.flink.source.internal.scan.RowChoice;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.UnboundPredicate;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * The part of a job's filter that Iceberg's planner can prune files by without losing a row.
 * Readers apply the whole filter.
 */
final class PruningFilter {
  private final RowChoice rows;
  private final List<Schema> planningSchemas;

  private PruningFilter(RowChoice rows, List<Schema> planningSchemas) {
    this.rows = rows;
    this.planningSchemas = planningSchemas;
  }

  static Expression of(RowChoice rows, List<Schema> planningSchemas) {
    Expression forFiles =
        new ScanFilters(rows.filter(), rows.schema(), rows.caseSensitive()).forFiles();
    return PredicateRewrite.apply(forFiles, new PruningFilter(rows, planningSchemas)::safe);
  }

  private Expression safe(UnboundPredicate<?> predicate) {
    String name = predicate.ref().name();
    Types.NestedField field = find(rows.schema(), name);
    // The planner goes by name, and the name may have passed to another column.
    if (field == null
        || !planningSchemas.stream().allMatch(schema -> isSame(field, find(schema, name)))) {
      return Expressions.alwaysTrue();
    }
    return predicate;
  }

  private static boolean isSame(Types.NestedField field, Types.@Nullable NestedField other) {
    return other != null
        && other.fieldId() == field.fieldId()
        && other.type().equals(field.type())
        && other.isOptional() == field.isOptional();
  }

  private Types.@Nullable NestedField find(Schema schema, String name) {
    return rows.caseSensitive() ? schema.findField(name) : schema.caseInsensitiveFindField(name);
  }
}
