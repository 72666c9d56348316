package dev.frazil.flink.sink.internal.upsert;

import dev.frazil.flink.sink.internal.keys.RowAddress;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.LongConsumer;
import org.roaringbitmap.RoaringBitmap;

/** Collects row addresses. They come in no order, so they are sorted in bulk for the bitmaps. */
final class ReplacedRows implements LongConsumer {
  private static final int SORTED_AT_ONCE = 1 << 16;

  private final Map<Integer, RoaringBitmap> byFile = new HashMap<>();
  private final long[] waiting = new long[SORTED_AT_ONCE];
  private int count;
  private int highestFile;

  @Override
  public void accept(long address) {
    highestFile = Math.max(highestFile, RowAddress.file(address));
    waiting[count++] = address;
    if (count == waiting.length) {
      sortIn();
    }
  }

  /** Returns the highest file number since the last call, or 0. */
  int takeHighestFile() {
    int file = highestFile;
    highestFile = 0;
    return file;
  }

  private void sortIn() {
    Arrays.sort(waiting, 0, count);
    for (int index = 0; index < count; ) {
      int file = RowAddress.file(waiting[index]);
      RoaringBitmap positions = byFile.computeIfAbsent(file, number -> new RoaringBitmap());
      for (; index < count && RowAddress.file(waiting[index]) == file; index++) {
        positions.add(RowAddress.position(waiting[index]));
      }
    }
    count = 0;
  }

  /** Leaves out the files that are known to be gone. */
  Map<String, RoaringBitmap> byLocation(FileNumbers files) {
    sortIn();
    Map<String, RoaringBitmap> rows = new HashMap<>();
    byFile.forEach(
        (file, positions) -> {
          String location = files.locationOf(file);
          if (location != null) {
            positions.runOptimize();
            rows.put(location, positions);
          }
        });
    return rows;
  }
}
