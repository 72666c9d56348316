package dev.frazil.vectorized.internal.write;

import dev.frazil.engine.BatchWriter;
import dev.frazil.engine.WrittenFile;
import dev.frazil.engine.batch.Batch;
import dev.frazil.vectorized.internal.write.column.ChunkWriter;
import dev.frazil.vectorized.internal.write.column.EncodedChunk;
import dev.frazil.vectorized.internal.write.column.Entries;
import dev.frazil.vectorized.internal.write.column.Workspace;
import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Fills one row group at a time, and hands each to storage as soon as it is complete. */
final class ParquetFileWriter implements BatchWriter {
  private static final ChunkWriter[] NO_CHUNKS = {};

  private final ParquetSchema schema;
  private final ParquetOptions.RowGroups limits;
  private final Workspace workspace;
  private final FileOutput output;
  private @Nullable FileFooter footer;
  private ChunkWriter[] chunks = NO_CHUNKS;
  private long rowsInGroup;
  private int rowsUntilCheck;

  ParquetFileWriter(
      ParquetSchema schema,
      ParquetOptions.RowGroups limits,
      Workspace workspace,
      FileFooter footer,
      FileOutput output) {
    this.schema = schema;
    this.limits = limits;
    this.workspace = workspace;
    this.footer = footer;
    this.output = output;
  }

  @Override
  public void write(Batch batch) throws IOException {
    for (int from = 0; from < batch.selectedCount(); ) {
      if (chunks.length == 0) {
        startRowGroup();
      }
      int count = Math.min(batch.selectedCount() - from, rowsUntilCheck);
      Entries entries = new Entries(batch.selection(), null, from, from + count, true);
      for (FieldShredder column : schema.columns()) {
        column.write(batch.column(column.position()), entries, chunks);
      }
      from += count;
      rowsInGroup += count;
      rowsUntilCheck -= count;
      if (rowsUntilCheck == 0) {
        checkRowGroupSize();
      }
    }
  }

  private void startRowGroup() {
    chunks = new ChunkWriter[schema.leaves().size()];
    for (int leaf = 0; leaf < chunks.length; leaf++) {
      chunks[leaf] = new ChunkWriter(schema.leaves().get(leaf), workspace);
    }
    rowsUntilCheck = limits.minRowsPerCheck();
  }

  private void checkRowGroupSize() throws IOException {
    long bytes = 1;
    for (ChunkWriter chunk : chunks) {
      bytes += limits.uncompressed() ? chunk.estimatedUncompressedBytes() : chunk.estimatedBytes();
    }
    if (bytes > limits.bytes()) {
      endRowGroup();
      output.flush();
    } else {
      double rowsThatFit = (limits.bytes() - bytes) / (double) bytes * rowsInGroup;
      rowsUntilCheck =
          Math.max(
              limits.minRowsPerCheck(), (int) Math.min(limits.maxRowsPerCheck(), rowsThatFit / 2));
    }
  }

  private void endRowGroup() throws IOException {
    if (chunks.length == 0) {
      return;
    }
    footer().startRowGroup(output.position(), rowsInGroup);
    for (int leaf = 0; leaf < chunks.length; leaf++) {
      EncodedChunk chunk = chunks[leaf].finish(output.position());
      for (byte[] page : chunk.pages()) {
        output.writeOwned(page);
      }
      footer().addChunk(leaf, chunk);
    }
    footer().writeBloomFilters(output);
    chunks = NO_CHUNKS;
    rowsInGroup = 0;
  }

  @Override
  public long estimatedLength() {
    long bytes = output.position();
    for (ChunkWriter chunk : chunks) {
      bytes += chunk.estimatedBytes();
    }
    return bytes;
  }

  @Override
  public long retainedBytes() {
    long bytes = output.retainedBytes() + footer().retainedBytes();
    for (ChunkWriter chunk : chunks) {
      bytes += chunk.retainedBytes();
    }
    return bytes;
  }

  /** Short pages cost readers less than short row groups do, so they are tried first. */
  @Override
  public void releaseMemory() throws IOException {
    long before = retainedBytes();
    long pageBuffers = 0;
    for (ChunkWriter chunk : chunks) {
      pageBuffers += chunk.pageBufferBytes();
    }
    if (pageBuffers > before / 3) {
      for (ChunkWriter chunk : chunks) {
        chunk.releasePageBuffers();
      }
    }
    if (retainedBytes() >= before - before / 4) {
      endRowGroup();
      output.flush();
    }
  }

  @Override
  public CompletableFuture<WrittenFile> finish() throws IOException {
    endRowGroup();
    WrittenFile written = footer().writeTo(output);
    footer = null;
    return output.finish().thenApply(stored -> written);
  }

  @Override
  public void abort() {
    chunks = NO_CHUNKS;
    output.abort();
  }

  private FileFooter footer() {
    return Objects.requireNonNull(footer, "The file is finished");
  }
}
