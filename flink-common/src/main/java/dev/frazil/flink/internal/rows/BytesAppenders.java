package dev.frazil.flink.internal.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.frazil.engine.batch.BytesVector;
import dev.frazil.engine.batch.StructVector;
import org.apache.flink.core.memory.MemorySegment;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.table.data.binary.BinarySection;
import org.apache.flink.table.data.binary.BinarySegmentUtils;
import org.apache.flink.table.data.binary.BinaryStringData;
import org.apache.flink.types.variant.BinaryVariant;
import org.apache.iceberg.types.Types;

/** The appenders of values that are stored as bytes. */
final class BytesAppenders {
  private BytesAppenders() {}

  private static void copy(BytesVector vector, int row, byte[] value) {
    vector.set(row, value, 0, value.length);
  }

  static final class Strings extends ValueAppender {
    private final BytesVector vector;

    Strings(Target target) {
      super(target);
      this.vector = (BytesVector) target.vector();
    }

    @Override
    void append(RowData from, int position, int row) {
      if (from instanceof BinaryRowData binary && BinaryRowData.LITTLE_ENDIAN) {
        appendFromSlot(binary, position, row);
        return;
      }
      BinaryStringData value = (BinaryStringData) from.getString(position);
      BinarySection section = value.getBinarySection();
      if (section == null) {
        // The JDK's encoder is vectorized; Flink's would also wrap its result in a new segment.
        copy(vector, row, value.getJavaObject().getBytes(UTF_8));
      } else {
        copySegments(section.getSegments(), section.getOffset(), section.getSizeInBytes(), row);
      }
    }

    /**
     * Saves the two objects of {@code getString}. A slot holds an offset and a length, or, with its
     * top bit set, a length in its top byte and up to seven bytes below.
     */
    private void appendFromSlot(BinaryRowData from, int position, int row) {
      long slot = from.getLong(position);
      if (slot >= 0) {
        copySegments(from.getSegments(), from.getOffset() + (int) (slot >> 32), (int) slot, row);
        return;
      }
      int length = (int) (slot >>> 56) & 0x7f;
      int start = take(row, length);
      byte[] data = vector.data();
      for (int i = 0; i < length; i++) {
        data[start + i] = (byte) (slot >>> (i << 3));
      }
    }

    private void copySegments(MemorySegment[] segments, int offset, int length, int row) {
      int start = take(row, length);
      if (segments.length > 1) {
        BinarySegmentUtils.copyToBytes(segments, offset, vector.data(), start, length);
      } else if (segments[0].isOffHeap()) {
        segments[0].get(offset, vector.data(), start, length);
      } else {
        // For short values this is much cheaper than the segment's own Unsafe copy.
        System.arraycopy(segments[0].getArray(), offset, vector.data(), start, length);
      }
    }

    private int take(int row, int length) {
      int start = vector.allocate(length);
      vector.starts()[row] = start;
      vector.lengths()[row] = length;
      return start;
    }
  }

  static final class Binaries extends ValueAppender {
    private static final int ANY_LENGTH = -1;
    private static final int UUID_LENGTH = 16;

    private final BytesVector vector;
    private final int length;

    Binaries(Target target) {
      super(target);
      this.vector = (BytesVector) target.vector();
      this.length =
          switch (target.type().typeId()) {
            case FIXED -> ((Types.FixedType) target.type()).length();
            case UUID -> UUID_LENGTH;
            default -> ANY_LENGTH;
          };
    }

    @Override
    void append(RowData from, int position, int row) {
      byte[] value = from.getBinary(position);
      if (length != ANY_LENGTH && value.length != length) {
        throw cannotHold("a value of " + value.length + " bytes");
      }
      copy(vector, row, value);
    }
  }

  /** Flink keeps variants in Parquet's encoding, as Iceberg does. */
  static final class Variants extends ValueAppender {
    private final BytesVector metadata;
    private final BytesVector values;

    Variants(Target target) {
      super(target);
      StructVector vector = (StructVector) target.vector();
      this.metadata = (BytesVector) vector.child(StructVector.VARIANT_METADATA);
      this.values = (BytesVector) vector.child(StructVector.VARIANT_VALUE);
    }

    @Override
    void append(RowData from, int position, int row) {
      BinaryVariant variant = (BinaryVariant) from.getVariant(position);
      copy(metadata, row, variant.getMetadata());
      copy(values, row, variant.getValue());
    }
  }
}
