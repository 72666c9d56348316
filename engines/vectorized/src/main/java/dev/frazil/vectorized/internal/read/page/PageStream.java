package dev.frazil.vectorized.internal.read.page;

import dev.frazil.vectorized.internal.read.decode.PageBytes;
import dev.frazil.vectorized.internal.read.file.ByteInput;
import dev.frazil.vectorized.internal.read.file.Chunk;
import dev.frazil.vectorized.internal.read.file.Limits;
import dev.frazil.vectorized.internal.read.file.ThriftReader;
import dev.frazil.vectorized.internal.read.file.UnreadableException;
import dev.frazil.vectorized.internal.read.page.Decompressor.Slice;
import java.util.zip.CRC32;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;

/** Cuts a chunk's bytes into headers and bodies. A body that is not asked for is passed over. */
final class PageStream implements AutoCloseable {
  private final ByteInput input;
  private final ThriftReader headers;
  private final Chunk chunk;
  private final Workspace workspace;
  private byte[] buffer = Workspace.NO_BUFFER;
  private int unreadBodyBytes;

  PageStream(ByteInput input, Chunk chunk, Workspace workspace) {
    this.input = input;
    this.headers = new ThriftReader(input);
    this.chunk = chunk;
    this.workspace = workspace;
  }

  PageHeader nextHeader() {
    input.skip(unreadBodyBytes);
    if (input.remaining() == 0) {
      throw UnreadableException.damaged("a chunk ends before its last value");
    }
    PageHeader header = headers.read(new PageHeader(), "a page header");
    if (!chunk.isIntact().test(header)) {
      throw UnreadableException.damaged("a page header does not match its checksum");
    }
    input.require(header.compressed_page_size);
    unreadBodyBytes = header.compressed_page_size;
    return header;
  }

  /** Checks and expands the body after the last header. It lasts until the next one is read. */
  PageBytes body(PageHeader header) {
    int size = Limits.checkBytes(header.uncompressed_page_size, "a page");
    Slice stored = storedBody();
    if (header.isSetCrc()) {
      CRC32 crc = new CRC32();
      crc.update(stored.array(), stored.offset(), stored.length());
      if ((int) crc.getValue() != header.crc) {
        throw UnreadableException.damaged("a page does not match its checksum");
      }
    }
    DataPageHeaderV2 v2 = header.type == PageType.DATA_PAGE_V2 ? header.data_page_header_v2 : null;
    int levels = v2 == null ? 0 : levelBytes(v2, Math.min(size, stored.length()));
    buffer = workspace.borrow(buffer, size + PageBytes.SLACK);
    System.arraycopy(stored.array(), stored.offset(), buffer, 0, levels);
    workspace
        .decompressor()
        .expand(
            v2 == null || v2.is_compressed ? chunk.metadata().codec : CompressionCodec.UNCOMPRESSED,
            new Slice(stored.array(), stored.offset() + levels, stored.length() - levels),
            new Slice(buffer, levels, size - levels));
    return new PageBytes(buffer, 0, size);
  }

  /** Returns how much of a version 2 page is levels, which are never compressed. */
  private static int levelBytes(DataPageHeaderV2 header, int pageBytes) {
    int repetitions = header.repetition_levels_byte_length;
    int definitions = header.definition_levels_byte_length;
    if (repetitions < 0 || definitions < 0 || definitions > pageBytes - repetitions) {
      throw UnreadableException.damaged("a page's levels are larger than the page");
    }
    return repetitions + definitions;
  }

  private Slice storedBody() {
    int length = Limits.checkBytes(unreadBodyBytes, "a page");
    unreadBodyBytes = 0;
    if (length <= input.contiguous()) {
      Slice body = new Slice(input.array(), input.position(), length);
      input.skip(length);
      return body;
    }
    byte[] joined = workspace.seam(length);
    input.read(joined, 0, length);
    return new Slice(joined, 0, length);
  }

  @Override
  public void close() {
    input.close();
    workspace.giveBack(buffer);
    buffer = Workspace.NO_BUFFER;
  }
}
