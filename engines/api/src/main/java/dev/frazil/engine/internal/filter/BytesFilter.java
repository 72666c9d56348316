package dev.frazil.engine.internal.filter;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.frazil.engine.batch.BytesVector;
import dev.frazil.engine.batch.Vector;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.apache.iceberg.expressions.BoundPredicate;
import org.apache.iceberg.expressions.Expression.Operation;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.UUIDUtil;

/** Filters strings, binaries, UUIDs and long decimals by comparing their bytes in place. */
final class BytesFilter implements ValueFilter {
  private final Operation op;
  private final Order order;
  private final byte[][] sortedLiterals;

  private BytesFilter(Operation op, Order order, byte[][] sortedLiterals) {
    this.op = op;
    this.order = order;
    this.sortedLiterals = sortedLiterals;
  }

  /** Returns empty if a literal has no form in the column's bytes. */
  static Optional<ValueFilter> of(BoundPredicate<?> predicate) {
    Type type = predicate.ref().type();
    Collection<?> values =
        predicate.isSetPredicate()
            ? predicate.asSetPredicate().literalSet()
            : List.of(predicate.asLiteralPredicate().literal().value());
    List<byte[]> literals = new ArrayList<>();
    for (Object value : values) {
      Optional<byte[]> bytes = encode(type, value, predicate.isSetPredicate());
      if (bytes.isEmpty()) {
        return Optional.empty();
      }
      literals.add(bytes.get());
    }
    Order order =
        switch (type.typeId()) {
          case UUID -> Order.SIGNED_HALVES;
          case DECIMAL -> Order.TWOS_COMPLEMENT;
          default -> Order.UNSIGNED;
        };
    literals.sort((left, right) -> order.compare(left, 0, left.length, right));
    return Optional.of(new BytesFilter(predicate.op(), order, literals.toArray(byte[][]::new)));
  }

  private static Optional<byte[]> encode(Type type, Object value, boolean inSet) {
    if (value instanceof BigDecimal decimal) {
      int scale = ((Types.DecimalType) type).scale();
      // Iceberg tests membership with equals, which tells decimals of different scales apart.
      return (inSet ? decimal.scale() == scale : decimal.scale() <= scale)
          ? Optional.of(decimal.setScale(scale).unscaledValue().toByteArray())
          : Optional.empty();
    }
    if (value instanceof CharSequence text) {
      return UTF_8.newEncoder().canEncode(text)
          ? Optional.of(text.toString().getBytes(UTF_8))
          : Optional.empty();
    }
    return Optional.of(
        value instanceof UUID uuid
            ? UUIDUtil.convert(uuid)
            : ByteBuffers.toByteArray((ByteBuffer) value));
  }

  @Override
  public int select(Vector vector, int[] rows, int count) {
    BytesVector bytes = (BytesVector) vector;
    byte[] data = bytes.data();
    int[] starts = bytes.starts();
    int[] lengths = bytes.lengths();
    int kept = 0;
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      rows[kept] = row;
      kept += matches(data, starts[row], lengths[row]) ? 1 : 0;
    }
    return kept;
  }

  private boolean matches(byte[] data, int start, int length) {
    return switch (op) {
      case EQ, IN -> isLiteral(data, start, length);
      case NOT_EQ, NOT_IN -> !isLiteral(data, start, length);
      case LT -> order.compare(data, start, length, sortedLiterals[0]) < 0;
      case LT_EQ -> order.compare(data, start, length, sortedLiterals[0]) <= 0;
      case GT -> order.compare(data, start, length, sortedLiterals[0]) > 0;
      case GT_EQ -> order.compare(data, start, length, sortedLiterals[0]) >= 0;
      case STARTS_WITH -> startsWithLiteral(data, start, length);
      case NOT_STARTS_WITH -> !startsWithLiteral(data, start, length);
      default -> throw new UnsupportedOperationException("Cannot filter bytes with " + op);
    };
  }

  private boolean isLiteral(byte[] data, int start, int length) {
    int low = 0;
    int high = sortedLiterals.length - 1;
    while (low <= high) {
      int middle = (low + high) >>> 1;
      int comparison = order.compare(data, start, length, sortedLiterals[middle]);
      if (comparison == 0) {
        return true;
      } else if (comparison < 0) {
        high = middle - 1;
      } else {
        low = middle + 1;
      }
    }
    return false;
  }

  private boolean startsWithLiteral(byte[] data, int start, int length) {
    byte[] prefix = sortedLiterals[0];
    return length >= prefix.length
        && Arrays.equals(data, start, start + prefix.length, prefix, 0, prefix.length);
  }

  private enum Order {
    UNSIGNED {
      @Override
      int compare(byte[] data, int start, int length, byte[] literal) {
        return Arrays.compareUnsigned(data, start, start + length, literal, 0, literal.length);
      }
    },
    /** The order of {@link UUID#compareTo}, which Iceberg's expressions use. */
    SIGNED_HALVES {
      @Override
      int compare(byte[] data, int start, int length, byte[] literal) {
        int at = Arrays.mismatch(data, start, start + length, literal, 0, literal.length);
        if (at < 0) {
          return 0;
        }
        return at % Long.BYTES == 0
            ? Byte.compare(data[start + at], literal[at])
            : Byte.compareUnsigned(data[start + at], literal[at]);
      }
    },
    TWOS_COMPLEMENT {
      @Override
      int compare(byte[] data, int start, int length, byte[] literal) {
        int width = Math.max(length, literal.length);
        for (int at = 0; at < width; at++) {
          byte left = extended(data, start, at - (width - length));
          byte right = extended(literal, 0, at - (width - literal.length));
          if (left != right) {
            return at == 0 ? Byte.compare(left, right) : Byte.compareUnsigned(left, right);
          }
        }
        return 0;
      }

      private static byte extended(byte[] bytes, int start, int index) {
        return index < 0 ? (byte) (bytes[start] >> 7) : bytes[start + index];
      }
    };

    abstract int compare(byte[] data, int start, int length, byte[] literal);
  }
}
