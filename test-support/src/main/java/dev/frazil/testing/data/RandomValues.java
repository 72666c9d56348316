package dev.frazil.testing.data;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.DateTimeUtil;
import org.apache.iceberg.variants.ShreddedObject;
import org.apache.iceberg.variants.ValueArray;
import org.apache.iceberg.variants.Variant;
import org.apache.iceberg.variants.VariantMetadata;
import org.apache.iceberg.variants.VariantValue;
import org.apache.iceberg.variants.Variants;

/** Single primitive and variant values, as generic records hold them. Years run from 1 to 9999. */
final class RandomValues {
  private static final long MICROS_PER_DAY = 86_400_000_000L;
  private static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay();
  private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();
  private static final long NANO_LIMIT = 9_200_000_000_000_000_000L;
  private static final int[] CODE_POINTS =
      "abcdefghijklmnopqrstuvwxyzABCXYZ0123456789 _-'/%éßжあ水ｚ😀𝄞".codePoints().toArray();
  private static final String HIGHEST = Character.toString(Character.MAX_CODE_POINT);
  private static final List<String> VARIANT_KEYS = List.of("a", "b", "name", "é");

  private final Random random;

  RandomValues(Random random) {
    this.random = random;
  }

  Object next(Type type, boolean extreme) {
    return switch (type.typeId()) {
      case BOOLEAN -> random.nextBoolean();
      case INTEGER ->
          extreme
              ? oneOf(Integer.MIN_VALUE, Integer.MAX_VALUE, 0, -1)
              : (Object) (random.nextInt() >> random.nextInt(32));
      case LONG ->
          extreme
              ? oneOf(Long.MIN_VALUE, Long.MAX_VALUE, 0L, -1L)
              : (Object) (random.nextLong() >> random.nextInt(64));
      case FLOAT -> extreme ? extremeFloat() : (Object) (float) (random.nextGaussian() * 1000);
      case DOUBLE -> extreme ? extremeDouble() : (Object) (random.nextGaussian() * 1e6);
      case DATE -> LocalDate.ofEpochDay(day(extreme));
      case TIME -> DateTimeUtil.timeFromMicros(microOfDay(extreme));
      case TIMESTAMP -> timestamp((Types.TimestampType) type, extreme);
      case TIMESTAMP_NANO -> timestamp((Types.TimestampNanoType) type, extreme);
      case STRING -> extreme ? extremeString() : string(random.nextInt(24));
      case UUID ->
          extreme
              ? oneOf(new UUID(0, 0), new UUID(-1, -1), new UUID(Long.MIN_VALUE, 0))
              : new UUID(random.nextLong(), random.nextLong());
      case FIXED -> bytes(((Types.FixedType) type).length(), extreme);
      case BINARY ->
          ByteBuffer.wrap(bytes(extreme ? oneOf(0, 20, 1500) : random.nextInt(24), extreme));
      case DECIMAL -> decimal((Types.DecimalType) type, extreme);
      case VARIANT -> variant();
      default -> throw new IllegalArgumentException("Cannot make values of type " + type);
    };
  }

  @SafeVarargs
  private <T> T oneOf(T... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private Float extremeFloat() {
    float sign = random.nextBoolean() ? 1 : -1;
    float value = oneOf(Float.NaN, 0f, Float.MIN_VALUE, Float.MAX_VALUE, Float.POSITIVE_INFINITY);
    return Float.isNaN(value) ? value : sign * value;
  }

  private Double extremeDouble() {
    double sign = random.nextBoolean() ? 1 : -1;
    double value =
        oneOf(Double.NaN, 0d, Double.MIN_VALUE, Double.MAX_VALUE, Double.POSITIVE_INFINITY);
    return Double.isNaN(value) ? value : sign * value;
  }

  private long day(boolean extreme) {
    return extreme ? oneOf(FIRST_DAY, LAST_DAY, 0L, -1L) : random.nextLong(-20_000, 30_000);
  }

  private long microOfDay(boolean extreme) {
    return extreme ? oneOf(0L, MICROS_PER_DAY - 1) : random.nextLong(MICROS_PER_DAY);
  }

  private Object timestamp(Types.TimestampType type, boolean extreme) {
    long micros = day(extreme) * MICROS_PER_DAY + microOfDay(extreme);
    return type.shouldAdjustToUTC()
        ? DateTimeUtil.timestamptzFromMicros(micros)
        : DateTimeUtil.timestampFromMicros(micros);
  }

  private Object timestamp(Types.TimestampNanoType type, boolean extreme) {
    long nanos = extreme ? oneOf(-NANO_LIMIT, NANO_LIMIT, 0L, -1L) : random.nextLong() >> 2;
    return type.shouldAdjustToUTC()
        ? DateTimeUtil.timestamptzFromNanos(nanos)
        : DateTimeUtil.timestampFromNanos(nanos);
  }

  private String extremeString() {
    return switch (random.nextInt(8)) {
      case 0, 1, 2 -> "";
      case 3 -> string(1000);
      case 4 -> HIGHEST.repeat(20);
      case 5 -> "😀".repeat(15) + HIGHEST + "tail";
      case 6 -> "\0" + string(20);
      default -> "a prefix that is longer than any truncated bound " + string(30);
    };
  }

  private String string(int length) {
    StringBuilder text = new StringBuilder();
    for (int index = 0; index < length; index++) {
      text.appendCodePoint(CODE_POINTS[random.nextInt(CODE_POINTS.length)]);
    }
    return text.toString();
  }

  private byte[] bytes(int length, boolean extreme) {
    byte[] bytes = new byte[length];
    if (extreme) {
      Arrays.fill(bytes, oneOf(0, 0x7F, 0x80, 0xFF).byteValue());
    } else {
      random.nextBytes(bytes);
    }
    return bytes;
  }

  private BigDecimal decimal(Types.DecimalType type, boolean extreme) {
    BigInteger limit = BigInteger.TEN.pow(type.precision());
    BigInteger size =
        extreme
            ? oneOf(limit.subtract(BigInteger.ONE), BigInteger.ZERO, BigInteger.ONE)
            : new BigInteger(1 + random.nextInt(limit.bitLength()), random).mod(limit);
    return new BigDecimal(random.nextBoolean() ? size : size.negate(), type.scale());
  }

  private Variant variant() {
    VariantMetadata metadata = Variants.metadata(VARIANT_KEYS);
    return Variant.of(metadata, variantValue(metadata, 2));
  }

  private VariantValue variantValue(VariantMetadata metadata, int depth) {
    return switch (random.nextInt(depth == 0 ? 8 : 13)) {
      case 0 -> Variants.ofNull();
      case 1 -> Variants.of(random.nextBoolean());
      case 2 -> Variants.of(random.nextInt());
      case 3 -> Variants.of(random.nextLong());
      case 4 -> Variants.of(random.nextGaussian());
      case 5 -> Variants.of(string(random.nextInt(80)));
      case 6 -> Variants.of(BigDecimal.valueOf(random.nextInt(1_000_000), 2));
      case 7 -> Variants.ofDate(random.nextInt(30_000));
      case 8, 9 -> {
        ValueArray array = Variants.array();
        for (int left = random.nextInt(4); left > 0; left--) {
          array.add(variantValue(metadata, depth - 1));
        }
        yield array;
      }
      default -> {
        ShreddedObject object = Variants.object(metadata);
        for (String key : VARIANT_KEYS) {
          if (random.nextBoolean()) {
            object.put(key, variantValue(metadata, depth - 1));
          }
        }
        yield object;
      }
    };
  }
}
