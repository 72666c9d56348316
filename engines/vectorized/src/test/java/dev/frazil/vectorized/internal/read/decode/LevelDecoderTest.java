package dev.frazil.vectorized.internal.read.decode;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.values.bitpacking.ByteBitPackingValuesWriter;
import org.apache.parquet.column.values.bitpacking.Packer;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridEncoder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The bit widths and the encoding that files of a test's size do not reach. */
class LevelDecoderTest {
  static IntStream widths() {
    return IntStream.rangeClosed(0, 32);
  }

  @ParameterizedTest
  @MethodSource("widths")
  void readsParquetJavasRuns(int width) throws IOException {
    int[] values = values(width);
    try (RunLengthBitPackingHybridEncoder encoder =
        new RunLengthBitPackingHybridEncoder(width, 64, 1 << 20, new HeapByteBufferAllocator())) {
      for (int value : values) {
        encoder.writeInt(value);
      }
      assertReads(new HybridDecoder(page(encoder.toBytes().toByteArray()), width), values);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 5, 8})
  void readsTheDeprecatedBitPacking(int width) throws IOException {
    int[] values = values(width);
    ByteBitPackingValuesWriter writer =
        new ByteBitPackingValuesWriter((1 << width) - 1, Packer.BIG_ENDIAN);
    Arrays.stream(values).forEach(writer::writeInteger);
    PageBytes page = page(writer.getBytes().toByteArray());

    assertReads(new BitPackedLevels(page, width, values.length), values);
    assertThat(page.remaining()).isZero();
  }

  private static int[] values(int width) {
    Random random = new Random(width);
    int[] values = new int[1003];
    for (int i = 0; i < values.length; i++) {
      values[i] = i % 100 > 70 ? values[i - 1] : (int) (random.nextLong() & ((1L << width) - 1));
    }
    return values;
  }

  private static PageBytes page(byte[] bytes) {
    byte[] padded = Arrays.copyOf(bytes, bytes.length + PageBytes.SLACK);
    Arrays.fill(padded, bytes.length, padded.length, (byte) -1);
    return new PageBytes(padded, 0, bytes.length);
  }

  private static void assertReads(LevelDecoder decoder, int[] expected) {
    int[] values = new int[expected.length];
    for (int at = 0; at < values.length; at += 13) {
      decoder.read(values, at, Math.min(13, values.length - at));
    }
    assertThat(values).isEqualTo(expected);
  }
}
