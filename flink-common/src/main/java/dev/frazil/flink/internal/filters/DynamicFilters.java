package dev.frazil.flink.internal.filters;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.apache.flink.table.connector.source.DynamicFilteringData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;

/** Turns the join keys that Flink has collected from a join's other side into a filter. */
public final class DynamicFilters {
  private DynamicFilters() {}

  /**
   * Returns an unbound expression that holds for every row that can find a partner in the join.
   *
   * @param fieldIds the column of {@code schema} that each field of the keys is joined with
   */
  public static Expression toIceberg(
      DynamicFilteringData keys, List<Integer> fieldIds, Schema schema) {
    if (!keys.isFiltering()) {
      return Expressions.alwaysTrue();
    }
    Collection<RowData> rows = keys.getData();
    List<Expression> perColumn = new ArrayList<>();
    for (int position = 0; position < fieldIds.size(); position++) {
      int id = fieldIds.get(position);
      List<Expression> matches = new ArrayList<>();
      for (RowData row : rows) {
        matches.add(match(schema, id, row, position, keys.getRowType().getTypeAt(position)));
      }
      perColumn.add(Junctions.any(matches));
    }
    return Junctions.all(perColumn);
  }

  /** Returns an unbound expression that holds where a field equals one value of a row. */
  public static Expression match(
      Schema schema, int fieldId, RowData row, int position, LogicalType type) {
    FilterColumn column =
        new FilterColumn(schema.findColumnName(fieldId), schema.findType(fieldId));
    if (row.isNullAt(position)) {
      // The join may be on IS NOT DISTINCT FROM.
      return Expressions.isNull(column.name());
    }
    Object value = value(row, position, type);
    return value == null ? Expressions.alwaysTrue() : Comparison.EQUAL.of(column, value);
  }

  private static @Nullable Object value(RowData row, int position, LogicalType type) {
    return switch (type.getTypeRoot()) {
      case BOOLEAN -> row.getBoolean(position);
      case INTEGER -> row.getInt(position);
      case BIGINT -> row.getLong(position);
      case DECIMAL ->
          row.getDecimal(
                  position, LogicalTypeChecks.getPrecision(type), LogicalTypeChecks.getScale(type))
              .toBigDecimal();
      case CHAR, VARCHAR -> row.getString(position).toString();
      case BINARY, VARBINARY -> row.getBinary(position);
      case DATE -> LocalDate.ofEpochDay(row.getInt(position));
      case TIMESTAMP_WITHOUT_TIME_ZONE ->
          row.getTimestamp(position, LogicalTypeChecks.getPrecision(type)).toLocalDateTime();
      case TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
          row.getTimestamp(position, LogicalTypeChecks.getPrecision(type)).toInstant();
      default -> null;
    };
  }
}
