package dev.frazil.vectorized.internal.read.prune;

import dev.frazil.io.ByteRange;
import dev.frazil.vectorized.internal.BloomBlocks;
import dev.frazil.vectorized.internal.LittleEndian;
import dev.frazil.vectorized.internal.XxHash64;
import dev.frazil.vectorized.internal.read.decode.LeafFormat;
import dev.frazil.vectorized.internal.read.decode.StoredType;
import dev.frazil.vectorized.internal.read.file.ByteInput;
import dev.frazil.vectorized.internal.read.file.Footer;
import dev.frazil.vectorized.internal.read.file.Limits;
import dev.frazil.vectorized.internal.read.file.ThriftReader;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.UUID;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.UUIDUtil;
import org.apache.parquet.format.BloomFilterHeader;
import org.apache.parquet.format.ColumnMetaData;
import org.jspecify.annotations.Nullable;

/** Looks a test's literals up in a chunk's bloom filter. */
final class BloomLookup {
  /** A filter of the usual largest size, and its header. Older files do not state the length. */
  private static final int GUESSED_BYTES = (1 << 20) + 64;

  private static final int BLOCK_BYTES = BloomBlocks.WORDS * Integer.BYTES;

  private BloomLookup() {}

  /** Returns the filter's range, or null if there is none that is worth its bytes. */
  static @Nullable ByteRange range(Footer footer, ColumnMetaData chunk) {
    long offset = chunk.bloom_filter_offset;
    if (offset <= 0) {
      return null;
    }
    long length =
        chunk.isSetBloom_filter_length()
            ? chunk.bloom_filter_length
            : Math.min(GUESSED_BYTES, footer.bytesAfter(offset));
    return length > Math.max(GUESSED_BYTES, chunk.total_compressed_size)
            || length > Limits.MAX_BYTES
        ? null
        : footer.range(offset, length, "a bloom filter");
  }

  /** Returns false only if the chunk holds none of the literals. */
  static boolean mayHold(byte[] filter, LeafTest test) {
    ByteInput input = ByteInput.of(filter);
    BloomFilterHeader header =
        new ThriftReader(input).read(new BloomFilterHeader(), "a bloom filter");
    if (!header.algorithm.isSetBLOCK()
        || !header.hash.isSetXXHASH()
        || !header.compression.isSetUNCOMPRESSED()
        || header.numBytes <= 0
        || header.numBytes % BLOCK_BYTES != 0
        || header.numBytes > input.remaining()) {
      return true;
    }
    for (Object literal : test.literals()) {
      byte[] plain = plain(literal, test.format());
      if (plain == null
          || hasBits(
              filter, input.position(), header.numBytes, XxHash64.hash(plain, 0, plain.length))) {
        return true;
      }
    }
    return false;
  }

  private static boolean hasBits(byte[] filter, int start, int length, long hash) {
    int first = BloomBlocks.firstWord(hash, length / Integer.BYTES);
    for (int word = 0; word < BloomBlocks.WORDS; word++) {
      int bits = LittleEndian.intAt(filter, start + (first + word) * Integer.BYTES);
      if ((bits & BloomBlocks.bit(hash, word)) == 0) {
        return false;
      }
    }
    return true;
  }

  /** Returns the bytes that a writer hashed for the value, or null if there may be several. */
  private static byte @Nullable [] plain(Object literal, LeafFormat format) {
    StoredType stored = format.stored();
    if (literal instanceof BigDecimal decimal) {
      BigInteger unscaled = decimal.setScale(stored.scale(), RoundingMode.DOWN).unscaledValue();
      return switch (stored.physical()) {
        case INT32, INT64 -> littleEndian(unscaled.longValue(), stored.width());
        case FIXED_LEN_BYTE_ARRAY -> bigEndian(unscaled, stored.width());
        default -> null;
      };
    }
    if (literal instanceof Long number && format.type().typeId() == Type.TypeID.LONG) {
      return littleEndian(number, stored.width());
    }
    if (!format.isVerbatim()) {
      return null;
    }
    if (literal instanceof Float number) {
      return littleEndian(Float.floatToIntBits(number), Float.BYTES);
    }
    if (literal instanceof Double number) {
      return littleEndian(Double.doubleToLongBits(number), Double.BYTES);
    }
    if (literal instanceof Number number) {
      return littleEndian(number.longValue(), stored.width());
    }
    if (literal instanceof UUID uuid) {
      return UUIDUtil.convert(uuid);
    }
    return literal instanceof ByteBuffer bytes ? ByteBuffers.toByteArray(bytes) : null;
  }

  /** A number that does not fit is in no row, so whichever answer its low bytes get is safe. */
  private static byte[] littleEndian(long number, int width) {
    byte[] bytes = new byte[Long.BYTES];
    LittleEndian.putLong(bytes, 0, number);
    return Arrays.copyOf(bytes, width);
  }

  private static byte[] bigEndian(BigInteger number, int width) {
    byte[] bytes = new byte[width];
    for (int place = 0; place < width; place++) {
      bytes[width - 1 - place] = number.shiftRight(Byte.SIZE * place).byteValue();
    }
    return bytes;
  }
}
