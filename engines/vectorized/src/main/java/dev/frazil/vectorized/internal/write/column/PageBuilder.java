package dev.frazil.vectorized.internal.write.column;

import dev.frazil.vectorized.internal.LittleEndian;
import dev.frazil.vectorized.internal.write.encoding.ByteSink;
import dev.frazil.vectorized.internal.write.encoding.Compressor;
import java.io.IOException;
import java.util.Arrays;
import java.util.zip.CRC32;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/** Puts levels and encoded values together as a compressed page with its header and checksum. */
final class PageBuilder {
  private final boolean version2;
  private final Compressor compressor;
  private final ByteSink body = new ByteSink();
  private final ByteSink stored = new ByteSink();
  private final ByteSink headerBytes = new ByteSink();
  private final CRC32 checksum = new CRC32();
  private int repetitionBytes;
  private int definitionBytes;

  /** A page as the file holds it, and its length with the header before compression. */
  record Page(byte[] bytes, int uncompressedBytes) {}

  PageBuilder(boolean version2, Compressor compressor) {
    this.version2 = version2;
    this.compressor = compressor;
  }

  PageType dataPageType() {
    return version2 ? PageType.DATA_PAGE_V2 : PageType.DATA_PAGE;
  }

  Encoding idEncoding() {
    return version2 ? Encoding.RLE_DICTIONARY : Encoding.PLAIN_DICTIONARY;
  }

  Encoding dictionaryEncoding() {
    return version2 ? Encoding.PLAIN : Encoding.PLAIN_DICTIONARY;
  }

  void startDataPage(
      @Nullable Levels repetitions, @Nullable Levels definitions, Workspace workspace) {
    body.setSize(0);
    stored.setSize(0);
    repetitionBytes = repetitions == null ? 0 : write(repetitions, workspace);
    definitionBytes = definitions == null ? 0 : write(definitions, workspace);
  }

  private int write(Levels levels, Workspace workspace) {
    if (version2) {
      int start = stored.size();
      levels.drainTo(stored, workspace);
      return stored.size() - start;
    }
    body.writeInt(0);
    int start = body.size();
    levels.drainTo(body, workspace);
    LittleEndian.putInt(body.array(), start - Integer.BYTES, body.size() - start);
    return body.size() - start;
  }

  Page finishDataPage(ByteSink values, Encoding encoding, int rows, ValueStats stats)
      throws IOException {
    ByteSink source = values;
    if (body.size() > 0) {
      body.write(values);
      source = body;
    }
    PageHeader header = compress(dataPageType(), source);
    int count = (int) stats.values();
    if (version2) {
      header.setData_page_header_v2(
          new DataPageHeaderV2(
              count, (int) stats.nulls(), rows, encoding, definitionBytes, repetitionBytes));
    } else {
      header.setData_page_header(new DataPageHeader(count, encoding, Encoding.RLE, Encoding.RLE));
    }
    return join(header);
  }

  Page dictionaryPage(ByteSink plain, int entries) throws IOException {
    stored.setSize(0);
    return join(
        compress(PageType.DICTIONARY_PAGE, plain)
            .setDictionary_page_header(new DictionaryPageHeader(entries, dictionaryEncoding())));
  }

  private PageHeader compress(PageType type, ByteSink source) throws IOException {
    int uncompressedBytes = stored.size() + source.size();
    // Some codecs refuse an array with no room, which a page of only nulls may have.
    source.reserve(1);
    compressor.compress(source, stored);
    checksum.reset();
    checksum.update(stored.array(), 0, stored.size());
    return new PageHeader(type, uncompressedBytes, stored.size()).setCrc((int) checksum.getValue());
  }

  private Page join(PageHeader header) throws IOException {
    headerBytes.setSize(0);
    Util.writePageHeader(header, headerBytes);
    byte[] bytes = Arrays.copyOf(headerBytes.array(), headerBytes.size() + stored.size());
    System.arraycopy(stored.array(), 0, bytes, headerBytes.size(), stored.size());
    return new Page(bytes, headerBytes.size() + header.getUncompressed_page_size());
  }
}
