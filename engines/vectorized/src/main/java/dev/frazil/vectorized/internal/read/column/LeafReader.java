package dev.frazil.vectorized.internal.read.column;

import static java.util.Objects.requireNonNull;

import dev.frazil.vectorized.internal.read.decode.LeafFormat;
import dev.frazil.vectorized.internal.read.file.SchemaNode;
import dev.frazil.vectorized.internal.read.file.UnreadableException;
import dev.frazil.vectorized.internal.read.page.DataPage;
import dev.frazil.vectorized.internal.read.page.PageReader;
import org.jspecify.annotations.Nullable;

/** Reads one leaf column, a chunk after another. */
public abstract sealed class LeafReader implements FieldReader
    permits FlatLeafReader, RepeatedLeafReader {
  final SchemaNode node;
  final Levels levels = new Levels();

  /** Null for a leaf that is read only for the shape of the groups above it. */
  final @Nullable LeafFormat format;

  /** The row, in the row group, that the next read starts with. */
  long wantedRow;

  /** The row that the decoders stand at. They catch up only if the page is read after all. */
  long decodedRow;

  private @Nullable PageReader pages;
  private @Nullable DataPage page;

  LeafReader(SchemaNode node, @Nullable LeafFormat format) {
    this.node = node;
    this.format = format;
  }

  static LeafReader of(SchemaNode node, @Nullable LeafFormat format) {
    return node.repetition() == 0
        ? new FlatLeafReader(node, format)
        : new RepeatedLeafReader(node, format);
  }

  public SchemaNode node() {
    return node;
  }

  public @Nullable LeafFormat format() {
    return format;
  }

  /** Starts on a chunk, whose pages the caller closes. */
  public void start(PageReader chunk, long rowCount) {
    pages = chunk;
    page = null;
    wantedRow = 0;
    decodedRow = 0;
  }

  /** Moves forward to a row, and lets go of the pages before it without opening them. */
  void seek(long row) {
    wantedRow = row;
    while (pages().knowsRows() && pages().endRow() < row && pages().hasNext()) {
      nextPage();
    }
  }

  /** Returns how many of these rows to read at once, so that a batch stays near its size. */
  int rowsToReadAtOnce(int rows, long batchBytes) {
    return rows;
  }

  @Override
  public Levels levels() {
    return levels;
  }

  final PageReader pages() {
    return requireNonNull(pages);
  }

  void nextPage() {
    pages().next();
    page = null;
    if (pages().knowsRows()) {
      decodedRow = pages().startRow();
    }
  }

  /** Moves to the page that holds the wanted row. The pages must know their rows. */
  final void findPage() {
    while (pages().endRow() <= wantedRow) {
      nextPage();
    }
    if (decodedRow > wantedRow) {
      throw UnreadableException.damaged("the offset index leaves rows out");
    }
  }

  final DataPage page() {
    if (page == null) {
      page = pages().open();
    }
    return page;
  }

  /** Decodes definition levels, which need room, and returns how many of them have a value. */
  final int readDefinitions(int offset, int count) {
    int[] definitions = levels.definitions;
    page().definitions().read(definitions, offset, count);
    int max = node.definition();
    int absent = 0;
    int beyond = 0;
    for (int i = offset; i < offset + count; i++) {
      absent += (definitions[i] - max) >>> 31;
      beyond |= max - definitions[i];
    }
    if (beyond < 0) {
      throw UnreadableException.damaged("a page holds a level that its column cannot have");
    }
    return count - absent;
  }
}
