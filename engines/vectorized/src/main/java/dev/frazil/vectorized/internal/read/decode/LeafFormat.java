package dev.frazil.vectorized.internal.read.decode;

import static org.apache.parquet.format.Type.BOOLEAN;
import static org.apache.parquet.format.Type.BYTE_ARRAY;
import static org.apache.parquet.format.Type.FIXED_LEN_BYTE_ARRAY;
import static org.apache.parquet.format.Type.INT32;
import static org.apache.parquet.format.Type.INT64;

import dev.frazil.engine.batch.BooleanVector;
import dev.frazil.engine.batch.BytesVector;
import dev.frazil.engine.batch.DoubleVector;
import dev.frazil.engine.batch.FloatVector;
import dev.frazil.engine.batch.IntVector;
import dev.frazil.engine.batch.LongVector;
import dev.frazil.engine.batch.Vector;
import dev.frazil.vectorized.internal.read.file.Limits;
import dev.frazil.vectorized.internal.read.file.UnreadableException;
import org.apache.iceberg.types.Type;
import org.apache.parquet.format.Encoding;
import org.jspecify.annotations.Nullable;

/** A leaf's stored type and the Iceberg type that it is read as. It picks each page's decoder. */
public final class LeafFormat {
  private final StoredType stored;
  private final Type type;
  private final @Nullable Conversion conversion;

  /** Fails if the one type cannot be read as the other. */
  public LeafFormat(StoredType stored, Type type) {
    if (stored.physical() == FIXED_LEN_BYTE_ARRAY && stored.length() <= 0) {
      throw UnreadableException.damaged("its fixed length is " + stored.length());
    }
    this.stored = stored;
    this.type = type;
    this.conversion = Conversions.between(stored, type);
  }

  public StoredType stored() {
    return stored;
  }

  public Type type() {
    return type;
  }

  /** Returns whether values are the same in the file and in a vector. */
  public boolean isVerbatim() {
    return conversion == null;
  }

  /** Decodes PLAIN values into a vector of their own. */
  public Dictionary dictionary(PageBytes in, int size) {
    long leastBitsEach = stored.physical() == BOOLEAN ? 1 : 8L * Math.max(1, stored.width());
    if (size < 0 || size > 8L * in.remaining() / leastBitsEach) {
      throw UnreadableException.damaged(
          "a dictionary declares %d values in %d bytes".formatted(size, in.remaining()));
    }
    Limits.checkBytes((long) Long.BYTES * size, "a dictionary");
    Vector entries = Vector.of(type);
    entries.reserve(size);
    converted(plain(in)).read(entries, 0, size);
    return new Dictionary(entries, size);
  }

  /**
   * Returns the decoder for the values of a data page.
   *
   * @param maxCount how many values the page has with its nulls
   * @param block room that the decoder may use during a call
   */
  public ValueDecoder decoder(
      Encoding encoding, PageBytes in, int maxCount, @Nullable Dictionary dictionary, int[] block) {
    org.apache.parquet.format.Type physical = stored.physical();
    return switch (encoding) {
      case PLAIN -> converted(plain(in));
      case PLAIN_DICTIONARY, RLE_DICTIONARY -> {
        if (dictionary == null) {
          throw UnreadableException.damaged("a page refers to a dictionary that its chunk lacks");
        }
        yield new DictionaryDecoder(dictionary, new HybridDecoder(in, in.unsignedByte()), block);
      }
      case RLE -> {
        require(physical == BOOLEAN, encoding);
        yield new DictionaryDecoder(
            Dictionary.ofBooleans(), new HybridDecoder(in.lengthPrefixed(), 1), block);
      }
      case DELTA_BINARY_PACKED -> {
        require(physical == INT32 || physical == INT64, encoding);
        yield converted(new DeltaDecoder(in));
      }
      case DELTA_LENGTH_BYTE_ARRAY -> {
        require(physical == BYTE_ARRAY, encoding);
        yield converted(new DeltaLengthDecoder(in, maxCount));
      }
      case DELTA_BYTE_ARRAY -> {
        require(stored.isBytes(), encoding);
        yield converted(new DeltaPrefixDecoder(in, maxCount, stored.width()));
      }
      case BYTE_STREAM_SPLIT -> {
        require(stored.width() > 0, encoding);
        yield converted(PlainDecoder.ofSplitStreams(in, stored.width()));
      }
      default -> throw UnreadableException.unsupported("the encoding " + encoding + " for values");
    };
  }

  private void require(boolean possible, Encoding encoding) {
    if (!possible) {
      throw UnreadableException.damaged("a page of " + stored + " has the encoding " + encoding);
    }
  }

  private ValueDecoder plain(PageBytes in) {
    return switch (stored.physical()) {
      case BOOLEAN -> new PlainBooleanDecoder(in);
      case BYTE_ARRAY -> new PlainBytesDecoder(in);
      default -> new PlainDecoder(in, stored.width());
    };
  }

  private ValueDecoder converted(ValueDecoder decoder) {
    return conversion == null ? decoder : new ConvertingDecoder(decoder, scratch(), conversion);
  }

  private Vector scratch() {
    return switch (stored.physical()) {
      case BOOLEAN -> new BooleanVector();
      case INT32 -> new IntVector();
      case INT64 -> new LongVector();
      case FLOAT -> new FloatVector();
      case DOUBLE -> new DoubleVector();
      case INT96, BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> new BytesVector();
    };
  }
}
