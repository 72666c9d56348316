package dev.frazil.flink.sink.internal.keys;

import dev.frazil.flink.sink.internal.disk.LocalDisk;
import dev.frazil.flink.sink.internal.disk.MappedFile;
import java.io.Closeable;
import java.io.IOException;
import java.util.function.IntPredicate;
import java.util.function.LongConsumer;

/**
 * A map from keys to the addresses of their rows, in memory-mapped scratch files. One thread uses
 * it, and calls {@link #reserve} or {@link #prepare} before it adds keys.
 *
 * <p>It is a hash table with linear probing. A slot is a key's hash and a value: zero if it is
 * free, else the key's rows, or for a key with bytes the complement of where its record is in the
 * {@link Overflow}. Slots are in the order of the hashes, so a rehash reads and writes in sequence.
 */
public final class KeyIndex implements Closeable {
  static final int SLOT_BYTES = 2 * Long.BYTES;
  private static final long MIN_SLOTS = 1 << 12;
  static final double MAX_LOAD = 0.8;
  private static final double PLANNED_LOAD = 0.65;

  private final LocalDisk disk;
  private final IntPredicate isGone;
  private MappedFile slots;
  private Overflow overflow;
  private long end;
  private long size;

  /** Keeps the JIT from dropping the loads in {@link #warm}. */
  @SuppressWarnings("UnusedVariable")
  private long warmed;

  /**
   * Makes an empty index.
   *
   * @param isGone tells the files whose rows may be forgotten
   */
  public KeyIndex(LocalDisk disk, IntPredicate isGone) throws IOException {
    this.disk = disk;
    this.isGone = isGone;
    this.end = bytesFor(0);
    this.slots = MappedFile.create(disk, end);
    this.overflow = new Overflow(disk);
  }

  private static long bytesFor(long keys) {
    return Math.max(MIN_SLOTS, (long) (keys / PLANNED_LOAD)) * SLOT_BYTES;
  }

  public long size() {
    return size;
  }

  public long bytes() {
    return end + overflow.bytes();
  }

  /** Makes room for so many more keys. */
  public void reserve(long keys) throws IOException {
    if ((size + keys) * SLOT_BYTES > end * MAX_LOAD || overflow.isMostlyGarbage(end)) {
      rehash(keys);
    }
  }

  /** Makes room for the keys, should they all be new, and fetches their slots. */
  public void prepare(Keys keys) throws IOException {
    reserve(keys.count());
    warm(keys);
  }

  /** Has the processor fetch the keys' slots side by side, and not one miss after another. */
  public void warm(Keys keys) {
    long sum = 0;
    for (int key = 0; key < keys.count(); key++) {
      sum += slots.getLong(home(keys.hash(key)));
    }
    warmed = sum;
  }

  /** Returns one of a key's rows, or none. */
  public long find(Keys keys, int key) {
    return overflow.first(rowsIn(valueAt(slotOf(keys, key))));
  }

  /** Adds a row to those that a key has. */
  public void add(Keys keys, int key, long address) throws IOException {
    long slot = slotOf(keys, key);
    long value = valueAt(slot);
    if (value == 0) {
      insert(slot, keys, key, address);
    } else {
      addRow(slot, value, address);
    }
  }

  /** Adds a row that {@link #newValue} has made ready. */
  void add(long hash, long newValue) throws IOException {
    for (long slot = home(hash); ; slot = next(slot)) {
      long value = valueAt(slot);
      if (value == 0) {
        put(slot, hash, newValue);
        size++;
        return;
      }
      if (slots.getLong(slot) == hash && haveOneKey(value, newValue)) {
        addRow(slot, value, rowsIn(newValue));
        if (newValue < 0) {
          overflow.freeRecord(~newValue);
        }
        return;
      }
    }
  }

  private boolean haveOneKey(long value, long other) {
    return value > 0 ? other > 0 : other < 0 && overflow.haveOneKey(~value, ~other);
  }

  private void addRow(long slot, long value, long address) throws IOException {
    long rows = rowsIn(value);
    while (rows != RowAddress.NONE && isGone.test(RowAddress.file(overflow.first(rows)))) {
      rows = overflow.pop(rows);
    }
    setRows(slot, value, overflow.first(rows) == address ? rows : overflow.push(address, rows));
  }

  /** Leaves a key with this one row, or with none, and reports the rows that it had. */
  public void replace(Keys keys, int key, long address, LongConsumer former) throws IOException {
    long slot = slotOf(keys, key);
    long value = valueAt(slot);
    overflow.drain(rowsIn(value), former);
    if (value == 0) {
      if (address != RowAddress.NONE) {
        insert(slot, keys, key, address);
      }
    } else if (address != RowAddress.NONE) {
      setRows(slot, value, address);
    } else {
      remove(slot, value);
    }
  }

  MappedFile slots() {
    return slots;
  }

  /** Forgets all keys, and gives their disk back. */
  void clear() throws IOException {
    close();
    size = 0;
    end = bytesFor(0);
    slots = MappedFile.create(disk, end);
    overflow = new Overflow(disk);
  }

  long home(long hash) {
    return Math.multiplyHigh(hash >>> 1, end / Long.BYTES) * SLOT_BYTES;
  }

  private long next(long slot) {
    return slot + SLOT_BYTES == end ? 0 : slot + SLOT_BYTES;
  }

  private long valueAt(long slot) {
    return slots.getLong(slot + Long.BYTES);
  }

  private long rowsIn(long value) {
    return value < 0 ? overflow.rowsOf(~value) : value;
  }

  /** Returns the key's slot, or the free one where it would go. */
  private long slotOf(Keys keys, int key) {
    long hash = keys.hash(key);
    for (long slot = home(hash); ; slot = next(slot)) {
      long value = valueAt(slot);
      if (value == 0 || (slots.getLong(slot) == hash && holds(value, keys, key))) {
        return slot;
      }
    }
  }

  private boolean holds(long value, Keys keys, int key) {
    return value > 0
        ? keys.length(key) == 0
        : overflow.holdsKey(~value, keys.bytes(), keys.start(key), keys.length(key));
  }

  private void insert(long slot, Keys keys, int key, long address) throws IOException {
    put(slot, keys.hash(key), newValue(keys, key, address));
    size++;
  }

  /** Returns what the slot of a key with this one row holds beside the hash. */
  long newValue(Keys keys, int key, long address) throws IOException {
    if (keys.length(key) == 0) {
      return address;
    }
    long record = overflow.newRecord(keys.bytes(), keys.start(key), keys.length(key));
    overflow.setRows(record, address);
    return ~record;
  }

  private void put(long slot, long hash, long value) {
    slots.putLong(slot, hash);
    slots.putLong(slot + Long.BYTES, value);
  }

  private void setRows(long slot, long value, long rows) {
    if (value < 0) {
      overflow.setRows(~value, rows);
    } else {
      slots.putLong(slot + Long.BYTES, rows);
    }
  }

  /** Moves later keys back into the gap, so that no probe ends there too early. */
  private void remove(long slot, long value) {
    if (value < 0) {
      overflow.freeRecord(~value);
    }
    long gap = slot;
    for (long later = next(gap); valueAt(later) != 0; later = next(later)) {
      long hash = slots.getLong(later);
      if (Math.floorMod(later - home(hash), end) >= Math.floorMod(later - gap, end)) {
        put(gap, hash, valueAt(later));
        gap = later;
      }
    }
    put(gap, 0, 0);
    size--;
  }

  /** Leaves room for the keys that still have a row to double, and all garbage behind. */
  private void rehash(long moreKeys) throws IOException {
    long live = countLiveKeys();
    long newEnd = bytesFor(live + Math.max(live, moreKeys));
    MappedFile newSlots = MappedFile.create(disk, newEnd);
    try (MappedFile oldSlots = slots;
        Overflow oldOverflow = overflow) {
      slots = newSlots;
      overflow = new Overflow(disk);
      end = newEnd;
      size = 0;
      for (long slot = 0; slot < oldSlots.size(); slot += SLOT_BYTES) {
        long value = oldSlots.getLong(slot + Long.BYTES);
        if (value != 0) {
          copy(oldSlots.getLong(slot), value, oldOverflow);
        }
      }
    }
  }

  private long countLiveKeys() {
    long live = 0;
    for (long slot = 0; slot < end; slot += SLOT_BYTES) {
      long rows = rowsIn(valueAt(slot));
      while (rows != RowAddress.NONE && isGone.test(RowAddress.file(overflow.first(rows)))) {
        rows = overflow.rest(rows);
      }
      live += rows == RowAddress.NONE ? 0 : 1;
    }
    return live;
  }

  private void copy(long hash, long oldValue, Overflow old) throws IOException {
    long rows = RowAddress.NONE;
    long left = oldValue < 0 ? old.rowsOf(~oldValue) : oldValue;
    for (; left != RowAddress.NONE; left = old.rest(left)) {
      if (!isGone.test(RowAddress.file(old.first(left)))) {
        rows = overflow.push(old.first(left), rows);
      }
    }
    if (rows == RowAddress.NONE) {
      return;
    }
    long slot = home(hash);
    while (valueAt(slot) != 0) {
      slot = next(slot);
    }
    long value = oldValue < 0 ? ~overflow.copyRecord(old, ~oldValue) : rows;
    put(slot, hash, value);
    setRows(slot, value, rows);
    size++;
  }

  @Override
  public void close() throws IOException {
    try {
      slots.close();
    } finally {
      overflow.close();
    }
  }
}
