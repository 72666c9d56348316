package dev.frazil.vectorized.internal.read.decode;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.frazil.engine.batch.BytesVector;
import dev.frazil.engine.batch.LongVector;
import dev.frazil.engine.batch.Vector;
import java.io.IOException;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.values.ValuesWriter;
import org.apache.parquet.column.values.delta.DeltaBinaryPackingValuesWriterForLong;
import org.apache.parquet.column.values.plain.PlainValuesWriter;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridEncoder;
import org.apache.parquet.io.api.Binary;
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
import org.openjdk.jmh.annotations.Warmup;

/** Nanoseconds per value to decode a batch from pages that parquet-java has encoded. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Fork(2)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 3, time = 1)
@OperationsPerInvocation(DecoderBenchmark.VALUES)
public class DecoderBenchmark {
  static final int VALUES = 2048;
  private static final int PAGE_BYTES = 1 << 20;

  /** The width of a dictionary id, and of a delta. */
  @Param({"2", "12", "17"})
  public int bits;

  private final int[] block = new int[VALUES];
  private final LongVector longs = new LongVector();
  private final BytesVector strings = new BytesVector();
  private byte[] ids;
  private byte[] deltas;
  private byte[] plainLongs;
  private byte[] plainStrings;
  private Dictionary longDictionary;
  private Dictionary stringDictionary;

  @Setup
  public void encode() throws IOException {
    HeapByteBufferAllocator heap = HeapByteBufferAllocator.getInstance();
    RunLengthBitPackingHybridEncoder hybrid =
        new RunLengthBitPackingHybridEncoder(bits, VALUES, PAGE_BYTES, heap);
    ValuesWriter delta = new DeltaBinaryPackingValuesWriterForLong(VALUES, PAGE_BYTES, heap);
    ValuesWriter numbers = new PlainValuesWriter(VALUES, PAGE_BYTES, heap);
    ValuesWriter texts = new PlainValuesWriter(VALUES, PAGE_BYTES, heap);
    SplittableRandom random = new SplittableRandom(1);
    long sum = 0;
    for (int i = 0; i < VALUES; i++) {
      int id = random.nextInt(1 << bits);
      sum += id;
      hybrid.writeInt(id);
      delta.writeLong(sum);
      numbers.writeLong(sum);
      texts.writeBytes(Binary.fromString("value " + id));
    }
    ids = withSlack(hybrid.toBytes());
    deltas = withSlack(delta.getBytes());
    plainLongs = withSlack(numbers.getBytes());
    plainStrings = withSlack(texts.getBytes());
    longs.reserve(VALUES);
    strings.reserve(VALUES);
    makeDictionaries(1 << bits);
  }

  @Benchmark
  public int[] bitPacked() {
    new HybridDecoder(page(ids), bits).read(block, 0, VALUES);
    return block;
  }

  @Benchmark
  public Vector dictionaryLongs() {
    return read(
        new DictionaryDecoder(longDictionary, new HybridDecoder(page(ids), bits), block), longs);
  }

  @Benchmark
  public Vector dictionaryStrings() {
    return read(
        new DictionaryDecoder(stringDictionary, new HybridDecoder(page(ids), bits), block),
        strings);
  }

  @Benchmark
  public Vector plainLongs() {
    return read(new PlainDecoder(page(plainLongs), Long.BYTES), longs);
  }

  @Benchmark
  public Vector plainStrings() {
    return read(new PlainBytesDecoder(page(plainStrings)), strings);
  }

  @Benchmark
  public int skipPlainStrings() {
    PageBytes page = page(plainStrings);
    new PlainBytesDecoder(page).skip(VALUES);
    return page.remaining();
  }

  @Benchmark
  public Vector deltaLongs() {
    return read(new DeltaDecoder(page(deltas)), longs);
  }

  private void makeDictionaries(int size) {
    LongVector numbers = new LongVector();
    BytesVector texts = new BytesVector();
    numbers.reserve(size);
    texts.reserve(size);
    for (int id = 0; id < size; id++) {
      byte[] text = ("value " + id).getBytes(UTF_8);
      numbers.values()[id] = id;
      texts.set(id, text, 0, text.length);
    }
    longDictionary = new Dictionary(numbers, size);
    stringDictionary = new Dictionary(texts, size);
  }

  private static Vector read(ValueDecoder decoder, Vector out) {
    out.reset();
    decoder.read(out, 0, VALUES);
    return out;
  }

  private static byte[] withSlack(BytesInput encoded) throws IOException {
    return Arrays.copyOf(encoded.toByteArray(), (int) encoded.size() + PageBytes.SLACK);
  }

  private static PageBytes page(byte[] bytes) {
    return new PageBytes(bytes, 0, bytes.length - PageBytes.SLACK);
  }
}
