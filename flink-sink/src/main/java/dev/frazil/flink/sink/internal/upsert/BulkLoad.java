package dev.frazil.flink.sink.internal.upsert;

import dev.frazil.flink.sink.internal.disk.LocalDisk;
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
 */
final class BulkLoad implements Closeable {
  private static final int STRETCH_BITS = 7;
  private static final int BLOCK_BYTES = 8 << 10;

  private final LocalDisk disk;
  private final @Nullable Stretch[] stretches = new Stretch[1 << STRETCH_BITS];
  private long rows;

  private static final class Stretch {
    final Keys keys = new Keys();
    final long[] addresses = new long[BLOCK_BYTES / Long.BYTES];
    int bytes;
    @Nullable KeyLog spilled;
  }

  BulkLoad(LocalDisk disk) {
    this.disk = disk;
  }

  void add(Keys keys, int key, long address) throws IOException {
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

  void addTo(KeyIndex index) throws IOException {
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
  public void close() {
    Arrays.stream(stretches)
        .forEach(stretch -> IOUtils.closeQuietly(stretch == null ? null : stretch.spilled));
  }
}
