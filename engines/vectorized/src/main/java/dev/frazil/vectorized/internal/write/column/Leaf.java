package dev.frazil.vectorized.internal.write.column;

import dev.frazil.vectorized.internal.LittleEndian;
import dev.frazil.vectorized.internal.write.encoding.BloomFilter;
import java.util.Arrays;
import java.util.List;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/**
 * A Parquet column, and what the table asks for it.
 *
 * @param name the full name in Iceberg's schema
 */
public record Leaf(
    String name,
    Type type,
    SchemaElement element,
    List<String> path,
    int maxDefinition,
    int maxRepetition,
    Options options) {

  /** The properties that can differ from column to column. */
  public record Options(
      boolean dictionary, boolean statistics, BloomFilter.@Nullable Sizing bloomFilter) {}

  /** Returns the bytes of one PLAIN value, or zero where each is led by its length. */
  int width() {
    return switch (element.getType()) {
      case BOOLEAN -> 1;
      case INT32, FLOAT -> Integer.BYTES;
      case INT64, DOUBLE -> Long.BYTES;
      case FIXED_LEN_BYTE_ARRAY -> element.getType_length();
      default -> 0;
    };
  }

  boolean isDecimal() {
    return type instanceof Types.DecimalType;
  }

  /** Compares two PLAIN values, without their lengths, in the column's sort order. */
  int compare(byte[] left, byte[] right) {
    return switch (element.getType()) {
      case INT32 -> Integer.compare(LittleEndian.intAt(left, 0), LittleEndian.intAt(right, 0));
      case INT64 -> Long.compare(LittleEndian.longAt(left, 0), LittleEndian.longAt(right, 0));
      case FLOAT, DOUBLE -> Double.compare(floatingPoint(left), floatingPoint(right));
      default ->
          isDecimal() && left[0] != right[0]
              ? Byte.compare(left[0], right[0])
              : Arrays.compareUnsigned(left, right);
    };
  }

  static double floatingPoint(byte[] plain) {
    return plain.length == Float.BYTES
        ? Float.intBitsToFloat(LittleEndian.intAt(plain, 0))
        : Double.longBitsToDouble(LittleEndian.longAt(plain, 0));
  }
}
