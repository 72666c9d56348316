package dev.frazil.iceberg.internal;

import dev.frazil.engine.batch.Batch;
import dev.frazil.engine.internal.VectorValues;
import dev.frazil.engine.internal.write.TableWriter;
import dev.frazil.engine.internal.write.WriteSettings;
import dev.frazil.io.IoScope;
import dev.frazil.testing.data.InternalValues;
import dev.frazil.testing.data.Reference;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Type;

/** Writes generic records through a {@link TableWriter}. */
final class Writes {
  private Writes() {}

  static TableWriter open(Table table, FileFormat format, String engine, IoScope scope) {
    WriteSettings settings =
        new WriteSettings(
            table.schema(),
            table.spec(),
            format,
            table.properties(),
            1 << 30,
            64 << 20,
            engine,
            0,
            0,
            UUID.randomUUID().toString());
    return TableWriter.open(table, settings, scope);
  }

  /** Writes and commits, and returns the number of files by engine. */
  static Map<String, Long> append(
      Table table, FileFormat format, String engine, List<Record> records) throws IOException {
    try (IoScope scope = IoScope.open(table.io());
        TableWriter writer = open(table, format, engine, scope)) {
      writer.write(batch(table.schema(), records));
      Reference.commit(table, writer.complete());
      return writer.filesByEngine();
    }
  }

  static Batch batch(Schema schema, List<Record> records) {
    Batch batch = new Batch(schema, records.size());
    for (int column = 0; column < batch.columnCount(); column++) {
      Type type = schema.columns().get(column).type();
      for (int row = 0; row < records.size(); row++) {
        Object value = InternalValues.value(type, records.get(row).get(column));
        VectorValues.set(batch.column(column), type, row, value);
      }
    }
    batch.setRowCount(records.size());
    return batch;
  }
}
