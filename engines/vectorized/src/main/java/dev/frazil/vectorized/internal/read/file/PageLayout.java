package dev.frazil.vectorized.internal.read.file;

import java.util.List;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageLocation;

/** Where a chunk's data pages lie, in bytes and in rows, from its checked offset index. */
public final class PageLayout {
  private final List<PageLocation> pages;
  private final long rowCount;

  public PageLayout(byte[] offsetIndex, Chunk chunk, long rowCount) {
    this.pages =
        new ThriftReader(ByteInput.of(offsetIndex))
            .read(new OffsetIndex(), "an offset index")
            .page_locations;
    this.rowCount = rowCount;
    boolean valid = !pages.isEmpty() && startRow(0) == 0;
    long end = chunk.start();
    for (int page = 0; valid && page < pages.size(); page++) {
      valid =
          startByte(page) >= end
              && endByte(page) > startByte(page)
              && endByte(page) <= chunk.end()
              && startRow(page) <= endRow(page);
      end = endByte(page);
    }
    if (!valid) {
      throw UnreadableException.damaged("an offset index does not fit its chunk");
    }
  }

  public int pageCount() {
    return pages.size();
  }

  public long startByte(int page) {
    return pages.get(page).offset;
  }

  public long endByte(int page) {
    return startByte(page) + pages.get(page).compressed_page_size;
  }

  public long startRow(int page) {
    return pages.get(page).first_row_index;
  }

  public long endRow(int page) {
    return page + 1 < pages.size() ? startRow(page + 1) : rowCount;
  }
}
