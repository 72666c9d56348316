package dev.frazil.engine.internal.scan;

import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.mapping.NameMapping;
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
}
