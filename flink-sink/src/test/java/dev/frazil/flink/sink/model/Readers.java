package dev.frazil.flink.sink.model;

import dev.frazil.engine.batch.Batch;
import dev.frazil.engine.batch.BytesVector;
import dev.frazil.engine.batch.IntVector;
import dev.frazil.engine.batch.LongVector;
import dev.frazil.engine.internal.VectorValues;
import dev.frazil.engine.internal.scan.ScanRequest;
import dev.frazil.engine.internal.scan.TableScanner;
import dev.frazil.io.IoScope;
import dev.frazil.testing.data.Reference;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.expressions.Expressions;

/** A snapshot's rows, sorted, by two readers that share no code. */
final class Readers {
  private Readers() {}

  static List<String> iceberg(Table table, long snapshot) {
    return Reference.read(IcebergGenerics.read(table).useSnapshot(snapshot)).stream()
        .map(row -> row.get(0) + "," + row.get(1) + "," + row.get(2))
        .sorted()
        .toList();
  }

  static List<String> frazil(Table table, long snapshot) throws IOException {
    ScanRequest request =
        new ScanRequest(
            table,
            table.schema(),
            table.schema(),
            Expressions.alwaysTrue(),
            true,
            null,
            "auto",
            64);
    List<String> rows = new ArrayList<>();
    try (IoScope scope = IoScope.open(table.io());
        TableScanner scanner = TableScanner.open(request, scope)) {
      table.newScan().useSnapshot(snapshot).planFiles().forEach(task -> scanner.add(task, 0));
      Batch batch = scanner.newBatch();
      while (scanner.queuedTasks() > 0) {
        int count = scanner.next(batch) ? batch.selectedCount() : 0;
        for (int index = 0; index < count; index++) {
          int row = batch.selection()[index];
          byte[] name = VectorValues.bytes((BytesVector) batch.column(1), row);
          rows.add(
              new Changes.Row(
                      ((LongVector) batch.column(0)).values()[row],
                      new String(name, StandardCharsets.UTF_8),
                      ((IntVector) batch.column(2)).values()[row])
                  .toString());
        }
      }
    }
    return rows.stream().sorted().toList();
  }
}
