package dev.frazil.vectorized.internal.read.column;

import dev.frazil.engine.batch.Vector;
import dev.frazil.vectorized.internal.read.decode.LeafFormat;
import dev.frazil.vectorized.internal.read.file.SchemaNode;
import java.util.Arrays;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** A leaf outside any list or map, which has one value or null for each row. */
final class FlatLeafReader extends LeafReader {
  private static final int SKIP_ROWS = 2048;

  FlatLeafReader(SchemaNode node, @Nullable LeafFormat format) {
    super(node, format);
  }

  /** The average row says little about the next page of a large chunk of strings. */
  @Override
  int rowsToReadAtOnce(int rows, long batchBytes) {
    if (node.element().type != Type.BYTE_ARRAY
        || pages().chunk().total_uncompressed_size <= batchBytes) {
      return rows;
    }
    findPage();
    return (int) Math.min(rows, pages().endRow() - wantedRow);
  }

  @Override
  public int read(Vector out, int offset, int rows) {
    out.reserve(offset + rows);
    int done = 0;
    while (done < rows) {
      findPage();
      catchUp();
      int count = (int) Math.min(rows - done, pages().endRow() - wantedRow);
      readFromPage(out, offset + done, done, count);
      done += count;
      wantedRow += count;
      decodedRow = wantedRow;
    }
    levels.count = rows;
    return rows;
  }

  private void readFromPage(Vector out, int offset, int levelOffset, int count) {
    int max = node.definition();
    int present = count;
    if (!page().definitions().skipRunOf(max, count)) {
      levels.reserve(levelOffset + count);
      present = readDefinitions(levelOffset, count);
    } else if (!node.isTopLevel()) {
      levels.reserve(levelOffset + count);
      Arrays.fill(levels.definitions, levelOffset, levelOffset + count, max);
    }
    if (format != null) {
      page().readValues(out, offset, present);
      if (present < count) {
        Nulls.spread(out, offset, present, count, levels.definitions, levelOffset, max);
      }
    }
  }

  private void catchUp() {
    while (decodedRow < wantedRow) {
      int count = (int) Math.min(SKIP_ROWS, wantedRow - decodedRow);
      int present = count;
      if (!page().definitions().skipRunOf(node.definition(), count)) {
        levels.reserve(count);
        present = readDefinitions(0, count);
      }
      if (format != null) {
        page().skipValues(present);
      }
      decodedRow += count;
    }
  }
}
