package dev.frazil.vectorized.internal.read.column;

import dev.frazil.engine.batch.Vector;
import dev.frazil.vectorized.internal.read.decode.LeafFormat;
import dev.frazil.vectorized.internal.read.file.SchemaNode;
import dev.frazil.vectorized.internal.read.file.UnreadableException;
import dev.frazil.vectorized.internal.read.page.PageReader;
import org.jspecify.annotations.Nullable;

/**
 * A leaf inside a list or map. A row ends only where the next one starts, which may be pages later,
 * so repetition levels are decoded ahead.
 */
final class RepeatedLeafReader extends LeafReader {
  private static final int BLOCK_VALUES = 1024;

  private final int[] ahead = new int[BLOCK_VALUES];
  private final int[] slotDefinitions = new int[BLOCK_VALUES];
  private int aheadStart;
  private int aheadEnd;
  private int leftInPage;
  private long rowCount;

  RepeatedLeafReader(SchemaNode node, @Nullable LeafFormat format) {
    super(node, format);
  }

  @Override
  public void start(PageReader chunk, long rows) {
    super.start(chunk, rows);
    rowCount = rows;
    aheadStart = 0;
    aheadEnd = 0;
    leftInPage = 0;
  }

  @Override
  void nextPage() {
    super.nextPage();
    aheadStart = aheadEnd;
    leftInPage = pages().valueCount();
  }

  @Override
  public int read(Vector out, int offset, int rows) {
    if (pages().knowsRows()) {
      findPage();
    }
    if (decodedRow < wantedRow) {
      decodeUpTo(wantedRow, null, 0);
    }
    wantedRow += rows;
    int slots = decodeUpTo(wantedRow, out, offset);
    if (wantedRow == rowCount && aheadStart < aheadEnd) {
      throw UnreadableException.damaged("a chunk has more rows than its row group");
    }
    return slots;
  }

  /** Reads into the vector, or else skips, and returns the number of slots. */
  private int decodeUpTo(long endRow, @Nullable Vector out, int offset) {
    levels.count = 0;
    int slots = 0;
    boolean atRowStart = true;
    while (aheadStart < aheadEnd || lookAhead(endRow)) {
      if (atRowStart && ahead[aheadStart] != 0) {
        throw UnreadableException.damaged("a row starts in the middle of a list");
      }
      atRowStart = false;
      int count = claimValuesBefore(endRow);
      if (out == null) {
        skip(count);
      } else {
        slots += append(count, out, offset + slots);
      }
      aheadStart += count;
      if (aheadStart < aheadEnd) {
        break;
      }
    }
    if (decodedRow != endRow) {
      throw UnreadableException.damaged("a chunk ends before its last row");
    }
    return slots;
  }

  private boolean lookAhead(long endRow) {
    while (leftInPage == 0) {
      if (pages().knowsRows() && decodedRow != pages().endRow()) {
        throw UnreadableException.damaged("a page does not have the rows that its index declares");
      }
      if (!pages().hasNext() || (pages().knowsRows() && decodedRow == endRow)) {
        return false;
      }
      nextPage();
    }
    aheadStart = 0;
    aheadEnd = Math.min(leftInPage, BLOCK_VALUES);
    page().repetitions().read(ahead, 0, aheadEnd);
    leftInPage -= aheadEnd;
    return true;
  }

  /** Counts the rows that start among the levels ahead, and returns how many levels they span. */
  private int claimValuesBefore(long endRow) {
    long row = decodedRow;
    int end = aheadStart;
    while (end < aheadEnd && (ahead[end] != 0 || row < endRow)) {
      row += ahead[end++] == 0 ? 1 : 0;
    }
    decodedRow = row;
    return end - aheadStart;
  }

  private void skip(int count) {
    levels.reserve(count);
    int present = readDefinitions(0, count);
    if (format != null) {
      page().skipValues(present);
    }
  }

  private int append(int count, Vector out, int offset) {
    int first = levels.count;
    levels.reserve((long) first + count);
    levels.count += count;
    System.arraycopy(ahead, aheadStart, levels.repetitions, first, count);
    int present = readDefinitions(first, count);
    if (format == null) {
      return 0;
    }
    int slots = present == count ? count : collectSlots(first, count);
    out.reserve(offset + slots);
    page().readValues(out, offset, present);
    if (present < slots) {
      Nulls.spread(out, offset, present, slots, slotDefinitions, 0, node.definition());
    }
    return slots;
  }

  /** Leaves out the levels of empty and null lists, which take no slot. */
  private int collectSlots(int first, int count) {
    int[] definitions = levels.definitions;
    int entry = node.entryDefinition();
    int slots = 0;
    for (int i = first; i < first + count; i++) {
      slotDefinitions[slots] = definitions[i];
      slots += definitions[i] >= entry ? 1 : 0;
    }
    return slots;
  }
}
