package dev.frazil.flink.sink.internal.upsert;

import dev.frazil.flink.sink.internal.disk.LocalDisk;
import dev.frazil.flink.sink.internal.keys.FirstFill;
import dev.frazil.flink.sink.internal.keys.KeyIndex;
import dev.frazil.flink.sink.internal.keys.Keys;
import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;
import org.apache.flink.util.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Rows on their way from the table into an index. They wait on local disk, parted by the first bits
 * of their hashes, so that the index is sized once and filled one small stretch after another. In
 * the table's order each row would miss the processor's caches, or even the page cache.
 *
 * <p>The rows that an empty index is expected to get wait in its own slots instead, since a fresh
 * page of a file costs more than the work on the rows in it.
 */
final class BulkLoad implements Closeable {
  private static final int STRETCH_BITS = 7;
  private static final int BLOCK_BYTES = 8 << 10;

  private final KeyIndex index;
  private final LocalDisk disk;
  private final @Nullable Stretch[] stretches = new Stretch[1 << STRETCH_BITS];
  private @Nullable FirstFill inPlace;
  private long rows;

  private static final class Stretch {
    final Keys keys = new Keys();
    final long[] addresses = new long[BLOCK_BYTES / Long.BYTES];
    int bytes;
    @Nullable KeyLog spilled;
  }

  BulkLoad(KeyIndex index, LocalDisk disk) {
    this.index = index;
    this.disk = disk;
  }

  /** May be told once how many rows will come. A wrong number costs only time or disk. */
  void expect(long expectedRows) throws IOException {
    if (index.size() == 0 && expectedRows > 0) {
      inPlace = new FirstFill(index, expectedRows);
    }
  }

  void add(Keys keys, int key, long address) throws IOException {
    if (inPlace == null || !inPlace.offer(keys, key, address)) {
      addToStretch(keys, key, address);
    }
  }

  private void addToStretch(Keys keys, int key, long address) throws IOException {
    int number = (int) (keys.hash(key) >>> (Long.SIZE - STRETCH_BITS));
    Stretch stretch = stretches[number];
    if (stretch == null) {
      stretch = new Stretch();
      stretches[number] = stretch;
    }
    stretch.addresses[stretch.keys.count()] = address;
    stretch.keys.add(keys, key);
    stretch.bytes += Long.BYTES + keys.length(key);
    rows++;
    if (stretch.bytes >= BLOCK_BYTES) {
      spill(stretch);
    }
  }

  private void spill(Stretch stretch) throws IOException {
    if (stretch.spilled == null) {
      stretch.spilled = new KeyLog(disk);
    }
    stretch.spilled.add(stretch.keys, stretch.addresses);
    stretch.keys.clear();
    stretch.bytes = 0;
  }

  /** Only now does the index have the rows. */
  void finish() throws IOException {
    if (inPlace != null) {
      inPlace.finish();
    }
    // Keys in the order of their hashes would pile up in a table that grew as they came.
    index.reserve(rows);
    KeyLog.Visitor adder =
        (keys, addresses) -> {
          index.warm(keys);
          for (int key = 0; key < keys.count(); key++) {
            index.add(keys, key, addresses[key]);
          }
        };
    for (Stretch stretch : stretches) {
      if (stretch == null) {
        continue;
      }
      if (stretch.spilled != null) {
        stretch.spilled.drain(adder);
      }
      adder.visit(stretch.keys, stretch.addresses);
    }
  }

  @Override
  public void close() throws IOException {
    Arrays.stream(stretches)
        .forEach(stretch -> IOUtils.closeQuietly(stretch == null ? null : stretch.spilled));
    if (inPlace != null) {
      inPlace.close();
    }
  }
}
