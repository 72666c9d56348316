package dev.frazil.flink.source.internal.scan;

import dev.frazil.engine.internal.filter.PredicateRewrite;
import dev.frazil.flink.internal.options.Options;
import dev.frazil.flink.internal.options.ReadOptions;
import dev.frazil.flink.internal.types.FlinkTypes;
import java.io.Serializable;
import java.util.Optional;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Binder;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.UnboundPredicate;
import org.apache.iceberg.mapping.NameMappingParser;
import org.jspecify.annotations.Nullable;

/**
 * Which rows and columns a source reads. The schema is fixed when the job is built, and holds for
 * the job's life whatever becomes of the table's.
 *
 * @param filter unbound, over the names in {@code schema}
 * @param limit most rows for each subtask
 */
public record RowChoice(
    Schema schema,
    Schema projection,
    Expression filter,
    boolean caseSensitive,
    @Nullable String nameMappingJson,
    long limit)
    implements Serializable {
  public static final long NO_LIMIT = Long.MAX_VALUE;

  /** Checks a user's choices against the schema, so that a mistake shows before the job runs. */
  public static RowChoice of(
      Table table, Schema schema, Projection projection, Expression filter, Options options) {
    boolean caseSensitive = options.get(ReadOptions.CASE_SENSITIVE);
    Schema fields = projection.resolve(table, schema, caseSensitive);
    FlinkTypes.toFlink(fields);
    Binder.bind(schema.asStruct(), filter, caseSensitive);
    Optional<String> nameMapping = options.find(ReadOptions.NAME_MAPPING);
    nameMapping.ifPresent(NameMappingParser::fromJson);
    long limit = options.bounded(ReadOptions.LIMIT, -1, NO_LIMIT);
    return new RowChoice(
        schema,
        fields,
        PredicateRewrite.apply(filter, RowChoice::neverLessThanForNull),
        caseSensitive,
        nameMapping.orElse(null),
        limit < 0 ? NO_LIMIT : limit);
  }

  /**
   * Iceberg's evaluator sorts null first, while its planner takes null to match no comparison. Left
   * so, the rows would depend on which file a null is in.
   */
  private static Expression neverLessThanForNull(UnboundPredicate<?> predicate) {
    return predicate.op() == Expression.Operation.LT || predicate.op() == Expression.Operation.LT_EQ
        ? Expressions.and(Expressions.notNull(predicate.ref().name()), predicate)
        : predicate;
  }

  RowChoice and(Expression more) {
    return new RowChoice(
        schema, projection, Expressions.and(filter, more), caseSensitive, nameMappingJson, limit);
  }
}
