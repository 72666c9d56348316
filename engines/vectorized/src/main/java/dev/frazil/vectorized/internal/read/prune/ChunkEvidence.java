package dev.frazil.vectorized.internal.read.prune;

import dev.frazil.engine.internal.filter.ValueFilter;
import dev.frazil.io.ByteRange;
import dev.frazil.vectorized.internal.read.decode.Dictionary;
import dev.frazil.vectorized.internal.read.file.ByteInput;
import dev.frazil.vectorized.internal.read.file.Chunk;
import dev.frazil.vectorized.internal.read.file.Footer;
import dev.frazil.vectorized.internal.read.file.PageLayout;
import dev.frazil.vectorized.internal.read.file.RowGroupInfo;
import dev.frazil.vectorized.internal.read.file.SchemaNode;
import dev.frazil.vectorized.internal.read.file.Spans;
import dev.frazil.vectorized.internal.read.file.ThriftReader;
import dev.frazil.vectorized.internal.read.file.UnreadableException;
import dev.frazil.vectorized.internal.read.page.PageReader;
import dev.frazil.vectorized.internal.read.page.Workspace;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageType;
import org.jspecify.annotations.Nullable;

/** A column chunk's statistics, and those of its indexes that a filter has a use for. */
final class ChunkEvidence {
  private static final List<Encoding> VERSION_1_DICTIONARY_ENCODINGS =
      List.of(Encoding.PLAIN_DICTIONARY, Encoding.RLE, Encoding.BIT_PACKED);

  private final Footer footer;
  private final long rowCount;
  private final SchemaNode leaf;
  private final Chunk chunk;
  private final Workspace workspace;
  private IndexReads.@Nullable Read dictionaryPage;
  private IndexReads.@Nullable Read bloomFilter;
  private IndexReads.@Nullable Read columnIndex;
  private IndexReads.@Nullable Read offsetIndex;
  private @Nullable Dictionary dictionary;
  private @Nullable PageLayout layout;

  ChunkEvidence(Footer footer, RowGroupInfo group, SchemaNode leaf, Workspace workspace) {
    this.footer = footer;
    this.rowCount = group.rowCount();
    this.leaf = leaf;
    this.chunk = footer.chunk(group.metadata(), leaf);
    this.workspace = workspace;
  }

  ValueRange range(LeafTest test) {
    return new StatisticsReader(footer, leaf, test.format()).ofChunk(chunk.metadata());
  }

  /** Asks for what can narrow the test, and returns whether that may rule out single pages. */
  boolean askForIndexes(LeafTest test, IndexReads reads) {
    ColumnMetaData metadata = chunk.metadata();
    ColumnChunk column = chunk.column();
    if (isAllInDictionary()) {
      if (dictionaryPage == null && test.gainsFromValues() && !test.nullMayPass(range(test))) {
        long length = metadata.data_page_offset - chunk.start();
        dictionaryPage = reads.add(footer.range(chunk.start(), length, "a dictionary"));
      }
    } else if (bloomFilter == null && test.isLookup()) {
      ByteRange range = BloomLookup.range(footer, metadata);
      bloomFilter = range == null ? null : reads.add(range);
    }
    if (columnIndex == null && column.column_index_length > 0 && column.offset_index_length > 0) {
      columnIndex =
          reads.add(
              footer.range(
                  column.column_index_offset, column.column_index_length, "a column index"));
    }
    return columnIndex != null;
  }

  void askForLayout(IndexReads reads) {
    ColumnChunk column = chunk.column();
    if (offsetIndex == null && column.offset_index_length > 0) {
      offsetIndex =
          reads.add(
              footer.range(
                  column.offset_index_offset, column.offset_index_length, "an offset index"));
    }
  }

  private boolean isAllInDictionary() {
    ColumnMetaData metadata = chunk.metadata();
    if (chunk.start() == metadata.data_page_offset) {
      return false;
    }
    if (metadata.getEncoding_statsSize() == 0) {
      return metadata.encodings.contains(Encoding.PLAIN_DICTIONARY)
          && metadata.encodings.stream()
              .allMatch(used -> used != null && VERSION_1_DICTIONARY_ENCODINGS.contains(used));
    }
    return metadata.encoding_stats.stream()
        .allMatch(
            pages ->
                pages.page_type == PageType.DICTIONARY_PAGE
                    || pages.encoding == Encoding.PLAIN_DICTIONARY
                    || pages.encoding == Encoding.RLE_DICTIONARY);
  }

  Spans rowsThatMayPass(LeafTest test) {
    if (!test.nullMayPass(range(test)) && !(dictionaryAllows(test) && bloomFilterAllows(test))) {
      return new Spans();
    }
    PageLayout pages = layout();
    return columnIndex == null || pages == null
        ? Spans.of(0, rowCount)
        : byPageIndex(test, footer.checkedIndex(columnIndex.bytes()), pages);
  }

  private boolean dictionaryAllows(LeafTest test) {
    if (dictionaryPage == null || !test.gainsFromValues()) {
      return true;
    }
    if (dictionary == null) {
      ByteInput input = ByteInput.of(dictionaryPage.bytes());
      try (PageReader pages = new PageReader(leaf, test.format(), chunk, input, null, workspace)) {
        dictionary = pages.readDictionary();
      }
    }
    return dictionary == null || hasMatch(dictionary, test);
  }

  private static boolean hasMatch(Dictionary values, LeafTest test) {
    int[] entries = IntStream.range(0, values.size()).toArray();
    return ValueFilter.of(test.predicate()).select(values.entries(), entries, entries.length) > 0;
  }

  private boolean bloomFilterAllows(LeafTest test) {
    return bloomFilter == null
        || !test.isLookup()
        || BloomLookup.mayHold(footer.checkedIndex(bloomFilter.bytes()), test);
  }

  private Spans byPageIndex(LeafTest test, byte[] bytes, PageLayout pages) {
    ColumnIndex index =
        new ThriftReader(ByteInput.of(bytes)).read(new ColumnIndex(), "a column index");
    int count = pages.pageCount();
    if (index.null_pages.size() != count
        || index.min_values.size() != count
        || index.max_values.size() != count
        || (index.null_counts != null && index.null_counts.size() != count)) {
      throw UnreadableException.damaged("a column index does not fit its offset index");
    }
    StatisticsReader statistics = new StatisticsReader(footer, leaf, test.format());
    Spans rows = new Spans();
    for (int page = 0; page < count; page++) {
      long pageRows = pages.endRow(page) - pages.startRow(page);
      if (test.someMayPass(statistics.ofPage(index, page, pageRows))) {
        rows.add(pages.startRow(page), pages.endRow(page));
      }
    }
    return rows;
  }

  @Nullable PageLayout layout() {
    if (layout == null && offsetIndex != null) {
      layout = new PageLayout(footer.checkedIndex(offsetIndex.bytes()), chunk, rowCount);
    }
    return layout;
  }

  void release() {
    Stream.of(dictionaryPage, bloomFilter, columnIndex, offsetIndex)
        .filter(Objects::nonNull)
        .forEach(IndexReads.Read::release);
  }
}
