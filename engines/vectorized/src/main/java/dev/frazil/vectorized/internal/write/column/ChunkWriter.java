package dev.frazil.vectorized.internal.write.column;

import dev.frazil.engine.batch.BytesVector;
import dev.frazil.engine.batch.Vector;
import dev.frazil.vectorized.internal.write.encoding.BloomFilter;
import dev.frazil.vectorized.internal.write.encoding.ByteSink;
import java.io.IOException;
import org.apache.parquet.format.Encoding;
import org.jspecify.annotations.Nullable;

/** Cuts one column of one row group into pages, each of which holds whole rows. */
public final class ChunkWriter {
  private static final int OBJECT_BYTES = 700;
  private static final int INDEX_BYTES_PER_PAGE = 150;

  private final Leaf leaf;
  private final Workspace workspace;
  private final ValueEncoder<?> values;
  private final @Nullable Levels repetitions;
  private final @Nullable Levels definitions;
  private final @Nullable BloomFilter bloomFilter;
  private final ClosedPages closed;
  private int pageRows;
  private int pageNulls;
  private long pagePlainBytes;

  public ChunkWriter(Leaf leaf, Workspace workspace) {
    this.leaf = leaf;
    this.workspace = workspace;
    this.values = ValueEncoder.of(leaf, workspace);
    this.repetitions = leaf.maxRepetition() == 0 ? null : new Levels(leaf.maxRepetition());
    this.definitions = leaf.maxDefinition() == 0 ? null : new Levels(leaf.maxDefinition());
    BloomFilter.Sizing sizing = leaf.options().bloomFilter();
    this.bloomFilter = sizing == null ? null : new BloomFilter(sizing);
    this.closed = new ClosedPages(leaf, workspace);
  }

  /** Appends whole rows, whose nulls are already among the ended entries. */
  public void write(Vector vector, Entries entries) throws IOException {
    for (int from = entries.from(); from < entries.to(); ) {
      int to = admitAll(vector, entries, from) ? entries.to() : admitSome(vector, entries, from);
      append(vector, entries, from, to);
      if (isPageFull()) {
        closePage();
      }
      from = to;
    }
  }

  private boolean isPageFull() {
    return pageRows >= workspace.options.pageRows()
        || pagePlainBytes + pageNulls / Byte.SIZE >= workspace.options.pageBytes();
  }

  /** Counts the remaining entries into the open page, if they are flat and all fit. */
  private boolean admitAll(Vector vector, Entries entries, int from) {
    int to = entries.to();
    if (repetitions != null || to - from > workspace.options.pageRows() - pageRows) {
      return false;
    }
    long bytes = 0;
    int[] rows = entries.rows();
    if (values.width == 0) {
      int[] lengths = ((BytesVector) vector).lengths();
      for (int entry = from; entry < to; entry++) {
        bytes += rows[entry] < 0 ? 0 : Integer.BYTES + (long) lengths[rows[entry]];
      }
    } else {
      int present = to - from;
      if (!entries.allPresent()) {
        for (int entry = from; entry < to; entry++) {
          present += rows[entry] >> 31;
        }
      }
      bytes = (long) present * values.width;
    }
    if (pagePlainBytes + bytes > workspace.options.pageBytes()) {
      return false;
    }
    pageRows += to - from;
    pagePlainBytes += bytes;
    return true;
  }

  /** Counts rows into the open page until it is full, and returns the entry after them. */
  private int admitSome(Vector vector, Entries entries, int from) {
    for (int entry = from; entry < entries.to(); entry++) {
      if (entries.startsRow(entry)) {
        if (isPageFull()) {
          return entry;
        }
        pageRows++;
      }
      int row = entries.rows()[entry];
      if (row >= 0) {
        pagePlainBytes +=
            values.width > 0
                ? values.width
                : Integer.BYTES + (long) ((BytesVector) vector).lengths()[row];
      }
    }
    return entries.to();
  }

  private void append(Vector vector, Entries entries, int from, int to) {
    byte[] repetitionLevels = entries.repetitions();
    if (repetitions != null && repetitionLevels != null) {
      repetitions.add(repetitionLevels, from, to);
    }
    int[] rows = entries.rows();
    if (definitions == null || entries.allPresent()) {
      if (definitions != null) {
        definitions.addHighest(to - from);
      }
      values.add(vector, rows, from, to);
      return;
    }
    byte[] levels = workspace.definitions(to - from);
    int[] presentRows = workspace.rows(to - from);
    int maxDefinition = leaf.maxDefinition();
    int present = 0;
    // No branch, since nulls are often too random to predict.
    for (int entry = from; entry < to; entry++) {
      int row = rows[entry];
      int ended = row >> 31;
      levels[entry - from] = (byte) ((ended & ~row) | (~ended & maxDefinition));
      presentRows[present] = row;
      present += 1 + ended;
    }
    definitions.add(levels, 0, to - from);
    values.add(vector, presentRows, 0, present);
    pageNulls += to - from - present;
  }

  private void closePage() throws IOException {
    if (pageRows == 0) {
      return;
    }
    ValueStats stats =
        values.count == 0
            ? new ValueStats(pageNulls, pageNulls, 0, null, null)
            : values.takeStats(pageNulls);
    ByteSink encoded = values.encodePage(pagePlainBytes);
    Encoding encoding = encoded == values.plain ? Encoding.PLAIN : workspace.pages.idEncoding();
    if (bloomFilter != null && encoding == Encoding.PLAIN) {
      bloomFilter.addPlain(encoded, values.width);
    }
    workspace.pages.startDataPage(repetitions, definitions, workspace);
    closed.addData(
        workspace.pages.finishDataPage(encoded, encoding, pageRows, stats),
        encoding,
        pageRows,
        stats);
    values.startPage();
    pageRows = 0;
    pageNulls = 0;
    pagePlainBytes = 0;
  }

  /** Closes the open page early, and lets go of its buffers. */
  public void releasePageBuffers() throws IOException {
    closePage();
    values.releasePageBuffers();
    if (repetitions != null) {
      repetitions.release();
    }
    if (definitions != null) {
      definitions.release();
    }
  }

  /** Ends the chunk, which will start at this offset in the file. */
  public EncodedChunk finish(long offset) throws IOException {
    closePage();
    if (values.usedEntries() > 0) {
      ByteSink entries = values.dictionaryValues();
      if (bloomFilter != null) {
        bloomFilter.addPlain(entries, values.width);
      }
      closed.addDictionary(workspace.pages.dictionaryPage(entries, values.usedEntries()));
    }
    return closed.toChunk(offset, bloomFilter == null ? null : bloomFilter.finish());
  }

  /** Returns about how long the chunk is. What is open is taken to shrink as closed pages did. */
  public long estimatedBytes() {
    long pending = pendingBytes();
    if (closed.count() > 0) {
      pending = (long) ((double) pending * closed.compressedBytes() / closed.uncompressedBytes());
    }
    return closed.compressedBytes() + pending;
  }

  public long estimatedUncompressedBytes() {
    return closed.uncompressedBytes() + pendingBytes();
  }

  private long pendingBytes() {
    return values.pendingBytes() + pageNulls / Byte.SIZE;
  }

  public long pageBufferBytes() {
    return values.pageBufferBytes()
        + (repetitions == null ? 0 : repetitions.retainedBytes())
        + (definitions == null ? 0 : definitions.retainedBytes());
  }

  public long retainedBytes() {
    return OBJECT_BYTES
        + pageBufferBytes()
        + values.dictionaryBytes()
        + closed.compressedBytes()
        + (long) closed.count() * INDEX_BYTES_PER_PAGE
        + (bloomFilter == null ? 0 : bloomFilter.retainedBytes());
  }
}
