package dev.frazil.vectorized.internal.write;

import dev.frazil.engine.batch.Batch;
import dev.frazil.engine.internal.VectorValues;
import dev.frazil.engine.internal.write.TableWriter;
import dev.frazil.engine.internal.write.WriteSettings;
import dev.frazil.io.IoScope;
import dev.frazil.testing.data.InternalValues;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Type;

/** Writes generic records with the vectorized engine. */
public final class Writes {
  static final long PLENTY = 512L << 20;

  private Writes() {}

  static WriteSettings settings(Table table, long targetBytes, long budgetBytes) {
    return new WriteSettings(
        table.schema(),
        table.spec(),
        FileFormat.PARQUET,
        table.properties(),
        targetBytes,
        budgetBytes,
        "vectorized",
        1,
        2,
        UUID.randomUUID().toString());
  }

  public static List<DataFile> write(Table table, List<Record> records) throws IOException {
    return write(table, records, settings(table, PLENTY, PLENTY));
  }

  static List<DataFile> write(Table table, List<Record> records, WriteSettings settings)
      throws IOException {
    try (IoScope scope = IoScope.open(table.io());
        TableWriter writer = TableWriter.open(table, settings, scope)) {
      write(writer, records);
      return writer.complete();
    }
  }

  /** Uses batches of uneven size, some of which also hold rows that are not selected. */
  static void write(TableWriter writer, List<Record> records) throws IOException {
    Random random = new Random(records.size());
    Batch batch = writer.newBatch();
    for (int next = 0; next < records.size(); ) {
      batch.reset();
      boolean gaps = random.nextBoolean();
      int rows = 1 + random.nextInt(random.nextBoolean() ? 100 : batch.capacity());
      int[] selection = new int[rows];
      int selected = 0;
      for (int row = 0; row < rows; row++) {
        if (next == records.size() || (gaps && random.nextInt(4) == 0)) {
          set(batch, row, GenericRecord.create(batch.schema()));
        } else {
          set(batch, row, records.get(next++));
          selection[selected++] = row;
        }
      }
      batch.setRowCount(rows);
      System.arraycopy(selection, 0, batch.selection(), 0, selected);
      batch.setSelectedCount(selected);
      writer.write(batch);
    }
  }

  static void set(Batch batch, int row, Record record) {
    for (int column = 0; column < batch.columnCount(); column++) {
      Type type = batch.schema().columns().get(column).type();
      VectorValues.set(
          batch.column(column), type, row, InternalValues.value(type, record.get(column)));
    }
  }

  static Record record(Schema schema, Object... values) {
    Record record = GenericRecord.create(schema);
    for (int index = 0; index < values.length; index++) {
      record.set(index, values[index]);
    }
    return record;
  }

  /** Returns small and varied limits, so that a few rows cross every kind of boundary. */
  public static Map<String, String> randomLayout(int seed) {
    Random random = new Random(seed * 0x9E3779B97F4A7C15L);
    List<String> codecs = List.of("zstd", "snappy", "gzip", "uncompressed", "lz4_raw");
    Map<String, String> properties = new HashMap<>();
    properties.put("write.parquet.compression-codec", codecs.get(seed % codecs.size()));
    properties.put("write.parquet.page-version", random.nextInt(3) == 0 ? "v2" : "v1");
    properties.put("write.parquet.page-size-bytes", "" + (256 << random.nextInt(8)));
    properties.put("write.parquet.page-row-limit", "" + (7 + random.nextInt(900)));
    properties.put("write.parquet.dict-size-bytes", "" + (128 << random.nextInt(10)));
    properties.put("write.parquet.row-group-size-bytes", "" + (16_000 << random.nextInt(6)));
    return properties;
  }
}
