package dev.frazil.flink.source.internal.changelog;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.types.RowKind;

/** Makes updates of the rows of one key that one snapshot removed and added. */
final class NetChanges {
  private final BinaryRows rows;
  private final Map<BinaryRowData, Sides> byKey = new HashMap<>();

  /** A row and how many times it counts. Keys are not enforced, so a key may have many rows. */
  private static final class Copies {
    final byte[] row;
    long count;

    Copies(byte[] row, long count) {
      this.row = row;
      this.count = count;
    }
  }

  private record Sides(Deque<Copies> removed, Deque<Copies> added) {}

  NetChanges(BinaryRows rows) {
    this.rows = rows;
  }

  /** Takes a row, and how many more copies of it the table has than before. */
  void add(byte[] row, long balance) {
    BinaryRowData key = rows.hasKey() ? rows.key(rows.over(row)).copy() : rows.over(row);
    Sides sides =
        byKey.computeIfAbsent(key, absent -> new Sides(new ArrayDeque<>(1), new ArrayDeque<>(1)));
    (balance < 0 ? sides.removed() : sides.added()).add(new Copies(row, Math.abs(balance)));
  }

  /** Emits and forgets all. A key's last change leaves it with a row, if it has a new one. */
  void drainTo(Consumer<RowData> output) {
    for (Sides sides : byKey.values()) {
      for (long surplus = count(sides.removed()) - count(sides.added()); surplus > 0; surplus--) {
        output.accept(take(sides.removed(), RowKind.DELETE));
      }
      while (!sides.removed().isEmpty()) {
        output.accept(take(sides.removed(), RowKind.UPDATE_BEFORE));
        output.accept(take(sides.added(), RowKind.UPDATE_AFTER));
      }
      while (!sides.added().isEmpty()) {
        output.accept(take(sides.added(), RowKind.INSERT));
      }
    }
    byKey.clear();
  }

  private static long count(Deque<Copies> side) {
    long count = 0;
    for (Copies copies : side) {
      count += copies.count;
    }
    return count;
  }

  private RowData take(Deque<Copies> side, RowKind kind) {
    Copies first = side.getFirst();
    if (--first.count == 0) {
      side.removeFirst();
    }
    // A checkpoint in progress may still be writing these bytes.
    return rows.output(first.row.clone(), kind);
  }
}
