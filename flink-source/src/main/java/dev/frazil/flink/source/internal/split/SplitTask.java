package dev.frazil.flink.source.internal.split;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * A part of one data file, with the delete files that apply to it.
 *
 * @param partition the values in Iceberg's binary form for single values
 * @param otherDeletes if not null, only the rows count that these delete files remove
 */
public record SplitTask(
    SplitFile file,
    List<@Nullable ByteBuffer> partition,
    long startByte,
    long lengthBytes,
    List<SplitFile> deletes,
    @Nullable List<SplitFile> otherDeletes) {

  public SplitTask(
      SplitFile file,
      List<@Nullable ByteBuffer> partition,
      long startByte,
      long lengthBytes,
      List<SplitFile> deletes) {
    this(file, partition, startByte, lengthBytes, deletes, null);
  }

  /**
   * Keeps what a reader needs of a planned task.
   *
   * @param seenDeletes lets the tasks of a page share their delete files
   */
  public static SplitTask of(
      FileScanTask task,
      @Nullable List<DeleteFile> otherDeletes,
      PartitionSpec spec,
      Map<DeleteFile, SplitFile> seenDeletes) {
    List<Types.NestedField> fields = spec.partitionType().fields();
    List<@Nullable ByteBuffer> partition = new ArrayList<>(fields.size());
    for (int i = 0; i < fields.size(); i++) {
      partition.add(
          Conversions.toByteBuffer(fields.get(i).type(), task.partition().get(i, Object.class)));
    }
    // Taking in the bytes before the first row group lets a reader see that it has the whole file.
    List<Long> offsets = task.file().splitOffsets();
    long start =
        offsets != null
                && !offsets.isEmpty()
                && task.start() == offsets.get(0)
                && Collections.min(offsets) == task.start()
            ? 0
            : task.start();
    return new SplitTask(
        SplitFile.of(task.file()),
        partition,
        start,
        task.start() + task.length() - start,
        shared(task.deletes(), seenDeletes),
        otherDeletes == null ? null : shared(otherDeletes, seenDeletes));
  }

  private static List<SplitFile> shared(List<DeleteFile> files, Map<DeleteFile, SplitFile> seen) {
    return files.stream().map(file -> seen.computeIfAbsent(file, SplitFile::of)).toList();
  }

  /** Returns the task for the rows of this part that some delete files leave. */
  public SplitTask under(List<SplitFile> deleteFiles) {
    return new SplitTask(file, partition, startByte, lengthBytes, deleteFiles);
  }

  public FileScanTask toScanTask(PartitionSpec spec, Expression filter) {
    List<Types.NestedField> fields = spec.partitionType().fields();
    StructLike values = GenericRecord.create(spec.partitionType());
    for (int i = 0; i < fields.size(); i++) {
      Object value = Conversions.fromByteBuffer(fields.get(i).type(), partition.get(i));
      values.set(i, value instanceof CharSequence text ? text.toString() : value);
    }
    return new RestoredTask(
        new RestoredFile.Data(file, values),
        deletes.stream()
            .<DeleteFile>map(delete -> new RestoredFile.Deletes(delete, values))
            .toList(),
        spec,
        startByte,
        lengthBytes,
        filter);
  }

  long estimatedRows() {
    return (long) ((double) file.recordCount() * lengthBytes / Math.max(1, file.sizeBytes()));
  }

  private record RestoredTask(
      DataFile file,
      List<DeleteFile> deletes,
      PartitionSpec spec,
      long start,
      long length,
      Expression residual)
      implements FileScanTask {
    @Override
    public Iterable<FileScanTask> split(long targetBytes) {
      return List.of(this);
    }
  }
}
