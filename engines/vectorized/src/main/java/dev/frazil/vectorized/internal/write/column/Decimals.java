package dev.frazil.vectorized.internal.write.column;

import dev.frazil.vectorized.internal.LittleEndian;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.apache.iceberg.types.Types;
import org.apache.parquet.format.Type;

/** Reads a decimal column's stored values, and refuses those that exceed its precision. */
public final class Decimals {
  private Decimals() {}

  public static BigInteger unscaled(Leaf leaf, byte[] plain) {
    if (leaf.element().getType() == Type.FIXED_LEN_BYTE_ARRAY) {
      return new BigInteger(plain);
    }
    return BigInteger.valueOf(
        plain.length == Integer.BYTES
            ? LittleEndian.intAt(plain, 0)
            : LittleEndian.longAt(plain, 0));
  }

  static void checkPrecision(Leaf leaf, BigInteger unscaled) {
    Types.DecimalType type = (Types.DecimalType) leaf.type();
    if (new BigDecimal(unscaled).precision() > type.precision()) {
      throw new IllegalArgumentException(
          "column %s is a %s, but a row has a value with more digits".formatted(leaf.name(), type));
    }
  }
}
