package dev.frazil.vectorized.internal.read;

import static java.util.function.UnaryOperator.identity;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.io.api.Binary;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What other writers put into Parquet, and Iceberg's own does not. */
class ForeignFilesTest {
  private static final Type MICROS = Types.TimestampType.withoutZone();
  private static final Type NANOS = Types.TimestampNanoType.withoutZone();

  @TempDir Path folder;

  /** A stored value, the type that it is read as, and the value or the error that results. */
  record Case(String column, Consumer<Group> value, Type type, Object expected) {
    @Override
    public String toString() {
      return column + " as " + type;
    }
  }

  private static Case of(String column, int value, Type type, Object expected) {
    return new Case(column, row -> row.add(0, value), type, expected);
  }

  private static Case of(String column, long value, Type type, Object expected) {
    return new Case(column, row -> row.add(0, value), type, expected);
  }

  private static Case of(String column, Binary value, Type type, Object expected) {
    return new Case(column, row -> row.add(0, value), type, expected);
  }

  private static Binary bytes(int... values) {
    byte[] bytes = new byte[values.length];
    for (int i = 0; i < values.length; i++) {
      bytes[i] = (byte) values[i];
    }
    return Binary.fromConstantByteArray(bytes);
  }

  static Stream<Case> conversions() {
    Binary lastNanoOf1969 = new NanoTime(2_440_587, 86_399_999_999_999L).toBinary();
    return Stream.of(
        of("int32 x", -7, Types.LongType.get(), -7L),
        of("int32 x (INTEGER(8,false))", 200, Types.IntegerType.get(), 200),
        of("int32 x (INTEGER(32,false))", -1, Types.LongType.get(), 4294967295L),
        of("int64 x (INTEGER(64,false))", 5L, Types.LongType.get(), 5L),
        of(
            "int64 x (INTEGER(64,false))",
            -1L,
            decimal(20, 0),
            new BigDecimal("18446744073709551615")),
        new Case("float x", row -> row.add(0, 0.1f), Types.DoubleType.get(), (double) 0.1f),
        of("int32 x (TIME(MILLIS,false))", 86_399_999, Types.TimeType.get(), 86_399_999_000L),
        of("int64 x (TIME(NANOS,false))", 1_999L, Types.TimeType.get(), 1L),
        of("int64 x (TIMESTAMP(MILLIS,false))", -3L, MICROS, -3_000L),
        of("int64 x (TIMESTAMP(MILLIS,false))", -3L, NANOS, -3_000_000L),
        of("int64 x (TIMESTAMP(MICROS,false))", 3L, NANOS, 3_000L),
        of("int64 x (TIMESTAMP(NANOS,false))", -1L, MICROS, -1L),
        of("int96 x", lastNanoOf1969, MICROS, -1L),
        of("int96 x", lastNanoOf1969, NANOS, -1L),
        of("int32 x (DATE)", -2, MICROS, -172_800_000_000L),
        of("int32 x (DATE)", 2, NANOS, 172_800_000_000_000L),
        of("int32 x (DECIMAL(5,2))", -1, decimal(18, 2), new BigDecimal("-0.01")),
        of("int32 x (DECIMAL(5,2))", -1, decimal(38, 2), new BigDecimal("-0.01")),
        of("binary x (DECIMAL(9,2))", bytes(0xFF, 0x7F), decimal(9, 2), new BigDecimal("-1.29")),
        of(
            "fixed_len_byte_array(10) x (DECIMAL(18,0))",
            bytes(-1, -1, -1, -1, -1, -1, -1, -1, -1, -2),
            decimal(18, 0),
            new BigDecimal("-2")),
        of("binary x", Binary.fromString("é"), Types.StringType.get(), "é"));
  }

  static Stream<Case> refusals() {
    return Stream.of(
        of("int64 x", 1L, Types.IntegerType.get(), "INT64, which cannot be read as int"),
        of("int32 x", 1, Types.StringType.get(), "cannot be read as string"),
        of("int32 x", 1, Types.ListType.ofOptional(2, Types.IntegerType.get()), "as list<int>"),
        of("int32 x (DECIMAL(5,2))", 1, decimal(9, 3), "DECIMAL(5, 2)"),
        of("int32 x (DECIMAL(5,2))", 1, decimal(4, 2), "DECIMAL(5, 2)"),
        of("int32 x (DECIMAL(5,2))", 1, Types.IntegerType.get(), "DECIMAL(5, 2)"),
        of("fixed_len_byte_array(2) x", bytes(1, 2), Types.UUIDType.get(), "as uuid"),
        of("int32 x (INTEGER(32,false))", -1, Types.IntegerType.get(), "range of int"),
        of("int64 x (INTEGER(64,false))", -1L, Types.LongType.get(), "range of long"),
        of("int64 x (TIMESTAMP(MICROS,false))", 1L << 60, NANOS, "range of timestamp_ns"));
  }

  private static Type decimal(int precision, int scale) {
    return Types.DecimalType.of(precision, scale);
  }

  private ReadOf read(Case of, boolean dictionary) throws IOException {
    Path path =
        ParquetJava.write(
            folder,
            "optional " + of.column() + " = 1;",
            40,
            options -> options.withDictionaryEncoding(dictionary).withBloomFilterEnabled(true),
            (row, number) -> {
              if (number > 0) {
                of.value().accept(row);
              }
            });
    return new ReadOf(path, new Schema(optional(1, "x", of.type())));
  }

  @ParameterizedTest
  @MethodSource("conversions")
  void convertsValuesAndTheirStatistics(Case of) throws IOException {
    for (boolean dictionary : List.of(true, false)) {
      ReadOf read = read(of, dictionary);
      assertThat(read.rows().subList(0, 3))
          .extracting(row -> row.get(0))
          .containsExactly(null, of.expected(), of.expected());

      Object literal =
          of.type().equals(NANOS) ? Expressions.nanos((Long) of.expected()) : of.expected();
      assertThat(read.where(Expressions.equal("x", literal)).rows()).hasSize(39);
    }
  }

  @ParameterizedTest
  @MethodSource("refusals")
  void refusesWhatItCannotConvert(Case of) throws IOException {
    assertThatThrownBy(read(of, false)::rows)
        .isInstanceOf(IOException.class)
        .hasMessageContainingAll("data.parquet", "column x", (String) of.expected());
  }

  @Test
  void prunesNotInByEqualsAsIcebergsEvaluatorDoes() throws IOException {
    Path path =
        ParquetJava.write(
            folder,
            "required int32 x (DECIMAL(5,2)) = 1;",
            3,
            identity(),
            (row, n) -> row.add(0, 100));
    ReadOf read = new ReadOf(path, new Schema(optional(1, "x", decimal(5, 2))));

    assertThat(read.where(Expressions.notIn("x", new BigDecimal("1.00"), BigDecimal.TEN)).rows())
        .isEmpty();
    assertThat(read.decodedRows()).isZero();
    assertThat(read.where(Expressions.notIn("x", BigDecimal.ONE, BigDecimal.TEN)).rows())
        .hasSize(3);
  }

  @ParameterizedTest
  @EnumSource(WriterVersion.class)
  void readsSplitStreamsAndDeltasOfEveryWidth(WriterVersion version) throws IOException {
    Random random = new Random(1);
    Path path =
        ParquetJava.write(
            folder,
            """
            optional float f; required double d; optional int32 i; required int64 l;
            optional binary s; required fixed_len_byte_array(3) x; optional boolean b;
            """,
            130 * 65,
            options ->
                options
                    .withWriterVersion(version)
                    .withDictionaryEncoding(false)
                    .withByteStreamSplitEncoding(true)
                    .withPageRowCountLimit(1000),
            (row, number) -> {
              long bits = random.nextLong() >> (number / 130);
              row.append("d", random.nextGaussian()).append("l", bits);
              row.append("x", bytes(number >> 8, number >> 4, number >> 2));
              if (random.nextInt(5) > 0) {
                row.append("f", random.nextFloat()).append("i", (int) (bits >> 32));
                row.append("s", "k".repeat(random.nextInt(99))).append("b", number % 300 < 150);
              }
            });
    assertAgreesWithParquetJava(path);
  }

  @ParameterizedTest
  @EnumSource(WriterVersion.class)
  void readsTheListsAndMapsOfOlderWriters(WriterVersion version) throws IOException {
    Random random = new Random(2);
    Path path =
        ParquetJava.write(
            folder,
            """
            repeated int32 bare;
            repeated group bare_structs { optional int32 v; repeated int32 w; }
            optional group two_level (LIST) { repeated int32 element; }
            optional group pairs (LIST) { repeated group element { required int32 v; optional int32 w; } }
            optional group avro (LIST) { repeated group array { required int32 v; } }
            optional group thrift (LIST) { repeated group thrift_tuple { required int32 v; } }
            optional group hive (LIST) { repeated group bag { optional int32 array_element; } }
            optional group lists (LIST) { repeated group array (LIST) { repeated int32 array; } }
            optional group m (MAP_KEY_VALUE) { repeated group map { required int32 k; optional int32 v; } }
            """,
            2000,
            options -> options.withWriterVersion(version).withPageRowCountLimit(100),
            (row, number) -> fill(row, random));
    assertAgreesWithParquetJava(path);
  }

  private static void fill(Group group, Random random) {
    for (org.apache.parquet.schema.Type field : group.getType().getFields()) {
      int count =
          switch (field.getRepetition()) {
            case REQUIRED -> 1;
            case OPTIONAL -> random.nextInt(4) == 0 ? 0 : 1;
            case REPEATED -> random.nextInt(4);
          };
      for (int i = 0; i < count; i++) {
        if (field.isPrimitive()) {
          group.add(field.getName(), random.nextInt());
        } else {
          fill(group.addGroup(field.getName()), random);
        }
      }
    }
  }

  private static void assertAgreesWithParquetJava(Path path) throws IOException {
    ParquetJava judge = new ParquetJava(path);
    List<List<Object>> expected = judge.rows();
    ReadOf read = new ReadOf(path, judge.schema()).byName();

    assertThat(read.rows()).isEqualTo(expected);
    assertThat(read.from(1234).batchRows(77).rows())
        .isEqualTo(expected.subList(1234, expected.size()));
  }

  @Test
  void knowsWhichStructsAreNullWhenNoneOfTheirFieldsIsRead() throws IOException {
    Path path =
        ParquetJava.write(
            folder,
            """
            optional group s = 1 { optional int32 old = 2; }
            optional group l (LIST) = 3 {
              repeated group list { optional group element = 4 { repeated int32 old = 5; } } }
            """,
            2,
            identity(),
            (row, number) -> {
              if (number == 1) {
                row.addGroup("s");
                Group list = row.addGroup("l");
                list.addGroup("list").addGroup("element").append("old", 1).append("old", 2);
                list.addGroup("list");
              }
            });
    Types.NestedField added =
        optional("added")
            .withId(9)
            .ofType(Types.IntegerType.get())
            .withInitialDefault(Expressions.lit(42))
            .build();
    Schema schema =
        new Schema(
            optional(1, "s", Types.StructType.of(added)),
            optional(
                3,
                "l",
                Types.ListType.ofOptional(4, Types.StructType.of(optional(10, "n", MICROS)))));

    assertThat(new ReadOf(path, schema).rows())
        .containsExactly(
            Arrays.asList(null, null),
            List.of(List.of(42), Arrays.asList(Arrays.asList((Object) null), null)));
  }

  @Test
  void matchesColumnsByPositionWithNeitherIdsNorAMapping() throws IOException {
    Path path =
        ParquetJava.write(
            folder,
            "required int32 a; required int32 b; required group c { required int32 d; }",
            1,
            identity(),
            (row, number) -> row.append("a", 1).append("b", 2).addGroup("c").append("d", 3));
    Types.NestedField struct =
        optional(3, "c", Types.StructType.of(optional(4, "d", Types.IntegerType.get())));

    assertThat(new ReadOf(path, new Schema(optional(2, "a", Types.IntegerType.get()))).rows())
        .containsExactly(List.of(2));
    assertThatThrownBy(new ReadOf(path, new Schema(struct))::rows)
        .hasMessageContainingAll("column c", "schema.name-mapping.default");
  }
}
