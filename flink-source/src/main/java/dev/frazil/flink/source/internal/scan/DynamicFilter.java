package dev.frazil.flink.source.internal.scan;

import java.io.Serializable;
import org.apache.flink.table.connector.source.DynamicFilteringData;
import org.apache.iceberg.expressions.Expression;

/** Turns the keys that one side of a join has seen into a filter that prunes this side's files. */
public interface DynamicFilter extends Serializable {
  /** Returns an unbound expression that every row with one of the keys matches. */
  Expression toExpression(DynamicFilteringData keys);
}
