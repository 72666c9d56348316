package dev.frazil.engine.internal.write;

import dev.frazil.engine.BatchWriter;
import dev.frazil.engine.batch.Batch;
import java.io.IOException;
import org.apache.iceberg.StructLike;
import org.jspecify.annotations.Nullable;

/**
 * Writes one partition's rows, and rolls its file at the target size. When many files are open, the
 * rows are staged first, which costs far less than an open file.
 */
final class PartitionWriter {
  private static final int FILES_WITHOUT_STAGING = 16;
  private static final int MAX_STAGED_BYTES = 500 << 10;
  private static final int MIN_ROWS_PER_SIZE_CHECK = 64;

  private final StructLike partition;
  private final WriteSettings settings;
  private final PendingFiles files;
  private final Batch scratch;
  private @Nullable StagedRows staged;
  private PendingFiles.@Nullable File file;
  private long rowsInFile;
  private long rowsUntilSizeCheck;
  private long retainedBytes;

  PartitionWriter(StructLike partition, WriteSettings settings, PendingFiles files, Batch scratch) {
    this.partition = partition;
    this.settings = settings;
    this.files = files;
    this.scratch = scratch;
  }

  boolean isIdle() {
    return staged == null && file == null;
  }

  long retainedBytes() {
    return retainedBytes;
  }

  /** Writes some rows of a batch, and may change the batch's selection. */
  void write(Batch batch, int[] rows, int from, int to) throws IOException {
    if (isIdle() && files.openCount() >= FILES_WITHOUT_STAGING) {
      staged = new StagedRows();
    }
    int next = from;
    while (staged != null && next < to) {
      staged.add(batch, rows[next++]);
      retainedBytes = staged.retainedBytes();
      if (retainedBytes >= MAX_STAGED_BYTES) {
        writeStaged();
      }
    }
    writeToFiles(batch, rows, next, to);
  }

  /** Gives back a good part of its memory, and finishes the file if nothing less does that. */
  void releaseMemory() throws IOException {
    if (file != null) {
      long before = retainedBytes;
      file.writer().releaseMemory();
      retainedBytes = file.writer().retainedBytes();
      if (retainedBytes < before - before / 4) {
        return;
      }
    }
    finish();
  }

  void finish() throws IOException {
    writeStaged();
    if (file != null) {
      files.finish(file);
      file = null;
    }
    retainedBytes = 0;
  }

  private void writeStaged() throws IOException {
    StagedRows rows = staged;
    staged = null;
    while (rows != null && rows.drainTo(scratch)) {
      writeToFiles(scratch, scratch.selection(), 0, scratch.rowCount());
    }
  }

  private void writeToFiles(Batch batch, int[] rows, int from, int to) throws IOException {
    for (int next = from; next < to; ) {
      if (file == null) {
        file = files.start(partition);
        rowsInFile = 0;
        rowsUntilSizeCheck = MIN_ROWS_PER_SIZE_CHECK;
      }
      BatchWriter writer = file.writer();
      int count = (int) Math.min(to - next, rowsUntilSizeCheck);
      System.arraycopy(rows, next, batch.selection(), 0, count);
      batch.setSelectedCount(count);
      writer.write(batch);
      next += count;
      rowsInFile += count;
      long length = Math.max(1, writer.estimatedLength());
      if (length >= settings.targetFileSizeBytes()) {
        finish();
      } else {
        double rowsThatFit =
            (settings.targetFileSizeBytes() - length) / (double) length * rowsInFile;
        rowsUntilSizeCheck = Math.max(MIN_ROWS_PER_SIZE_CHECK, (long) (rowsThatFit / 2));
        retainedBytes = writer.retainedBytes();
      }
    }
  }
}
