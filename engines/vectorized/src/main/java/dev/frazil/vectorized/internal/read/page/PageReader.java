package dev.frazil.vectorized.internal.read.page;

import static java.util.Objects.requireNonNull;

import dev.frazil.vectorized.internal.read.decode.BitPackedLevels;
import dev.frazil.vectorized.internal.read.decode.Dictionary;
import dev.frazil.vectorized.internal.read.decode.HybridDecoder;
import dev.frazil.vectorized.internal.read.decode.LeafFormat;
import dev.frazil.vectorized.internal.read.decode.LevelDecoder;
import dev.frazil.vectorized.internal.read.decode.PageBytes;
import dev.frazil.vectorized.internal.read.decode.ZeroLevels;
import dev.frazil.vectorized.internal.read.file.ByteInput;
import dev.frazil.vectorized.internal.read.file.Chunk;
import dev.frazil.vectorized.internal.read.file.SchemaNode;
import dev.frazil.vectorized.internal.read.file.UnreadableException;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.jspecify.annotations.Nullable;

/** Steps through the data pages of a chunk. Only a page that is opened is decompressed. */
public final class PageReader implements AutoCloseable {
  private final SchemaNode leaf;
  private final @Nullable LeafFormat format;
  private final ColumnMetaData chunk;
  private final @Nullable PageRows index;
  private final PageStream stream;
  private final Workspace workspace;
  private @Nullable Dictionary dictionary;
  private @Nullable PageHeader header;
  private int pagesSeen;
  private long valuesSeen;
  private int valueCount;

  /**
   * Reads nothing yet.
   *
   * @param format null if only the levels will be read
   * @param index null if the input is the whole chunk
   */
  public PageReader(
      SchemaNode leaf,
      @Nullable LeafFormat format,
      Chunk chunk,
      ByteInput input,
      @Nullable PageRows index,
      Workspace workspace) {
    this.leaf = leaf;
    this.format = format;
    this.chunk = chunk.metadata();
    this.index = index;
    this.stream = new PageStream(input, chunk, workspace);
    this.workspace = workspace;
  }

  public ColumnMetaData chunk() {
    return chunk;
  }

  /** Returns whether pages are known to start with a row, and which one. */
  public boolean knowsRows() {
    return index != null || leaf.repetition() == 0;
  }

  /** Returns the page's first row in the row group, if {@link #knowsRows}. */
  public long startRow() {
    return index == null ? valuesSeen - valueCount : index.starts()[pagesSeen - 1];
  }

  /** Returns the row after the page, if {@link #knowsRows}, and 0 before the first page. */
  public long endRow() {
    return index == null || pagesSeen == 0 ? valuesSeen : index.ends()[pagesSeen - 1];
  }

  /** Returns how many values the page has, with its nulls. */
  public int valueCount() {
    return valueCount;
  }

  public boolean hasNext() {
    return index == null ? valuesSeen < chunk.num_values : pagesSeen < index.starts().length;
  }

  /** Moves to the next data page. */
  public void next() {
    if (!hasNext()) {
      throw UnreadableException.damaged("a chunk ends before its last row");
    }
    PageHeader next = stream.nextHeader();
    while (next.type != PageType.DATA_PAGE && next.type != PageType.DATA_PAGE_V2) {
      if (next.type == PageType.DICTIONARY_PAGE && format != null) {
        dictionary = dictionary(next, format);
      }
      next = stream.nextHeader();
    }
    header = next;
    valueCount = valueCount(next);
    valuesSeen += valueCount;
    pagesSeen++;
    if (valueCount < 0
        || valuesSeen > chunk.num_values
        || (leaf.repetition() == 0 && valueCount != endRow() - startRow())) {
      throw UnreadableException.damaged("a page's count of values does not fit its chunk");
    }
  }

  /** Reads the chunk's first page and returns it if it is a dictionary. */
  public @Nullable Dictionary readDictionary() {
    PageHeader first = stream.nextHeader();
    return first.type == PageType.DICTIONARY_PAGE && format != null
        ? dictionary(first, format)
        : null;
  }

  private Dictionary dictionary(PageHeader page, LeafFormat entries) {
    DictionaryPageHeader details = page.dictionary_page_header;
    if (details == null || dictionary != null || pagesSeen > 0) {
      throw UnreadableException.damaged("a chunk has a misplaced dictionary");
    }
    if (details.encoding != Encoding.PLAIN && details.encoding != Encoding.PLAIN_DICTIONARY) {
      throw UnreadableException.unsupported("a dictionary encoded as " + details.encoding);
    }
    return entries.dictionary(stream.body(page), details.num_values);
  }

  private static int valueCount(PageHeader page) {
    if (page.type == PageType.DATA_PAGE && page.data_page_header != null) {
      return page.data_page_header.num_values;
    }
    if (page.type == PageType.DATA_PAGE_V2 && page.data_page_header_v2 != null) {
      return page.data_page_header_v2.num_values;
    }
    throw UnreadableException.damaged("a data page has no header of its kind");
  }

  /** Checks and decompresses the current page, once. */
  public DataPage open() {
    PageHeader page = requireNonNull(header);
    PageBytes body = stream.body(page);
    LevelDecoder repetitions;
    LevelDecoder definitions;
    Encoding encoding;
    if (page.type == PageType.DATA_PAGE) {
      DataPageHeader v1 = page.data_page_header;
      repetitions = levels(body, leaf.repetition(), v1.repetition_level_encoding);
      definitions = levels(body, leaf.definition(), v1.definition_level_encoding);
      encoding = v1.encoding;
    } else {
      DataPageHeaderV2 v2 = page.data_page_header_v2;
      repetitions = levels(body.slice(v2.repetition_levels_byte_length), leaf.repetition());
      definitions = levels(body.slice(v2.definition_levels_byte_length), leaf.definition());
      encoding = v2.encoding;
    }
    return new DataPage(
        repetitions,
        definitions,
        () ->
            requireNonNull(format)
                .decoder(encoding, body, valueCount, dictionary, workspace.block()));
  }

  private LevelDecoder levels(PageBytes body, int maxLevel, Encoding encoding) {
    if (maxLevel == 0) {
      return ZeroLevels.INSTANCE;
    }
    return switch (encoding) {
      case RLE -> levels(body.lengthPrefixed(), maxLevel);
      case BIT_PACKED -> new BitPackedLevels(body, bitWidth(maxLevel), valueCount);
      default -> throw UnreadableException.unsupported("the encoding " + encoding + " for levels");
    };
  }

  private static LevelDecoder levels(PageBytes runs, int maxLevel) {
    return maxLevel == 0 ? ZeroLevels.INSTANCE : new HybridDecoder(runs, bitWidth(maxLevel));
  }

  private static int bitWidth(int maxLevel) {
    return Integer.SIZE - Integer.numberOfLeadingZeros(maxLevel);
  }

  @Override
  public void close() {
    stream.close();
    dictionary = null;
  }
}
