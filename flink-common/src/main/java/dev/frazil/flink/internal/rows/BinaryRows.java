package dev.frazil.flink.internal.rows;

import dev.frazil.engine.batch.Batch;
import dev.frazil.engine.batch.BooleanVector;
import dev.frazil.engine.batch.BytesVector;
import dev.frazil.engine.batch.DoubleVector;
import dev.frazil.engine.batch.FloatVector;
import dev.frazil.engine.batch.IntVector;
import dev.frazil.engine.batch.LongVector;
import dev.frazil.engine.batch.Vector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import org.apache.flink.core.memory.MemorySegment;
import org.apache.flink.core.memory.MemorySegmentFactory;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.binary.BinaryFormat;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/**
 * A batch's selected rows in Flink's binary form, byte for byte as Flink's own writer lays them
 * out. Where Flink copies each record, it copies such a row as one array, but a view field by field
 * and boxed. Rows are laid out a column at a time, in windows that stay in the processor's cache.
 */
public final class BinaryRows {
  private static final int WINDOW_ROWS = 128;
  private static final int WINDOW_BYTES = 1 << 20;
  private static final int WORD = Long.BYTES;
  private static final int MAX_INLINE = BinaryFormat.MAX_FIX_PART_DATA_SIZE;
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private final Batch batch;
  private final Type.TypeID[] types;
  private final BinaryRowData row;
  private final int firstSlot;

  /** The window's rows in the batch. */
  private final int[] rows = new int[WINDOW_ROWS];

  /** Where each of them starts in the bytes. */
  private final int[] starts = new int[WINDOW_ROWS];

  /** Their sizes, which grow as values are put behind the slots. */
  private final int[] sizes = new int[WINDOW_ROWS];

  private final long[] plannedSizes = new long[WINDOW_ROWS];
  private byte[] bytes = {};
  private MemorySegment[] segments = {MemorySegmentFactory.wrap(bytes)};
  private int first;
  private int count;

  /** Takes the batch's first columns, which must be {@linkplain #supports supported}. */
  public BinaryRows(Batch batch, int columnCount) {
    this.batch = batch;
    this.types =
        batch.schema().columns().stream()
            .limit(columnCount)
            .map(field -> field.type().typeId())
            .toArray(Type.TypeID[]::new);
    this.row = new BinaryRowData(columnCount);
    this.firstSlot = BinaryRowData.calculateBitSetWidthInBytes(columnCount);
  }

  /** Tells whether all columns are flat, with no decimal beyond a long. */
  public static boolean supports(List<Types.NestedField> columns) {
    return BinaryRowData.LITTLE_ENDIAN
        && columns.stream().allMatch(field -> supports(field.type()));
  }

  private static boolean supports(Type type) {
    return type instanceof Types.DecimalType decimal
        ? decimal.precision() <= Vector.MAX_LONG_DECIMAL_DIGITS
        : type.isPrimitiveType() && type.typeId() != Type.TypeID.UNKNOWN;
  }

  /** Must be called each time the batch has been filled. */
  public void refresh() {
    first = 0;
    count = 0;
  }

  /**
   * Returns the row at an index of the selection, until the next call. Each is asked for once, in
   * order.
   */
  public RowData selected(int index) {
    if (index - first >= count) {
      layOut(index);
    }
    row.pointTo(segments, starts[index - first], sizes[index - first]);
    return row;
  }

  private void layOut(int from) {
    first = from;
    count = Math.min(WINDOW_ROWS, batch.selectedCount() - from);
    System.arraycopy(batch.selection(), from, rows, 0, count);
    planSizes();
    makeRoom();
    for (int column = 0; column < types.length; column++) {
      putValues(batch.column(column), types[column], firstSlot + column * WORD);
      if (batch.column(column).mayHaveNulls()) {
        putNulls(batch.column(column).nulls(), column);
      }
    }
  }

  private void planSizes() {
    Arrays.fill(plannedSizes, row.getFixedLengthPartSize());
    for (int column = 0; column < types.length; column++) {
      boolean[] nulls = batch.column(column).nulls();
      if (batch.column(column) instanceof BytesVector vector) {
        int[] lengths = vector.lengths();
        for (int i = 0; i < count; i++) {
          int length = lengths[rows[i]];
          plannedSizes[i] += nulls[rows[i]] ? 0 : padded(length) & isLong(length);
        }
      } else if (types[column] == Type.TypeID.TIMESTAMP
          || types[column] == Type.TypeID.TIMESTAMP_NANO) {
        for (int i = 0; i < count; i++) {
          plannedSizes[i] += nulls[rows[i]] ? 0 : WORD;
        }
      }
    }
  }

  /** Ends the window early if its rows are large, since a dictionary's values may be repeated. */
  private void makeRoom() {
    long end = 0;
    int fitting = 0;
    for (;
        fitting < count && (fitting == 0 || end + plannedSizes[fitting] <= WINDOW_BYTES);
        fitting++) {
      starts[fitting] = (int) end;
      end += plannedSizes[fitting];
    }
    if (end > BytesVector.MAX_BYTES) {
      throw new IllegalArgumentException("A row of %d bytes is too large for Flink".formatted(end));
    }
    count = fitting;
    if (end > bytes.length) {
      bytes = new byte[(int) Math.min(BytesVector.MAX_BYTES, end + end / 4)];
      segments = new MemorySegment[] {MemorySegmentFactory.wrap(bytes)};
    }
    // Flink compares and hashes rows by their bytes, so all padding is zero. So is the kind INSERT.
    Arrays.fill(bytes, 0, (int) end, (byte) 0);
    Arrays.fill(sizes, row.getFixedLengthPartSize());
  }

  /** Numbers are put whether they are null or not, which spares the loops a branch. */
  private void putValues(Vector vector, Type.TypeID type, int slot) {
    switch (type) {
      case INTEGER, DATE -> putInts(((IntVector) vector).values(), slot);
      case LONG, DECIMAL -> putLongs(((LongVector) vector).values(), slot);
      case DOUBLE -> putDoubles(((DoubleVector) vector).values(), slot);
      case FLOAT -> putFloats(((FloatVector) vector).values(), slot);
      case BOOLEAN -> putBooleans(((BooleanVector) vector).values(), slot);
      case TIME -> putTimes(((LongVector) vector).values(), slot);
      case TIMESTAMP -> putTimestamps((LongVector) vector, ColumnView.NANOS_PER_MICRO, slot);
      case TIMESTAMP_NANO -> putTimestamps((LongVector) vector, 1, slot);
      default -> putBytes((BytesVector) vector, slot);
    }
  }

  private void putNulls(boolean[] nulls, int column) {
    int bit = BinaryRowData.HEADER_SIZE_IN_BITS + column;
    for (int i = 0; i < count; i++) {
      if (nulls[rows[i]]) {
        bytes[starts[i] + bit / Byte.SIZE] |= (byte) (1 << (bit % Byte.SIZE));
        put(i, firstSlot + column * WORD, 0);
      }
    }
  }

  private void putInts(int[] values, int slot) {
    for (int i = 0; i < count; i++) {
      put(i, slot, Integer.toUnsignedLong(values[rows[i]]));
    }
  }

  private void putLongs(long[] values, int slot) {
    for (int i = 0; i < count; i++) {
      put(i, slot, values[rows[i]]);
    }
  }

  private void putDoubles(double[] values, int slot) {
    for (int i = 0; i < count; i++) {
      put(i, slot, Double.doubleToRawLongBits(values[rows[i]]));
    }
  }

  private void putFloats(float[] values, int slot) {
    for (int i = 0; i < count; i++) {
      put(i, slot, Integer.toUnsignedLong(Float.floatToRawIntBits(values[rows[i]])));
    }
  }

  private void putBooleans(boolean[] values, int slot) {
    for (int i = 0; i < count; i++) {
      put(i, slot, values[rows[i]] ? 1 : 0);
    }
  }

  private void putTimes(long[] micros, int slot) {
    for (int i = 0; i < count; i++) {
      put(i, slot, Integer.toUnsignedLong((int) (micros[rows[i]] / ColumnView.MICROS_PER_MILLI)));
    }
  }

  /** The slot holds the nanoseconds within the millisecond, and where the milliseconds are. */
  private void putTimestamps(LongVector vector, int nanosPerUnit, int slot) {
    int unitsPerMilli = ColumnView.NANOS_PER_MILLI / nanosPerUnit;
    for (int i = 0; i < count; i++) {
      if (!vector.isNull(rows[i])) {
        long value = vector.values()[rows[i]];
        long millis = Math.floorDiv(value, unitsPerMilli);
        put(i, sizes[i], millis);
        put(
            i,
            slot,
            ((long) sizes[i] << Integer.SIZE) | ((value - millis * unitsPerMilli) * nanosPerUnit));
        sizes[i] += WORD;
      }
    }
  }

  /** The slot holds up to seven bytes and their number, or else where they are and their number. */
  private void putBytes(BytesVector vector, int slot) {
    byte[] data = vector.data();
    int[] offsets = vector.starts();
    int[] lengths = vector.lengths();
    boolean[] nulls = vector.nulls();
    for (int i = 0; i < count; i++) {
      int at = rows[i];
      if (nulls[at]) {
        continue;
      }
      int length = lengths[at];
      if (length <= MAX_INLINE) {
        put(
            i,
            slot,
            BinaryFormat.HIGHEST_FIRST_BIT
                | ((long) length << 56)
                | word(data, offsets[at], length));
      } else {
        System.arraycopy(data, offsets[at], bytes, starts[i] + sizes[i], length);
        put(i, slot, ((long) sizes[i] << Integer.SIZE) | length);
        sizes[i] += (int) padded(length);
      }
    }
  }

  private void put(int i, int offset, long word) {
    WORDS.set(bytes, starts[i] + offset, word);
  }

  /** Returns fewer than eight bytes as the low ones of a word. */
  private static long word(byte[] data, int offset, int length) {
    if (offset <= data.length - WORD) {
      return (long) WORDS.get(data, offset) & ((1L << (Byte.SIZE * length)) - 1);
    }
    long word = 0;
    for (int i = 0; i < length; i++) {
      word |= (data[offset + i] & 0xFFL) << (Byte.SIZE * i);
    }
    return word;
  }

  private static long padded(int length) {
    return (length + WORD - 1L) & -WORD;
  }

  /**
   * Returns all ones for a value that does not fit its slot: no branch, as lengths vary at random.
   */
  private static long isLong(int length) {
    return ((long) MAX_INLINE - length) >> 63;
  }
}
