package dev.frazil.flink.sql.internal.source;

import dev.frazil.flink.internal.filters.DynamicFilters;
import dev.frazil.flink.source.internal.scan.DynamicFilter;
import java.util.List;
import org.apache.flink.table.connector.source.DynamicFilteringData;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expression;

/** Prunes the partitions that the other side of a join has no key for. */
record JoinKeyFilter(Schema schema, List<Integer> fieldIds) implements DynamicFilter {
  private static final String PLANNER_SCALA_VERSION = "2.12.20";

  /**
   * Flink 2.1 to 2.3 leave a Scala list in the operator that collects the keys. The job fails as it
   * is submitted unless the planner's Scala library, which Flink hides, is on the class path too.
   */
  static boolean canRun() {
    try {
      Class<?> scala = Class.forName("scala.util.Properties");
      return PLANNER_SCALA_VERSION.equals(scala.getMethod("versionNumberString").invoke(null));
    } catch (ReflectiveOperationException noScala) {
      return false;
    }
  }

  @Override
  public Expression toExpression(DynamicFilteringData keys) {
    return DynamicFilters.toIceberg(keys, fieldIds, schema);
  }
}
