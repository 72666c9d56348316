package dev.frazil.flink.sink.internal.shuffle;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.UUID;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;
import org.apache.iceberg.NullOrder;
import org.apache.iceberg.SortDirection;
import org.apache.iceberg.SortField;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.util.ByteBuffers;
import org.jspecify.annotations.Nullable;

/**
 * Turns a row's sort values into one string, a byte to a character, that compares as the sort order
 * does. Such keys hash, sort and travel with no knowledge of types.
 */
final class SortKeys {
  /** Longer keys are cut, which bounds the statistics and only makes ranges coarser. */
  private static final int MAX_LENGTH = 128;

  private final RowKeys keys;
  private final List<SortField> fields;
  private final byte[] key = new byte[MAX_LENGTH];
  private int length;
  private int inversion;

  SortKeys(RowType input, SortOrder order) {
    this.fields = order.fields();
    this.keys =
        new RowKeys(
            new RowKeys.Definition(
                input,
                order.schema(),
                fields.stream()
                    .map(field -> new RowKeys.Field(field.sourceId(), field.transform()))
                    .toList()));
  }

  String of(RowData row) {
    @Nullable Object[] values = keys.of(row);
    length = 0;
    for (int i = 0; i < values.length; i++) {
      SortField field = fields.get(i);
      Object value = values[i];
      inversion = 0;
      if (value == null) {
        put(field.nullOrder() == NullOrder.NULLS_FIRST ? 0 : 2);
      } else {
        put(1);
        inversion = field.direction() == SortDirection.DESC ? -1 : 0;
        putValue(value);
      }
    }
    return new String(key, 0, length, ISO_8859_1);
  }

  private void putValue(Object value) {
    if (value instanceof Boolean flag) {
      put(flag ? 1 : 0);
    } else if (value instanceof Float || value instanceof Double) {
      long bits = Double.doubleToLongBits(((Number) value).doubleValue());
      putSigned(bits < 0 ? bits ^ Long.MAX_VALUE : bits);
    } else if (value instanceof BigDecimal decimal) {
      BigInteger unscaled = decimal.unscaledValue();
      putSigned(unscaled.shiftRight(Long.SIZE).longValue());
      putUnsigned(unscaled.longValue());
    } else if (value instanceof Number number) {
      putSigned(number.longValue());
    } else if (value instanceof UUID uuid) {
      putUnsigned(uuid.getMostSignificantBits());
      putUnsigned(uuid.getLeastSignificantBits());
    } else if (value instanceof ByteBuffer bytes) {
      putBytes(ByteBuffers.toByteArray(bytes));
    } else {
      putBytes(value.toString().getBytes(UTF_8));
    }
  }

  /** Ends with two zeros and escapes a zero inside, so that a prefix sorts first. */
  private void putBytes(byte[] bytes) {
    for (int i = 0; i < bytes.length && length < MAX_LENGTH; i++) {
      put(bytes[i]);
      if (bytes[i] == 0) {
        put(1);
      }
    }
    put(0);
    put(0);
  }

  private void putSigned(long value) {
    putUnsigned(value ^ Long.MIN_VALUE);
  }

  private void putUnsigned(long value) {
    for (int shift = Long.SIZE - Byte.SIZE; shift >= 0; shift -= Byte.SIZE) {
      put((int) (value >>> shift));
    }
  }

  private void put(int value) {
    if (length < MAX_LENGTH) {
      key[length++] = (byte) (value ^ inversion);
    }
  }
}
