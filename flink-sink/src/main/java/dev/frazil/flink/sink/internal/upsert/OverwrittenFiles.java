package dev.frazil.flink.sink.internal.upsert;

import dev.frazil.flink.sink.internal.commit.CommitInput;
import dev.frazil.flink.sink.internal.commit.OlderSpecs;
import dev.frazil.flink.sink.internal.commit.TableChange;
import dev.frazil.flink.sink.internal.table.Branches;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.ExpressionParser;
import org.apache.iceberg.expressions.ResidualEvaluator;
import org.apache.iceberg.expressions.StrictMetricsEvaluator;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.util.PartitionSet;
import org.jspecify.annotations.Nullable;

/**
 * Finds the files that an overwrite drops. Iceberg's overwrites do that themselves, but cannot add
 * deletes, and rows with one key must not show together even for one snapshot.
 */
final class OverwrittenFiles {
  private OverwrittenFiles() {}

  /** Returns them by location; none for an append. */
  static Map<String, DataFile> of(TableChange change, CommitInput input, @Nullable Snapshot head)
      throws IOException {
    if (change instanceof TableChange.ReplaceMatching matching) {
      return matching(matching.filterJson(), input, head);
    }
    if (change instanceof TableChange.ReplaceWrittenPartitions) {
      Table table = input.open().table();
      OlderSpecs.refuseOverlap(table, head, input.dataFiles());
      PartitionSet written = PartitionSet.create(table.specs());
      input.dataFiles().forEach(file -> written.add(file.specId(), file.partition()));
      return input
          .tools()
          .liveFiles()
          .find(head, file -> written.contains(file.specId(), file.partition()));
    }
    return Map.of();
  }

  private static Map<String, DataFile> matching(
      String filterJson, CommitInput input, @Nullable Snapshot head) throws IOException {
    Table table = input.open().table();
    Expression filter = ExpressionParser.fromJson(filterJson, table.schema());
    StrictMetricsEvaluator byMetrics = new StrictMetricsEvaluator(table.schema(), filter);
    Map<Integer, ResidualEvaluator> byPartition = new HashMap<>();
    table
        .specs()
        .forEach((id, spec) -> byPartition.put(id, ResidualEvaluator.of(spec, filter, true)));
    Predicate<DataFile> allRowsMatch =
        file ->
            Objects.requireNonNull(byPartition.get(file.specId()))
                        .residualFor(file.partition())
                        .op()
                    == Expression.Operation.TRUE
                || byMetrics.eval(file);
    for (DataFile file : input.dataFiles()) {
      ValidationException.check(
          allRowsMatch.test(file),
          "Cannot append file with rows that do not match filter: %s: %s",
          filter,
          file.location());
    }
    Map<String, DataFile> dropped = new HashMap<>();
    if (head == null) {
      return dropped;
    }
    try (CloseableIterable<FileScanTask> tasks =
        Branches.scan(input.open(), input.commit().branch())
            .filter(filter)
            .includeColumnStats()
            .planFiles()) {
      for (FileScanTask task : tasks) {
        DataFile file = task.file();
        ValidationException.check(
            allRowsMatch.test(file),
            "Cannot delete file where some, but not all, rows match filter %s: %s",
            filter,
            file.location());
        dropped.put(file.location(), file.copyWithoutStats());
      }
    }
    return dropped;
  }
}
