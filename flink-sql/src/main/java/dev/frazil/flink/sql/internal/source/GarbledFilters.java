package dev.frazil.flink.sql.internal.source;

import dev.frazil.flink.internal.types.FlinkTypes;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.expressions.NestedFieldReferenceExpression;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.iceberg.types.Types;

/**
 * Flink offers a source the filter {@code a[1].x.y = 6} as {@code a = 6}, and likewise any field of
 * a field of a computed value. It then forgets the original and applies what the source hands back,
 * so the only way not to give wrong rows is to refuse.
 */
public final class GarbledFilters {
  private GarbledFilters() {}

  public static void refuse(
      String table, List<ResolvedExpression> filters, List<Types.NestedField> input) {
    Deque<ResolvedExpression> pending = new ArrayDeque<>(filters);
    while (!pending.isEmpty()) {
      ResolvedExpression next = pending.pop();
      if (next instanceof NestedFieldReferenceExpression reference && isGarbled(reference, input)) {
        throw new ValidationException(
            "Cannot filter table %s on a field of a field of a value computed from %s: Flink's planner would give wrong rows. Write value.x.y as ARRAY[value.x][1].y."
                .formatted(table, reference.getName()));
      }
      pending.addAll(next.getResolvedChildren());
    }
  }

  /** Such a reference has the path of the computation's first input, and the type of its result. */
  private static boolean isGarbled(
      NestedFieldReferenceExpression reference, List<Types.NestedField> input) {
    int[] path = reference.getFieldIndices();
    if (path.length == 1 || path[0] >= input.size()) {
      return path.length == 1;
    }
    Types.NestedField field = input.get(path[0]);
    for (int depth = 1; depth < path.length; depth++) {
      field = field.type().asStructType().fields().get(path[depth]);
    }
    LogicalTypeRoot offered = reference.getOutputDataType().getLogicalType().getTypeRoot();
    return !FlinkTypes.toFlink(field)
        .is(offered == LogicalTypeRoot.MULTISET ? LogicalTypeRoot.MAP : offered);
  }
}
