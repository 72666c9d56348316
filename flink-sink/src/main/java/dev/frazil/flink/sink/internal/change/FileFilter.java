package dev.frazil.flink.sink.internal.change;

import dev.frazil.engine.internal.filter.PartitionResidual;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.And;
import org.apache.iceberg.expressions.Binder;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.InclusiveMetricsEvaluator;
import org.apache.iceberg.expressions.Or;

/** Tells from a data file's partition and metrics whether some of its rows may match a filter. */
final class FileFilter {
  private FileFilter() {}

  /**
   * Takes a filter that is free of NOT. Each predicate is judged alone, so that the partition can
   * rule out one and the metrics another.
   */
  static Predicate<DataFile> mayMatch(Table table, Expression filter) {
    if (filter instanceof And and) {
      return mayMatch(table, and.left()).and(mayMatch(table, and.right()));
    }
    if (filter instanceof Or or) {
      return mayMatch(table, or.left()).or(mayMatch(table, or.right()));
    }
    // A day or an hour can prove that all of its rows match a predicate, but not that none does.
    Expression opposite = Binder.bind(table.schema().asStruct(), filter, true).negate();
    Map<Integer, PartitionResidual> bySpec = new HashMap<>();
    InclusiveMetricsEvaluator metrics = new InclusiveMetricsEvaluator(table.schema(), filter, true);
    return file ->
        bySpec
                    .computeIfAbsent(
                        file.specId(),
                        id ->
                            PartitionResidual.of(
                                opposite, Objects.requireNonNull(table.specs().get(id))))
                    .forPartition(file.partition())
                    .op()
                != Expression.Operation.TRUE
            && metrics.eval(file);
  }
}
