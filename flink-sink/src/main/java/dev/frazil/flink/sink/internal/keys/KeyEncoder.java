package dev.frazil.flink.sink.internal.keys;

import dev.frazil.engine.batch.Batch;
import dev.frazil.engine.batch.BooleanVector;
import dev.frazil.engine.batch.BytesVector;
import dev.frazil.engine.batch.IntVector;
import dev.frazil.engine.batch.LongVector;
import dev.frazil.engine.batch.Vector;
import dev.frazil.engine.internal.FieldPath;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;

/**
 * Turns the key columns of batches into {@link Keys}. A value has one encoding whatever the width
 * of its column, so keys stay the same when an int or a decimal is widened. Null equals null.
 * Staged files hold these encodings and hashes, so a change needs a new version of them.
 */
public final class KeyEncoder {
  private static final byte NUMBER = 0;
  private static final byte BYTES = 1;
  private static final byte NULL = 2;

  private final FieldPath[] paths;
  private final boolean[] decimals;
  private final Keys keys = new Keys();
  private ByteBuffer buffer = ByteBuffer.allocate(64).order(ByteOrder.LITTLE_ENDIAN);

  /** Takes the values of one column of encoded keys. */
  interface Values {
    void number(long value);

    void bytes(byte[] data, int from, int to);

    void absent();
  }

  public KeyEncoder(Schema schema, List<Integer> fieldIds) {
    this.paths = new FieldPath[fieldIds.size()];
    this.decimals = new boolean[fieldIds.size()];
    for (int field = 0; field < paths.length; field++) {
      int id = fieldIds.get(field);
      paths[field] = FieldPath.of(schema, id);
      decimals[field] = schema.findType(id).typeId() == Type.TypeID.DECIMAL;
    }
  }

  /** Returns the keys of the selected rows, in order. They last until the next call. */
  public Keys encode(Batch batch) {
    keys.clear();
    int[] rows = batch.selection();
    int count = batch.selectedCount();
    if (paths.length == 1
        && !paths[0].mayHaveNulls(batch)
        && paths[0].vector(batch) instanceof LongVector longs) {
      long[] values = longs.values();
      for (int index = 0; index < count; index++) {
        keys.add(mix(values[rows[index]]));
      }
    } else {
      for (int index = 0; index < count; index++) {
        encode(batch, rows[index]);
      }
    }
    return keys;
  }

  private void encode(Batch batch, int row) {
    buffer.clear();
    for (int field = 0; field < paths.length; field++) {
      int nullDepth = paths[field].nullDepth(batch, row);
      reserve(0);
      if (nullDepth == FieldPath.NOT_NULL) {
        append(paths[field].vector(batch), row, decimals[field]);
      } else {
        buffer.put((byte) (NULL + nullDepth));
      }
    }
    if (paths.length == 1 && buffer.get(0) == NUMBER) {
      keys.add(mix(buffer.getLong(1)));
    } else {
      keys.add(hashOfBuffer(), buffer.array(), 0, buffer.position());
    }
  }

  private void append(Vector vector, int row, boolean decimal) {
    if (vector instanceof LongVector longs) {
      buffer.put(NUMBER).putLong(longs.values()[row]);
    } else if (vector instanceof IntVector ints) {
      buffer.put(NUMBER).putLong(ints.values()[row]);
    } else if (vector instanceof BytesVector bytes) {
      appendBytes(bytes.data(), bytes.starts()[row], bytes.lengths()[row], decimal);
    } else {
      buffer.put(NUMBER).putLong(((BooleanVector) vector).values()[row] ? 1 : 0);
    }
  }

  private void appendBytes(byte[] data, int start, int length, boolean decimal) {
    int from = start;
    int end = start + length;
    while (decimal && end - from > 1 && data[from] == (data[from + 1] >> 7)) {
      from++;
    }
    if (decimal && end - from <= Long.BYTES) {
      long value = data[from];
      while (++from < end) {
        value = (value << Byte.SIZE) | (data[from] & 0xFF);
      }
      buffer.put(NUMBER).putLong(value);
    } else {
      reserve(end - from);
      buffer.put(BYTES).putInt(end - from).put(data, from, end - from);
    }
  }

  /** Leaves room for a tag, a number, and the padding that the hash reads. */
  private void reserve(int bytes) {
    int needed = Math.addExact(buffer.position() + 1 + 2 * Long.BYTES, bytes);
    if (needed > buffer.capacity()) {
      buffer =
          ByteBuffer.wrap(Arrays.copyOf(buffer.array(), Math.max(needed, 2 * buffer.capacity())))
              .order(ByteOrder.LITTLE_ENDIAN)
              .position(buffer.position());
    }
  }

  private long hashOfBuffer() {
    int length = buffer.position();
    buffer.putLong(length, 0);
    long hash = length;
    for (int at = 0; at < length; at += Long.BYTES) {
      hash = mix(hash ^ buffer.getLong(at));
    }
    return hash;
  }

  static void decode(Keys keys, int key, Values[] columns) {
    if (keys.length(key) == 0) {
      columns[0].number(unmix(keys.hash(key)));
      return;
    }
    ByteBuffer in =
        ByteBuffer.wrap(keys.bytes(), keys.start(key), keys.length(key))
            .order(ByteOrder.LITTLE_ENDIAN);
    for (Values column : columns) {
      switch (in.get()) {
        case NUMBER -> column.number(in.getLong());
        case BYTES -> {
          int length = in.getInt();
          column.bytes(in.array(), in.position(), in.position() + length);
          in.position(in.position() + length);
        }
        default -> column.absent();
      }
    }
  }

  /** Undoes {@link #mix}, by the inverses of its factors. */
  private static long unmix(long hash) {
    long value = (hash ^ (hash >>> 33)) * 0x9CB4B2F8129337DBL;
    value = (value ^ (value >>> 33)) * 0x4F74430C22A54005L;
    return value ^ (value >>> 33);
  }

  /** The last step of MurmurHash3. Each of its parts can be undone, so no two values collide. */
  private static long mix(long value) {
    long mixed = (value ^ (value >>> 33)) * 0xFF51AFD7ED558CCDL;
    mixed = (mixed ^ (mixed >>> 33)) * 0xC4CEB9FE1A85EC53L;
    return mixed ^ (mixed >>> 33);
  }
}
