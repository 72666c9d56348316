package dev.frazil.flink.sink.testing;

import dev.frazil.engine.batch.Batch;
import dev.frazil.engine.internal.VectorValues;
import dev.frazil.engine.internal.scan.ScanRequest;
import dev.frazil.engine.internal.scan.TableScanner;
import dev.frazil.io.IoScope;
import dev.frazil.testing.data.Reference;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.IcebergGenerics;

/** A snapshot's rows, sorted, by two readers that share no code. */
public final class Readers {
  private Readers() {}

  public static List<String> iceberg(Table table, long snapshot) {
    return Reference.read(IcebergGenerics.read(table).useSnapshot(snapshot)).stream()
        .map(row -> spelt(table, row::get))
        .sorted()
        .toList();
  }

  public static List<String> frazil(Table table, long snapshot) throws IOException {
    ScanRequest request = ScanRequest.ofAllRows(table, table.schema(), "auto", 64);
    List<String> rows = new ArrayList<>();
    try (IoScope scope = IoScope.open(table.io());
        TableScanner scanner = TableScanner.open(request, scope)) {
      table.newScan().useSnapshot(snapshot).planFiles().forEach(task -> scanner.add(task, 0));
      Batch batch = scanner.newBatch();
      while (scanner.queuedTasks() > 0) {
        int count = scanner.next(batch) ? batch.selectedCount() : 0;
        for (int index = 0; index < count; index++) {
          int row = batch.selection()[index];
          rows.add(
              spelt(
                  table,
                  column ->
                      VectorValues.get(
                          batch.column(column), table.schema().columns().get(column).type(), row)));
        }
      }
    }
    return rows.stream().sorted().toList();
  }

  private static String spelt(Table table, IntFunction<Object> values) {
    return IntStream.range(0, table.schema().columns().size())
        .mapToObj(column -> String.valueOf(values.apply(column)))
        .collect(Collectors.joining(","));
  }
}
