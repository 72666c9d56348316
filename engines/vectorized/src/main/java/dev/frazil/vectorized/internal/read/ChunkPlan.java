package dev.frazil.vectorized.internal.read;

import dev.frazil.io.PendingRead;
import dev.frazil.vectorized.internal.read.column.LeafReader;
import dev.frazil.vectorized.internal.read.file.ByteInput;
import dev.frazil.vectorized.internal.read.file.Chunk;
import dev.frazil.vectorized.internal.read.file.PageLayout;
import dev.frazil.vectorized.internal.read.file.Spans;
import dev.frazil.vectorized.internal.read.page.PageReader;
import dev.frazil.vectorized.internal.read.page.PageRows;
import dev.frazil.vectorized.internal.read.page.Workspace;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.parquet.format.ColumnMetaData;
import org.jspecify.annotations.Nullable;

/**
 * The part of a column chunk that a scan fetches.
 *
 * @param pages null if that is the whole chunk
 * @param windows the bytes on their way, once they have been asked for
 */
record ChunkPlan(
    LeafReader leaf,
    Chunk chunk,
    Spans bytes,
    @Nullable PageRows pages,
    List<PendingRead> windows) {

  /** Plans the pages that hold the rows if their layout is known, or else all pages. */
  static ChunkPlan of(LeafReader leaf, Chunk chunk, @Nullable PageLayout layout, Spans rows) {
    if (layout == null) {
      return new ChunkPlan(
          leaf, chunk, Spans.of(chunk.start(), chunk.end()), null, new ArrayList<>());
    }
    // What comes before the first page is the dictionary.
    Spans bytes = Spans.of(chunk.start(), layout.startByte(0));
    long[] starts = new long[layout.pageCount()];
    long[] ends = new long[layout.pageCount()];
    int kept = 0;
    int span = 0;
    for (int page = 0; page < layout.pageCount(); page++) {
      while (span < rows.size() && rows.end(span) <= layout.startRow(page)) {
        span++;
      }
      if (span < rows.size() && rows.start(span) < layout.endRow(page)) {
        bytes.add(layout.startByte(page), layout.endByte(page));
        starts[kept] = layout.startRow(page);
        ends[kept++] = layout.endRow(page);
      }
    }
    PageRows pages = new PageRows(Arrays.copyOf(starts, kept), Arrays.copyOf(ends, kept));
    return new ChunkPlan(leaf, chunk, bytes, pages, new ArrayList<>());
  }

  /** Estimates the whole chunk's size in vectors, where even a null takes a slot. */
  double decodedBytes() {
    ColumnMetaData metadata = chunk.metadata();
    return Math.max(0, metadata.total_uncompressed_size)
        + (double) Long.BYTES * metadata.num_values;
  }

  PageReader open(Workspace workspace) {
    return new PageReader(
        leaf.node(), leaf.format(), chunk, new ByteInput(windows, bytes.total()), pages, workspace);
  }
}
