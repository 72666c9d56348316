package dev.frazil.engine.internal.scan;

import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.mapping.NameMappingParser;
import org.jspecify.annotations.Nullable;

/**
 * What one reader wants from a table's files.
 *
 * @param tableSchema the schema being read, such as a snapshot's
 * @param projection fields of that schema, in any order and pruned or not, and metadata columns
 * @param filter unbound, over the table schema
 * @param engine "auto" or an engine's name
 */
public record ScanRequest(
    Table table,
    Schema tableSchema,
    Schema projection,
    Expression filter,
    boolean caseSensitive,
    @Nullable NameMapping nameMapping,
    String engine,
    int batchRows) {
  public ScanRequest {
    if (batchRows <= 0) {
      throw new IllegalArgumentException("A batch needs at least one row, got " + batchRows);
    }
  }

  /** Asks for some columns of every live row, by the table's present schema. */
  public static ScanRequest ofAllRows(Table table, Schema columns, String engine, int batchRows) {
    String mapping = table.properties().get(TableProperties.DEFAULT_NAME_MAPPING);
    return new ScanRequest(
        table,
        table.schema(),
        columns,
        Expressions.alwaysTrue(),
        true,
        mapping == null ? null : NameMappingParser.fromJson(mapping),
        engine,
        batchRows);
  }
}
