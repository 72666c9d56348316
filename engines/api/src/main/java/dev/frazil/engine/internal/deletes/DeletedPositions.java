package dev.frazil.engine.internal.deletes;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.frazil.engine.batch.Batch;
import dev.frazil.engine.batch.BytesVector;
import dev.frazil.engine.batch.LongVector;
import dev.frazil.engine.internal.VectorValues;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.apache.iceberg.util.ContentFileUtil;
import org.roaringbitmap.PeekableIntIterator;
import org.roaringbitmap.RoaringBitmap;

/** The content of one position delete file or deletion vector, by data file. */
final class DeletedPositions {
  private static final int BYTES_PER_DATA_FILE = 256;
  private static final int BYTES_PER_CONTAINER = 48;

  private final Map<String, RoaringBitmap> byDataFile = new HashMap<>();
  private long sizeBytes = BYTES_PER_DATA_FILE;

  private DeletedPositions() {}

  static DeletedPositions load(DeleteFile file, DeleteFileReads reads) throws IOException {
    DeletedPositions loaded = new DeletedPositions();
    if (ContentFileUtil.isDV(file)) {
      reads.withVectorBytes(
          file,
          bytes -> {
            RoaringBitmap positions = loaded.bitmapFor(file.referencedDataFile());
            PositionDeleteIndex.deserialize(bytes, file)
                .forEach(position -> positions.add(checked(position)));
          });
    } else {
      reads.forEachBatch(file, loaded::add);
    }
    loaded.byDataFile.forEach(
        (location, positions) -> {
          positions.runOptimize();
          positions.trim();
          loaded.sizeBytes +=
              BYTES_PER_DATA_FILE
                  + location.length()
                  + positions.getLongSizeInBytes()
                  + (long) BYTES_PER_CONTAINER * positions.getContainerCount();
        });
    return loaded;
  }

  long sizeBytes() {
    return sizeBytes;
  }

  boolean isOfOneDataFile() {
    return byDataFile.size() <= 1;
  }

  void addTo(RoaringBitmap union, String dataFile) {
    RoaringBitmap positions = byDataFile.get(dataFile);
    if (positions != null) {
      union.or(positions);
    }
  }

  /** Unselects the rows at these positions, in one walk over both. */
  static void unselect(Batch batch, RoaringBitmap positions) {
    long first = batch.position(0);
    if (first > Integer.MAX_VALUE || !positions.intersects(first, first + batch.rowCount())) {
      return;
    }
    PeekableIntIterator deletes = positions.getIntIterator();
    deletes.advanceIfNeeded((int) first);
    int[] rows = batch.selection();
    int kept = 0;
    if (batch.selectedCount() == batch.rowCount()) {
      // Marking and then closing the gaps has no branch that depends on where the deletes are.
      while (deletes.hasNext() && deletes.peekNext() - first < batch.rowCount()) {
        rows[(int) (deletes.next() - first)] = -1;
      }
      for (int i = 0; i < batch.rowCount(); i++) {
        int row = rows[i];
        rows[kept] = row;
        kept += ~row >>> 31;
      }
      batch.setSelectedCount(kept);
      return;
    }
    long deletedRow = -1;
    for (int i = 0; i < batch.selectedCount(); i++) {
      while (deletedRow < rows[i]) {
        deletedRow = deletes.hasNext() ? deletes.next() - first : Long.MAX_VALUE;
      }
      if (deletedRow != rows[i]) {
        rows[kept++] = rows[i];
      }
    }
    batch.setSelectedCount(kept);
  }

  private void add(Batch batch) {
    BytesVector paths = (BytesVector) batch.column(0);
    LongVector positions = (LongVector) batch.column(1);
    byte[] path = new byte[0];
    RoaringBitmap bitmap = null;
    for (int i = 0; i < batch.selectedCount(); i++) {
      int row = batch.selection()[i];
      if (paths.isNull(row) || positions.isNull(row)) {
        throw new IllegalArgumentException(
            "Row %d has no file_path or no pos".formatted(batch.position(row)));
      }
      int start = paths.starts()[row];
      int end = start + paths.lengths()[row];
      if (bitmap == null || !Arrays.equals(paths.data(), start, end, path, 0, path.length)) {
        path = VectorValues.bytes(paths, row);
        bitmap = bitmapFor(new String(path, UTF_8));
      }
      bitmap.add(checked(positions.values()[row]));
    }
  }

  private RoaringBitmap bitmapFor(String dataFile) {
    return byDataFile.computeIfAbsent(dataFile, location -> new RoaringBitmap());
  }

  private static int checked(long position) {
    if (position < 0 || position > Integer.MAX_VALUE) {
      throw new IllegalArgumentException(
          "Deleted positions must be from 0 to %d, got %d".formatted(Integer.MAX_VALUE, position));
    }
    return (int) position;
  }
}
