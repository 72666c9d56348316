package dev.frazil.vectorized.internal.write.encoding;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.OptionalInt;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import org.apache.parquet.format.CompressionCodec;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** Nanoseconds per value to encode a page of the default size. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Fork(2)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 3, time = 1)
@OperationsPerInvocation(EncoderBenchmark.VALUES)
public class EncoderBenchmark {
  static final int VALUES = 20_000;

  /** The values are drawn from two to the power of this. */
  @Param({"2", "12", "17"})
  public int bits;

  private final int[] drawn = new int[VALUES];
  private final long[] numbers = new long[VALUES];
  private final int[] starts = new int[VALUES + 1];
  private final ByteSink texts = new ByteSink();
  private final int[] ids = new int[VALUES];
  private final ByteSink out = new ByteSink();
  private final Compressor zstd = Compressor.of(CompressionCodec.ZSTD, OptionalInt.empty());

  @Setup
  public void draw() {
    SplittableRandom random = new SplittableRandom(1);
    for (int i = 0; i < VALUES; i++) {
      drawn[i] = random.nextInt(1 << bits);
      numbers[i] = 1_000L * drawn[i];
      byte[] text = ("value " + drawn[i]).getBytes(UTF_8);
      texts.write(text, 0, text.length);
      starts[i + 1] = texts.size();
    }
  }

  @TearDown
  public void close() {
    zstd.close();
  }

  @Benchmark
  public ByteSink bitPacked() {
    out.setSize(0);
    RunLengthEncoder.encode(drawn, VALUES, bits, out);
    return out;
  }

  @Benchmark
  public int[] dictionaryLongs() {
    new NumberDictionary(Long.BYTES).encode(numbers, VALUES, ids, 0);
    return ids;
  }

  @Benchmark
  public int[] dictionaryStrings() {
    BytesDictionary dictionary = new BytesDictionary();
    for (int i = 0; i < VALUES; i++) {
      ids[i] = dictionary.encode(texts.array(), starts[i], starts[i + 1] - starts[i]);
    }
    return ids;
  }

  @Benchmark
  public ByteSink zstdStrings() throws IOException {
    out.setSize(0);
    zstd.compress(texts, out);
    return out;
  }
}
