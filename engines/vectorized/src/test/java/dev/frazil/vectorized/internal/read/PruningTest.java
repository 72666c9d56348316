package dev.frazil.vectorized.internal.read;

import static org.apache.iceberg.expressions.Expressions.and;
import static org.apache.iceberg.expressions.Expressions.equal;
import static org.apache.iceberg.expressions.Expressions.greaterThan;
import static org.apache.iceberg.expressions.Expressions.in;
import static org.apache.iceberg.expressions.Expressions.isNull;
import static org.apache.iceberg.expressions.Expressions.lessThan;
import static org.apache.iceberg.expressions.Expressions.notEqual;
import static org.apache.iceberg.expressions.Expressions.notNaN;
import static org.apache.iceberg.expressions.Expressions.notNull;
import static org.apache.iceberg.expressions.Expressions.notStartsWith;
import static org.apache.iceberg.expressions.Expressions.or;
import static org.apache.iceberg.expressions.Expressions.startsWith;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Each kind of pruning has its effect, on ten row groups of ten pages of 100 rows. */
class PruningTest {
  private static final Schema SCHEMA =
      new Schema(
          optional(1, "id", Types.LongType.get()),
          optional(2, "group", Types.StringType.get()),
          optional(3, "word", Types.StringType.get()),
          optional(4, "key", Types.LongType.get()),
          optional(5, "sparse", Types.IntegerType.get()),
          optional(6, "x", Types.DoubleType.get()),
          optional(7, "s", Types.StructType.of(optional(8, "id", Types.LongType.get()))),
          optional(9, "absent", Types.IntegerType.get()));

  private static Path path;

  @BeforeAll
  static void write(@TempDir Path folder) throws IOException {
    path =
        ParquetJava.write(
            folder,
            """
            required int64 id = 1; required binary group (STRING) = 2;
            required binary word (STRING) = 3; required int32 key = 4; optional int32 sparse = 5;
            required double x = 6; optional group s = 7 { required int64 id = 8; }
            """,
            10_000,
            options ->
                options
                    .withRowGroupRowCountLimit(1000)
                    .withPageRowCountLimit(100)
                    .withBloomFilterEnabled("key", true)
                    .withBloomFilterNDV("key", 100_000),
            (row, number) -> {
              int group = number / 1000;
              row.append("id", (long) number).append("group", "é" + group);
              // Every page has the same bounds on these two, so only their values tell.
              row.append("word", new String[] {"a", "m" + group, "z"}[number % 3]);
              row.append("key", number % 100 == 0 ? -1 : number % 100 == 1 ? 99_999 : 2 * number);
              row.append("x", (double) number).addGroup("s").append("id", (long) number);
              if (number != 4321) {
                row.append("sparse", number);
              }
            });
  }

  static Stream<Arguments> filters() {
    return Stream.of(
        arguments("statistics", equal("group", "é3"), 1000, 1000),
        arguments("statistics", notEqual("group", "é3"), 9000, 9000),
        arguments("statistics", startsWith("group", "é3"), 1000, 1000),
        arguments("statistics", notStartsWith("group", "é"), 0, 0),
        arguments("dictionary", equal("word", "m4"), 334, 1000),
        arguments("dictionary", in("word", "m", "n"), 0, 0),
        arguments("bloom filter", equal("key", 5010L), 1, 1000),
        arguments("bloom filter", in("key", 5011L, 7011L), 0, 0),
        arguments("page index", equal("id", 2345L), 1, 100),
        arguments("page index", or(lessThan("id", 50L), greaterThan("id", 9850L)), 199, 300),
        arguments("page index", and(greaterThan("id", 1950L), lessThan("s.id", 2050L)), 99, 200),
        arguments("page index", isNull("sparse"), 1, 100),
        arguments("null sorts first", lessThan("sparse", 10), 11, 200),
        arguments("null ruled out", and(notNull("sparse"), lessThan("sparse", 10)), 10, 100),
        arguments("NaN may hide", greaterThan("x", 9990.0), 9, 10_000),
        arguments("NaN ruled out", and(notNaN("x"), greaterThan("x", 9990.0)), 9, 100),
        arguments("absent column", equal("absent", 1), 0, 0),
        arguments("absent column", isNull("absent"), 10_000, 10_000));
  }

  @ParameterizedTest(name = "{0}: {1}")
  @MethodSource("filters")
  void leavesOnlyTheRowsThatMayMatch(String kind, Expression filter, int matches, long decoded)
      throws IOException {
    ReadOf read = new ReadOf(path, SCHEMA).where(filter);

    assertThat(read.rows())
        .extracting(row -> row.get(0))
        .hasSize(matches)
        .isEqualTo(read.positions());
    assertThat(read.decodedRows()).as(kind).isEqualTo(decoded);
  }
}
