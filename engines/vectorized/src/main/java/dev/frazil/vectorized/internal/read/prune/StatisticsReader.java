package dev.frazil.vectorized.internal.read.prune;

import static java.util.Objects.requireNonNull;
import static org.apache.parquet.format.Type.BOOLEAN;

import dev.frazil.engine.internal.VectorValues;
import dev.frazil.vectorized.internal.read.decode.LeafFormat;
import dev.frazil.vectorized.internal.read.decode.PageBytes;
import dev.frazil.vectorized.internal.read.decode.StoredType;
import dev.frazil.vectorized.internal.read.decode.StoredType.Meaning;
import dev.frazil.vectorized.internal.read.file.Footer;
import dev.frazil.vectorized.internal.read.file.SchemaNode;
import dev.frazil.vectorized.internal.read.file.UnreadableException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.iceberg.types.Type;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.Statistics;
import org.jspecify.annotations.Nullable;

/** Reads a leaf's statistics as values of its Iceberg type, and drops what cannot be trusted. */
final class StatisticsReader {
  private final LeafFormat format;
  private final boolean nullable;
  private final boolean signedNumbers;
  private final boolean ordered;

  StatisticsReader(Footer footer, SchemaNode leaf, LeafFormat format) {
    StoredType stored = format.stored();
    this.format = format;
    this.nullable = leaf.definition() > 0;
    this.signedNumbers = !stored.isBytes() && stored.meaning() != Meaning.UNSIGNED;
    this.ordered =
        (footer.hasColumnOrders() ? footer.hasTypeOrder(leaf) : signedNumbers)
            && sortsAsIceberg(stored, format.type(), footer.createdBy());
  }

  private static boolean sortsAsIceberg(StoredType stored, Type type, String writer) {
    if (stored.physical() == org.apache.parquet.format.Type.INT96
        || stored.meaning() == Meaning.OTHER
        || type.typeId() == Type.TypeID.UUID) {
      return false;
    }
    // Older releases of parquet-cpp compared the bytes of a decimal without its sign.
    return stored.meaning() != Meaning.DECIMAL
        || !stored.isBytes()
        || (type.typeId() == Type.TypeID.DECIMAL && !writer.startsWith("parquet-cpp"));
  }

  ValueRange ofChunk(ColumnMetaData chunk) {
    Statistics statistics = chunk.statistics;
    if (statistics == null) {
      return range(true, null, null);
    }
    boolean counted = statistics.isSetNull_count();
    if (nullable && counted && statistics.null_count == chunk.num_values) {
      return ValueRange.ALL_NULL;
    }
    boolean mayHaveNulls = !counted || statistics.null_count != 0;
    // The deprecated bounds compare everything as signed.
    return statistics.min_value == null && signedNumbers
        ? range(mayHaveNulls, statistics.min, statistics.max)
        : range(mayHaveNulls, statistics.min_value, statistics.max_value);
  }

  ValueRange ofPage(ColumnIndex index, int page, long rows) {
    long nulls = index.null_counts == null ? -1 : index.null_counts.get(page);
    if (index.null_pages.get(page)) {
      // Some writers mark a page as null when they have kept no statistics for it.
      return nullable && nulls == rows ? ValueRange.ALL_NULL : range(true, null, null);
    }
    return range(nulls != 0, index.min_values.get(page), index.max_values.get(page));
  }

  private ValueRange range(
      boolean mayHaveNulls, @Nullable ByteBuffer min, @Nullable ByteBuffer max) {
    return new ValueRange(nullable && mayHaveNulls, true, bound(min, -0.0f), bound(max, 0.0f));
  }

  /** Takes the zero to use, since writers do not tell the two apart. */
  private @Nullable Object bound(@Nullable ByteBuffer bytes, float zero) {
    if (bytes == null || !ordered) {
      return null;
    }
    Object value =
        switch (format.type().typeId()) {
          case STRING, BINARY, FIXED -> bytes;
          default -> decode(bytes);
        };
    if (value instanceof Float number) {
      return number.isNaN() ? null : Float.valueOf(number == 0 ? zero : number);
    }
    if (value instanceof Double number) {
      return number.isNaN() ? null : Double.valueOf(number == 0 ? zero : number);
    }
    return value;
  }

  private @Nullable Object decode(ByteBuffer bytes) {
    int width = format.stored().physical() == BOOLEAN ? 1 : format.stored().width();
    if (!bytes.hasRemaining() || (width > 0 && bytes.remaining() != width)) {
      return null;
    }
    ByteBuffer plain = ByteBuffer.allocate(Integer.BYTES + bytes.remaining() + PageBytes.SLACK);
    if (width == 0) {
      plain.order(ByteOrder.LITTLE_ENDIAN).putInt(bytes.remaining());
    }
    plain.put(bytes.duplicate());
    try {
      PageBytes page = new PageBytes(plain.array(), 0, plain.position());
      return requireNonNull(
          VectorValues.get(format.dictionary(page, 1).entries(), format.type(), 0));
    } catch (UnreadableException outOfRange) {
      // If the rows hold such a value too, reading them reports it.
      return null;
    }
  }
}
