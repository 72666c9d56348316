package dev.frazil.iceberg.internal.write;

import dev.frazil.engine.BatchWriter;
import dev.frazil.engine.WrittenFile;
import dev.frazil.engine.batch.Batch;
import dev.frazil.engine.internal.VectorValues;
import dev.frazil.iceberg.internal.GenericValues;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/** Hands a batch's rows to one of Iceberg's writers as generic records. */
final class RecordBatchWriter implements BatchWriter {
  // Iceberg's writers don't tell what their buffers and dictionaries take, so this is a guess.
  private static final long BYTES_PER_FILE = 1 << 20;
  private static final long BYTES_PER_FIELD = 64 << 10;

  private final Schema schema;
  private final GenericRecord template;
  private final UploadingFile file;
  private @Nullable DataWriter<Record> writer;

  RecordBatchWriter(Schema schema, DataWriter<Record> writer, UploadingFile file) {
    this.schema = schema;
    this.template = GenericRecord.create(schema);
    this.writer = writer;
    this.file = file;
  }

  @Override
  public void write(Batch batch) {
    for (int index = 0; index < batch.selectedCount(); index++) {
      // A new record each time, since a writer that shreds variants holds the first ones back.
      Record record = template.copy();
      for (int column = 0; column < batch.columnCount(); column++) {
        Type type = schema.columns().get(column).type();
        Object value = VectorValues.get(batch.column(column), type, batch.selection()[index]);
        record.set(column, GenericValues.toGeneric(type, value));
      }
      writer().write(record);
    }
  }

  @Override
  public long estimatedLength() {
    return writer().length();
  }

  @Override
  public long retainedBytes() {
    return BYTES_PER_FILE
        + BYTES_PER_FIELD * schema.idToName().size()
        + Math.max(0, estimatedLength() - file.length());
  }

  @Override
  public CompletableFuture<WrittenFile> finish() throws IOException {
    DataWriter<Record> finished = writer();
    writer = null;
    finished.close();
    DataFile data = finished.toDataFile();
    WrittenFile written =
        new WrittenFile(file.length(), metricsOf(data), data.splitOffsets(), data.keyMetadata());
    return file.finish().thenApply(stored -> written);
  }

  private Metrics metricsOf(DataFile data) {
    Map<Integer, Type> types = new HashMap<>();
    if (data.lowerBounds() != null) {
      data.lowerBounds().keySet().forEach(id -> types.put(id, schema.findType(id)));
    }
    return new Metrics(
        data.recordCount(),
        data.columnSizes(),
        data.valueCounts(),
        data.nullValueCounts(),
        data.nanValueCounts(),
        data.lowerBounds(),
        data.upperBounds(),
        types);
  }

  @Override
  public void abort() {
    file.abort();
    try {
      if (writer != null) {
        // Frees its codecs and its share of ORC's memory pool; the bytes go nowhere.
        writer.close();
      }
    } catch (IOException | RuntimeException expected) {
      // A writer that has failed may fail again, and the file is given up either way.
    } finally {
      writer = null;
    }
  }

  private DataWriter<Record> writer() {
    return Objects.requireNonNull(writer, "The file is finished");
  }
}
