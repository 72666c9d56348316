package dev.frazil.vectorized.internal.write.column;

import dev.frazil.vectorized.internal.write.column.PageBuilder.Page;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageEncodingStats;
import org.apache.parquet.format.PageType;
import org.jspecify.annotations.Nullable;

/** The compressed pages of a chunk, which wait until its row group is complete. */
final class ClosedPages {
  private final Leaf leaf;
  private final Workspace workspace;
  private final PageIndex index;
  private final List<byte[]> pages = new ArrayList<>();
  private final Map<Encoding, Integer> dataPageCounts = new EnumMap<>(Encoding.class);
  private ValueStats stats = ValueStats.EMPTY;
  private int dictionaryPageBytes;
  private long compressedBytes;
  private long uncompressedBytes;

  ClosedPages(Leaf leaf, Workspace workspace) {
    this.leaf = leaf;
    this.workspace = workspace;
    this.index = new PageIndex(leaf);
  }

  long compressedBytes() {
    return compressedBytes;
  }

  long uncompressedBytes() {
    return uncompressedBytes;
  }

  int count() {
    return pages.size();
  }

  void addData(Page page, Encoding encoding, int rows, ValueStats pageStats) {
    add(pages.size(), page);
    dataPageCounts.merge(encoding, 1, Integer::sum);
    index.add(page.bytes().length, rows, pageStats);
    stats = stats.plus(pageStats, leaf);
  }

  void addDictionary(Page page) {
    add(0, page);
    dictionaryPageBytes = page.bytes().length;
  }

  private void add(int position, Page page) {
    pages.add(position, page.bytes());
    compressedBytes += page.bytes().length;
    uncompressedBytes += page.uncompressedBytes();
  }

  EncodedChunk toChunk(long offset, byte @Nullable [] bloomFilter) {
    long dataOffset = offset + dictionaryPageBytes;
    ColumnMetaData metadata =
        new ColumnMetaData()
            .setType(leaf.element().getType())
            .setPath_in_schema(leaf.path())
            .setCodec(workspace.options.codec())
            .setNum_values(stats.values())
            .setTotal_uncompressed_size(uncompressedBytes)
            .setTotal_compressed_size(compressedBytes)
            .setData_page_offset(dataOffset);
    Set<Encoding> encodings = EnumSet.of(Encoding.RLE);
    encodings.addAll(dataPageCounts.keySet());
    if (dictionaryPageBytes > 0) {
      Encoding encoding = workspace.pages.dictionaryEncoding();
      encodings.add(encoding);
      metadata.setDictionary_page_offset(offset);
      metadata.addToEncoding_stats(new PageEncodingStats(PageType.DICTIONARY_PAGE, encoding, 1));
    }
    dataPageCounts.forEach(
        (encoding, count) ->
            metadata.addToEncoding_stats(
                new PageEncodingStats(workspace.pages.dataPageType(), encoding, count)));
    metadata.setEncodings(List.copyOf(encodings));
    if (leaf.options().statistics()) {
      metadata.setStatistics(StoredBounds.ofChunk(leaf, stats));
    }
    return new EncodedChunk(
        pages, metadata, stats, index.offsets(dataOffset), index.bounds(), bloomFilter);
  }
}
