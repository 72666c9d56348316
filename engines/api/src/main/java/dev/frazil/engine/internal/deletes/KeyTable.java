package dev.frazil.engine.internal.deletes;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.function.LongConsumer;

/**
 * A map from row keys to ints with no object per entry. An entry is its value, its key's length and
 * its key in a page; a slot holds the upper bits of its hash, its page and its offset.
 */
final class KeyTable {
  /** The value of a key that is absent, or was just added. */
  static final int NONE = 0;

  private static final VarHandle INT =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
  private static final int HASH_BITS = 28;
  private static final int ADDRESS_BITS = Long.SIZE - HASH_BITS;
  private static final int OFFSET_BITS = 18;
  private static final int MAX_PAGE_BYTES = 1 << OFFSET_BITS;
  private static final int MAX_PAGES = 1 << (ADDRESS_BITS - OFFSET_BITS);
  private static final int HEADER_BYTES = 2 * Integer.BYTES;

  private final LongConsumer charge;
  private long[] slots = new long[16];
  private int size;

  /** Page 0 stays empty, so that no entry has the address of a free slot. */
  private byte[][] pages = {new byte[0]};

  private int lastPage;
  private int lastPageUsed;

  /** Tells the consumer of each change in bytes held; before it grows, so that it can refuse. */
  KeyTable(LongConsumer charge) {
    this.charge = charge;
  }

  int get(RowKey key) {
    long slot = slots[indexOf(key, key.hash())];
    return slot == 0 ? NONE : value(slot);
  }

  /** Returns the key's entry, for {@link #value} and {@link #setValue}, and adds it if need be. */
  long entry(RowKey key) {
    if (size >= slots.length / 4 * 3) {
      growSlots();
    }
    long hash = key.hash();
    int index = indexOf(key, hash);
    if (slots[index] == 0) {
      slots[index] = (hash >>> ADDRESS_BITS << ADDRESS_BITS) | store(key);
      size++;
    }
    return slots[index];
  }

  int value(long entry) {
    return (int) INT.get(page(entry), offset(entry));
  }

  void setValue(long entry, int value) {
    INT.set(page(entry), offset(entry), value);
  }

  private int indexOf(RowKey key, long hash) {
    int mask = slots.length - 1;
    int index = home(hash, slots);
    while (slots[index] != 0
        && ((slots[index] ^ hash) >>> ADDRESS_BITS != 0 || !holds(slots[index], key))) {
      index = (index + 1) & mask;
    }
    return index;
  }

  private static int home(long hash, long[] table) {
    return (int) (hash >>> (Long.SIZE - Integer.numberOfTrailingZeros(table.length)));
  }

  private boolean holds(long entry, RowKey key) {
    byte[] page = page(entry);
    int start = offset(entry) + HEADER_BYTES;
    int length = (int) INT.get(page, offset(entry) + Integer.BYTES);
    return Arrays.equals(page, start, start + length, key.bytes(), 0, key.length());
  }

  private long store(RowKey key) {
    int bytes = HEADER_BYTES + key.length();
    if (bytes > pages[lastPage].length - lastPageUsed) {
      addPage(bytes);
    }
    int offset = lastPageUsed;
    INT.set(pages[lastPage], offset + Integer.BYTES, key.length());
    System.arraycopy(key.bytes(), 0, pages[lastPage], offset + HEADER_BYTES, key.length());
    lastPageUsed += bytes;
    return ((long) lastPage << OFFSET_BITS) | offset;
  }

  private void addPage(int entryBytes) {
    if (lastPage + 1 == MAX_PAGES) {
      throw tooManyKeys();
    }
    int usual = (int) Math.min(MAX_PAGE_BYTES, 4096 + 2L * pages[lastPage].length);
    int bytes = Math.max(entryBytes, usual);
    charge.accept(bytes);
    if (++lastPage == pages.length) {
      pages = Arrays.copyOf(pages, 2 * pages.length);
    }
    pages[lastPage] = new byte[bytes];
    lastPageUsed = 0;
  }

  private void growSlots() {
    if (slots.length == 1 << HASH_BITS) {
      throw tooManyKeys();
    }
    long oldBytes = (long) Long.BYTES * slots.length;
    charge.accept(2 * oldBytes);
    long[] grown = new long[2 * slots.length];
    for (long slot : slots) {
      if (slot != 0) {
        int index = home(slot, grown);
        while (grown[index] != 0) {
          index = (index + 1) & (grown.length - 1);
        }
        grown[index] = slot;
      }
    }
    slots = grown;
    charge.accept(-oldBytes);
  }

  private byte[] page(long entry) {
    return pages[(int) (entry >>> OFFSET_BITS) & (MAX_PAGES - 1)];
  }

  private static int offset(long entry) {
    return (int) entry & (MAX_PAGE_BYTES - 1);
  }

  private IllegalStateException tooManyKeys() {
    return new IllegalStateException(
        "One reader cannot hold more equality deletes than these %,d keys. Compact the table"
            .formatted(size));
  }
}
