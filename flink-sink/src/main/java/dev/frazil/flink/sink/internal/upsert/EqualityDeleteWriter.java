package dev.frazil.flink.sink.internal.upsert;

import dev.frazil.engine.batch.Batch;
import dev.frazil.engine.internal.write.TableWriter;
import dev.frazil.flink.sink.internal.write.WriterPlan;
import dev.frazil.io.IoScope;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Table;

/** Writes keys to equality delete files, which are data files of the key's columns. */
final class EqualityDeleteWriter implements Closeable {
  private final PartitionSpec spec;
  private final int[] fieldIds;
  private final TableWriter writer;

  EqualityDeleteWriter(Table table, IoScope scope, WriterPlan rows, KeyedPlan plan, int subtask) {
    WriterPlan keys =
        new WriterPlan(
            rows.input(),
            plan.routing().columnsOf(rows.schema()),
            rows.spec(),
            rows.format(),
            rows.propertyOverrides(),
            rows.targetFileSizeBytes(),
            rows.memoryBudgetBytes(),
            rows.engine());
    this.spec = rows.spec();
    this.fieldIds = plan.routing().fieldIds().stream().mapToInt(Integer::intValue).toArray();
    this.writer = TableWriter.open(table, keys.settings(table, subtask, 0), scope);
  }

  void write(Batch keys) throws IOException {
    writer.write(keys);
  }

  List<DeleteFile> complete() throws IOException {
    return writer.complete().stream().map(this::asDeletes).toList();
  }

  private DeleteFile asDeletes(DataFile file) {
    return FileMetadata.deleteFileBuilder(spec)
        .ofEqualityDeletes(fieldIds)
        .withPath(file.location())
        .withFormat(file.format())
        .withPartition(file.partition())
        .withFileSizeInBytes(file.fileSizeInBytes())
        .withSplitOffsets(file.splitOffsets())
        .withMetrics(
            new Metrics(
                file.recordCount(),
                file.columnSizes(),
                file.valueCounts(),
                file.nullValueCounts(),
                file.nanValueCounts(),
                file.lowerBounds(),
                file.upperBounds()))
        .build();
  }

  @Override
  public void close() throws IOException {
    writer.close();
  }
}
