package dev.frazil.flink.sink.internal.change;

import dev.frazil.engine.internal.filter.PredicateRewrite;
import dev.frazil.engine.internal.filter.ScanFilters;
import java.io.Serializable;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Binder;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.ExpressionParser;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.util.SnapshotUtil;

/**
 * Holds for every row that a statement has read, and perhaps for more.
 *
 * @param schemaId the schema whose names it uses
 */
public record ReadFilter(int schemaId, String json) implements Serializable {
  /** Leaves out the predicates whose values Iceberg's JSON would change. */
  public static ReadFilter of(Schema schema, Expression filter) {
    Expression storable =
        PredicateRewrite.apply(
            filter,
            predicate -> survivesJson(schema, predicate) ? predicate : Expressions.alwaysTrue());
    return new ReadFilter(schema.schemaId(), json(schema, storable));
  }

  private static boolean survivesJson(Schema schema, Expression predicate) {
    String json = json(schema, predicate);
    return json(schema, ExpressionParser.fromJson(json, schema)).equals(json);
  }

  private static String json(Schema schema, Expression filter) {
    return ExpressionParser.toJson(Binder.bind(schema.asStruct(), filter, true));
  }

  /** Returns the part that still means the same, in the table and in one of its snapshots. */
  Expression in(Table table, Snapshot snapshot) {
    Schema schema = table.schemas().get(schemaId);
    return schema == null
        ? Expressions.alwaysTrue()
        : new ScanFilters(ExpressionParser.fromJson(json, schema), schema, true)
            .forFiles(table.schema(), SnapshotUtil.schemaFor(table, snapshot.snapshotId()));
  }
}
