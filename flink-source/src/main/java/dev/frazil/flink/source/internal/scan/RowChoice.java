package dev.frazil.flink.source.internal.scan;

import dev.frazil.engine.internal.filter.ScanFilters;
import dev.frazil.flink.internal.options.Options;
import dev.frazil.flink.internal.options.ReadOptions;
import dev.frazil.flink.internal.types.FlinkTypes;
import java.io.Serializable;
import java.util.Optional;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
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

    Optional<String> nameMapping = options.find(ReadOptions.NAME_MAPPING);
    nameMapping.ifPresent(NameMappingParser::fromJson);
    long limit = options.bounded(ReadOptions.LIMIT, -1, NO_LIMIT);
    return new RowChoice(
        schema,
        fields,
        new ScanFilters(filter, schema, caseSensitive).forRows(),
        caseSensitive,
        nameMapping.orElse(null),
        limit < 0 ? NO_LIMIT : limit);
  }

  RowChoice reading(Schema fields) {
    return new RowChoice(schema, fields, filter, caseSensitive, nameMappingJson, limit);
  }

  RowChoice and(Expression more) {
    return new RowChoice(
        schema, projection, Expressions.and(filter, more), caseSensitive, nameMappingJson, limit);
  }
}
