package dev.frazil.vectorized.internal.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** The files of the parquet-testing project, with parquet-java as the judge. */
class FileCorpusTest {
  private static final Set<String> DAMAGED =
      Set.of("datapage_v1-corrupt-checksum", "rle-dict-uncompressed-corrupt-checksum");

  /** parquet-java needs another library for these, and judges their twin in another codec. */
  private static final Map<String, String> TWINS =
      Map.of(
          "hadoop_lz4_compressed",
          "lz4_raw_compressed",
          "non_hadoop_lz4_compressed",
          "lz4_raw_compressed");

  /** parquet-java fails on these, and each has a test of its own. */
  private static final Set<String> UNJUDGED =
      Set.of("nation.dict-malformed", "unknown-logical-type");

  private static Path corpus() {
    String corpus = System.getProperty("frazil.corpus");
    assumeTrue(corpus != null, "Set -Dfrazil.corpus to the folder of public test files");
    return Path.of(corpus, "parquet");
  }

  private static Path file(String name) {
    return corpus().resolve(name + ".parquet");
  }

  @TestFactory
  Stream<DynamicTest> decodesAsParquetJavaDoes() throws IOException {
    try (Stream<Path> files = Files.list(corpus())) {
      List<String> names =
          files
              .map(path -> path.getFileName().toString())
              .filter(name -> name.endsWith(".parquet"))
              .map(name -> name.replaceFirst("\\.parquet$", ""))
              .filter(name -> !UNJUDGED.contains(name))
              .sorted()
              .toList();
      assertThat(names).isNotEmpty();
      return names.stream().map(name -> dynamicTest(name, () -> check(name)));
    }
  }

  private static void check(String name) throws IOException {
    ParquetJava judge = new ParquetJava(file(TWINS.getOrDefault(name, name)));
    ReadOf read = new ReadOf(file(name), judge.schema()).byName();
    if (DAMAGED.contains(name)) {
      assertThatThrownBy(read::rows).hasMessageContainingAll(name, "checksum");
      return;
    }
    List<List<Object>> expected = judge.rows();
    assertThat(read.rows()).as(name).isEqualTo(expected);
    int start = expected.size() * 2 / 3;
    assertThat(read.from(start).batchRows(7).rows())
        .as(name)
        .isEqualTo(expected.subList(start, expected.size()));
  }

  @Test
  void readsChunksWhoseSizeLeavesOutTheDictionarysHeader() throws IOException {
    Schema schema =
        new Schema(
            Types.NestedField.optional(1, "nation_key", Types.IntegerType.get()),
            Types.NestedField.optional(2, "name", Types.StringType.get()),
            Types.NestedField.optional(3, "region_key", Types.IntegerType.get()),
            Types.NestedField.optional(4, "comment_col", Types.StringType.get()));

    assertThat(new ReadOf(file("nation.dict-malformed"), schema).byName().rows())
        .hasSize(25)
        .allMatch(row -> row.get(3) != null)
        .map(row -> row.subList(0, 3))
        .startsWith(List.of(0, "ALGERIA", 0))
        .endsWith(List.of(24, "UNITED STATES", 1));
  }

  @Test
  void readsTheBytesUnderAnUnknownLogicalType() throws IOException {
    Schema schema = column("column with unknown type", Types.StringType.get());

    assertThat(new ReadOf(file("unknown-logical-type"), schema).byName().rows())
        .extracting(row -> row.get(0))
        .containsExactly("unknown string 1", "unknown string 2", "unknown string 3");
  }

  @Test
  void readsSparksTimestampsBeyondTheRangeOfNanoseconds() throws IOException {
    Path path = file("int96_from_spark");

    assertThat(new ReadOf(path, column("a", Types.TimestampType.withZone())).byName().rows())
        .extracting(row -> row.get(0))
        .isEqualTo(
            Arrays.asList(
                1704141296123456L,
                1704070800000000L,
                253402225200000000L,
                1735599600000000L,
                null,
                9089380393200000000L));
    assertThatThrownBy(
            new ReadOf(path, column("a", Types.TimestampNanoType.withZone())).byName()::rows)
        .hasMessageContainingAll("int96_from_spark", "outside the range of timestamp_ns");
  }

  @Test
  void refusesHalfFloatsAsFloats() throws IOException {
    ReadOf read = new ReadOf(file("float16_nonzeros_and_nans"), column("x", Types.FloatType.get()));

    assertThatThrownBy(read.byName()::rows)
        .hasMessageContainingAll("float16_nonzeros_and_nans", "column x", "outside Iceberg's");
  }

  @Test
  void keepsTheRowsBehindANanBound() throws IOException {
    ReadOf read = new ReadOf(file("nan_in_stats"), column("x", Types.DoubleType.get())).byName();

    assertThat(read.where(Expressions.equal("x", 1.0)).rows()).containsExactly(List.of(1.0));
    assertThat(read.where(Expressions.greaterThan("x", 1.0)).rows())
        .containsExactly(List.of(Double.NaN));
  }

  @Test
  void usesABloomFilterOfUnstatedLength() throws IOException {
    Path path = file("data_index_bloom_encoding_stats");
    Schema schema = column("String", Types.StringType.get());
    ReadOf absent = new ReadOf(path, schema).byName().where(Expressions.equal("String", "cat"));

    assertThat(absent.rows()).isEmpty();
    assertThat(absent.decodedRows()).isZero();
    assertThat(new ReadOf(path, schema).byName().where(Expressions.equal("String", "dog")).rows())
        .containsExactly(List.of("dog"));
  }

  private static Schema column(String name, Type type) {
    return new Schema(Types.NestedField.optional(1, name, type));
  }
}
