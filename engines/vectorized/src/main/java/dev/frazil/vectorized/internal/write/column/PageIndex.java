package dev.frazil.vectorized.internal.write.column;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.BoundaryOrder;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageLocation;
import org.jspecify.annotations.Nullable;

/** The bounds and places of a chunk's data pages. */
final class PageIndex {
  private static final int MAX_BOUND_BYTES = 64;

  private final Leaf leaf;
  private final List<Page> pages = new ArrayList<>();
  private boolean hasNaN;

  private record Page(int bytes, int rows, long nulls, boolean allNull, byte[] min, byte[] max) {}

  PageIndex(Leaf leaf) {
    this.leaf = leaf;
  }

  void add(int bytes, int rows, ValueStats stats) {
    hasNaN |= stats.nans() > 0;
    byte[] min = stats.min();
    byte[] max = stats.max();
    pages.add(
        new Page(
            bytes,
            rows,
            stats.nulls(),
            min == null,
            min == null ? new byte[0] : StoredBounds.lower(leaf, min, MAX_BOUND_BYTES),
            max == null ? new byte[0] : StoredBounds.upper(leaf, max, MAX_BOUND_BYTES)));
  }

  OffsetIndex offsets(long firstPageOffset) {
    List<PageLocation> locations = new ArrayList<>(pages.size());
    long offset = firstPageOffset;
    long firstRow = 0;
    for (Page page : pages) {
      locations.add(new PageLocation(offset, page.bytes(), firstRow));
      offset += page.bytes();
      firstRow += page.rows();
    }
    return new OffsetIndex(locations);
  }

  /** Returns null where statistics are off, or NaN leaves a page without usable bounds. */
  @Nullable ColumnIndex bounds() {
    if (hasNaN || !leaf.options().statistics()) {
      return null;
    }
    ColumnIndex index = new ColumnIndex().setBoundary_order(order());
    for (Page page : pages) {
      index.addToNull_pages(page.allNull());
      index.addToNull_counts(page.nulls());
      index.addToMin_values(ByteBuffer.wrap(page.min()));
      index.addToMax_values(ByteBuffer.wrap(page.max()));
    }
    return index;
  }

  private BoundaryOrder order() {
    boolean ascending = true;
    boolean descending = true;
    Page previous = null;
    for (Page page : pages) {
      if (page.allNull()) {
        continue;
      }
      if (previous != null) {
        int byMin = leaf.compare(previous.min(), page.min());
        int byMax = leaf.compare(previous.max(), page.max());
        ascending &= byMin <= 0 && byMax <= 0;
        descending &= byMin >= 0 && byMax >= 0;
      }
      previous = page;
    }
    if (ascending) {
      return BoundaryOrder.ASCENDING;
    }
    return descending ? BoundaryOrder.DESCENDING : BoundaryOrder.UNORDERED;
  }
}
