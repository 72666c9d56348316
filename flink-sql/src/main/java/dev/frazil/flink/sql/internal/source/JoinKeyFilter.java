package dev.frazil.flink.sql.internal.source;

import dev.frazil.flink.internal.filters.DynamicFilters;
import dev.frazil.flink.source.internal.scan.DynamicFilter;
import java.util.List;
import org.apache.flink.table.connector.source.DynamicFilteringData;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expression;

/** Prunes the partitions that the other side of a join has no key for. */
record JoinKeyFilter(Schema schema, List<Integer> fieldIds) implements DynamicFilter {
  @Override
  public Expression toExpression(DynamicFilteringData keys) {
    return DynamicFilters.toIceberg(keys, fieldIds, schema);
  }
}
