package dev.frazil.flink.sink.internal;

import dev.frazil.flink.sink.internal.commit.TableChange;
import java.util.List;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.expressions.Binder;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.ExpressionParser;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;

/** Plans what an overwrite replaces. */
final class Overwrites {
  private Overwrites() {}

  /** An unpartitioned table is one partition, which is replaced even by no rows. */
  static TableChange ofWrittenPartitions(Table table) {
    return table.spec().isUnpartitioned()
        ? ofMatching(table, Expressions.alwaysTrue())
        : new TableChange.ReplaceWrittenPartitions();
  }

  static TableChange ofMatching(Table table, Expression filter) {
    String json;
    try {
      json = boundJson(table, filter);
    } catch (ValidationException e) {
      throw refusal(table, filter, e.getMessage());
    }
    Expression stored = ExpressionParser.fromJson(json, table.schema());
    if (!boundJson(table, stored).equals(json)) {
      throw refusal(table, filter, "Iceberg's stored form of the filter would change its values");
    }
    // The commit refuses what is left: a file of which only some rows match.
    List<Integer> sources = table.spec().fields().stream().map(PartitionField::sourceId).toList();
    if (!sources.containsAll(
        Binder.boundReferences(table.schema().asStruct(), List.of(stored), true))) {
      throw refusal(
          table,
          filter,
          "it does not select whole partitions. Filter on the sources of the partition fields "
              + table.spec().fields());
    }
    return new TableChange.ReplaceMatching(json);
  }

  private static String boundJson(Table table, Expression filter) {
    return ExpressionParser.toJson(Binder.bind(table.schema().asStruct(), filter, true));
  }

  private static IllegalArgumentException refusal(
      Table table, Expression filter, @Nullable String reason) {
    return new IllegalArgumentException(
        "Cannot overwrite table %s where %s: %s".formatted(table.name(), filter, reason));
  }
}
