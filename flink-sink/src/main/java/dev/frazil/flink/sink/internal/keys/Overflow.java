package dev.frazil.flink.sink.internal.keys;

import dev.frazil.flink.sink.internal.disk.LocalDisk;
import dev.frazil.flink.sink.internal.disk.MappedFile;
import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * What does not fit in a slot of the {@link KeyIndex}: the bytes of keys, and lists of rows.
 *
 * <p>"Rows" is a long that is no row, one {@link RowAddress}, or a tagged pointer to a node of two
 * longs: an address and more rows. A record is a key's rows, its length and its bytes.
 */
final class Overflow implements Closeable {
  private static final long NODE = 1L << 62;
  private static final int HEAD_BYTES = 2 * Long.BYTES;
  private static final long FIRST_BYTES = 1 << 16;
  private static final long MAX_STEP_BYTES = 256L << 20;
  private static final long TOLERATED_GARBAGE_BYTES = 1 << 20;

  private final LocalDisk disk;
  private @Nullable MappedFile file;
  private byte[] scratch = new byte[0];
  private long used;
  private long garbage;

  Overflow(LocalDisk disk) {
    this.disk = disk;
  }

  long bytes() {
    return used;
  }

  boolean isMostlyGarbage(long otherBytes) {
    return garbage > used - garbage + otherBytes + TOLERATED_GARBAGE_BYTES;
  }

  long newRecord(byte[] key, int from, int length) throws IOException {
    long record = allocate(recordBytes(length));
    file().putLong(record + Long.BYTES, length);
    file().put(record + HEAD_BYTES, key, from, length);
    return record;
  }

  long copyRecord(Overflow other, long record) throws IOException {
    int length = other.loadKey(record);
    return newRecord(other.scratch, 0, length);
  }

  void freeRecord(long record) {
    garbage += recordBytes((int) file().getLong(record + Long.BYTES));
  }

  boolean holdsKey(long record, byte[] key, int from, int length) {
    int stored = loadKey(record);
    return Arrays.equals(scratch, 0, stored, key, from, from + length);
  }

  boolean haveOneKey(long record, long other) {
    int length = loadKey(other);
    return holdsKey(record, Arrays.copyOf(scratch, length), 0, length);
  }

  private int loadKey(long record) {
    int length = (int) file().getLong(record + Long.BYTES);
    if (length > scratch.length) {
      scratch = new byte[length];
    }
    file().get(record + HEAD_BYTES, scratch, length);
    return length;
  }

  long rowsOf(long record) {
    return file().getLong(record);
  }

  void setRows(long record, long rows) {
    file().putLong(record, rows);
  }

  long first(long rows) {
    return rows < NODE ? rows : file().getLong(rows - NODE);
  }

  long rest(long rows) {
    return rows < NODE ? RowAddress.NONE : file().getLong(rows - NODE + Long.BYTES);
  }

  /** Returns the rest, and counts the first as garbage. */
  long pop(long rows) {
    garbage += rows < NODE ? 0 : HEAD_BYTES;
    return rest(rows);
  }

  void drain(long rows, LongConsumer addresses) {
    for (long left = rows; left != RowAddress.NONE; left = pop(left)) {
      addresses.accept(first(left));
    }
  }

  long push(long address, long rows) throws IOException {
    if (rows == RowAddress.NONE) {
      return address;
    }
    long node = allocate(HEAD_BYTES);
    file().putLong(node, address);
    file().putLong(node + Long.BYTES, rows);
    return NODE + node;
  }

  private static long recordBytes(int keyLength) {
    return HEAD_BYTES + ((keyLength + 7L) & -Long.BYTES);
  }

  private long allocate(long bytes) throws IOException {
    if (file == null) {
      file = MappedFile.create(disk, FIRST_BYTES);
    }
    if (used + bytes > file.size()) {
      file.growTo(used + bytes + Math.min(used, MAX_STEP_BYTES));
    }
    used += bytes;
    return used - bytes;
  }

  private MappedFile file() {
    return Objects.requireNonNull(file);
  }

  @Override
  public void close() throws IOException {
    if (file != null) {
      file.close();
    }
  }
}
