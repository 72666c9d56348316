package dev.frazil.flink.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.flink.table.functions.ScalarFunction;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RandomFilterTest extends SqlTestBase {
  private static final List<String> OPERATORS = List.of("=", "<>", "<", "<=", ">", ">=");
  private static final List<String> ZONES = List.of("America/New_York", "Asia/Kolkata", "UTC");
  private static final String FLOATS =
      "0|-0e0|0.1|1e-1|CAST(0.1 AS FLOAT)|16777217|-2.5|1e38|unfolded('NaN')|unfolded('-0.0')";
  private static final String TIMES =
      "'1969-12-31 23:59:59.999999'|'2024-11-03 01:30:00'|'2024-03-10 02:30:00'|'2024-03-10 03:30:00'|'2024-03-10 03:30:00.000001'|'2024-03-10 03:30:00.0000015'";

  /**
   * A column with values that lie close to each other's edges, as SQL separated by bars.
   *
   * @param stored what rows hold, once cast to the type; filters use these too
   * @param others more for filters
   */
  private record Column(String name, String type, String stored, String others) {
    String storedValue(Random random) {
      return "CAST(%s AS %s)"
          .formatted(random.nextInt(6) == 0 ? "NULL" : pick(random, stored), type);
    }

    String literal(Random random) {
      String value = pick(random, random.nextInt(3) == 0 ? others : stored);
      if (value.startsWith("'") && !type.equals("STRING")) {
        String prefix = type.replaceAll("[(_].*", "");
        return List.of("DATE", "TIME", "TIMESTAMP").contains(prefix) && random.nextBoolean()
            ? prefix + " " + value
            : "CAST(%s AS %s)".formatted(value, type);
      }
      return value;
    }
  }

  private static final List<Column> COLUMNS =
      List.of(
          new Column("i", "INT", "-2147483647|-1|0|1|2|2147483647", "1.5|2.0|5000000000|1e0"),
          new Column(
              "l",
              "BIGINT",
              "-1|0|9007199254740992|9007199254740993",
              "9.007199254740992e15|0.5|0.0"),
          new Column("f", "FLOAT", FLOATS, "0.0|16777216|1e300"),
          new Column("x", "DOUBLE", FLOATS, "0.0|0.30000000000000004|'NaN'"),
          new Column(
              "m", "DECIMAL(9, 2)", "-0.01|0|1|7.25|9999999.99", "7.251|7.250|10000000|7.25e0"),
          new Column("s", "STRING", "''|'a'|'a '|'ab'|'b'|'é'|'｡'|'😀'", "'aa'|'c'"),
          new Column("b", "BYTES", "x'00'|x'7f'|x'80'|x'8000'", "x'ff'"),
          new Column("d", "DATE", "'1969-12-31'|'2024-03-10'|'2024-03-11'", "'1500-01-01'"),
          new Column("clock", "TIME", "'00:00:00'|'13:14:15'", "'13:14:16'"),
          new Column("ts", "TIMESTAMP(6)", TIMES, "'2024-03-10 00:00:00'"),
          new Column(
              "ltz",
              "TIMESTAMP_LTZ(6)",
              TIMES,
              "TO_TIMESTAMP_LTZ(1730615400000, 3)|'2024-11-03 02:00:00'"),
          new Column("ns", "TIMESTAMP(9)", TIMES, "'9999-01-01 00:00:00'"),
          new Column("flag", "BOOLEAN", "TRUE|FALSE", "TRUE"));

  /** Gives the floats that the planner has no literals for. */
  public static final class Unfolded extends ScalarFunction {
    public Double eval(String text) {
      return Double.valueOf(text);
    }

    @Override
    public boolean isDeterministic() {
      return false;
    }
  }

  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("frazil.filter.seeds", 2));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void pushedFiltersKeepTheRowsThatFlinkKeeps(long seed) {
    Random random = new Random(seed);
    set("table.local-time-zone", ZONES.get((int) (seed % ZONES.size())));
    set("pipeline.object-reuse", seed % 2 == 0);
    session.createTemporaryFunction("unfolded", Unfolded.class);
    Column partition = COLUMNS.get(List.of(5, 10, 4, 0, 7, 12).get((int) (seed % 6)));
    sql(
        "CREATE TABLE t (id INT, %s, r ROW<i INT, s STRING>) PARTITIONED BY (%s) WITH ('format-version'='3')",
        COLUMNS.stream()
            .map(column -> column.name() + " " + column.type())
            .collect(Collectors.joining(", ")),
        partition.name());
    sql(
        "INSERT INTO t VALUES "
            + IntStream.range(0, 24)
                .mapToObj(id -> row(random, id))
                .collect(Collectors.joining(", ")));
    List<String> conditions = Stream.generate(() -> condition(random, 2)).limit(40).toList();

    new FilterOracle(this, "t").assertSameRows(conditions);

    assertThat(text("EXPLAIN SELECT id FROM t WHERE i > 0")).contains("filter=[>(i, 0)]");
    assertThat(text("EXPLAIN SELECT id FROM (SELECT * FROM t LIMIT 1000000) WHERE i > 0"))
        .doesNotContain("filter=");
  }

  private static String row(Random random, int id) {
    List<String> values = new ArrayList<>(List.of(String.valueOf(id)));
    COLUMNS.forEach(column -> values.add(column.storedValue(random)));
    values.add(
        id % 5 == 0
            ? "CAST(NULL AS ROW<i INT, s STRING>)"
            : "ROW(%s, %s)"
                .formatted(COLUMNS.get(0).storedValue(random), COLUMNS.get(5).storedValue(random)));
    return "(" + String.join(", ", values) + ")";
  }

  private static String condition(Random random, int depth) {
    return switch (depth == 0 ? 9 : random.nextInt(8)) {
      case 0 -> "(%s AND %s)".formatted(condition(random, depth - 1), condition(random, depth - 1));
      case 1 -> "(%s OR %s)".formatted(condition(random, depth - 1), condition(random, depth - 1));
      case 2 -> "(NOT %s)".formatted(condition(random, depth - 1));
      case 3 ->
          "(%s IS %s)"
              .formatted(
                  condition(random, depth - 1), pick(random, "TRUE|NOT TRUE|FALSE|NOT FALSE"));
      default -> "(" + test(random) + ")";
    };
  }

  private static String test(Random random) {
    Column column = COLUMNS.get(random.nextInt(COLUMNS.size()));
    boolean isNested = List.of("i", "s").contains(column.name()) && random.nextBoolean();
    String name = (isNested ? "r." : "") + column.name();
    String not = random.nextBoolean() ? "NOT " : "";
    String operator = OPERATORS.get(random.nextInt(OPERATORS.size()));
    if (column.type().equals("STRING") && random.nextInt(3) == 0) {
      return "%s %sLIKE %s".formatted(name, not, pick(random, "'a%'|'a'|'a_'|'%b'|'a%b'|'😀%'"));
    }
    return switch (random.nextInt(8)) {
      case 0 -> "%s IS %sNULL".formatted(name, not);
      case 1 ->
          "%s %sIN (%s, %s)".formatted(name, not, column.literal(random), column.literal(random));
      case 2 ->
          "%s %sBETWEEN %s AND %s"
              .formatted(name, not, column.literal(random), column.literal(random));
      case 3 -> "%s %s %s".formatted(column.literal(random), operator, name);
      default -> "%s %s %s".formatted(name, operator, column.literal(random));
    };
  }

  private static String pick(Random random, String choices) {
    String[] parts = choices.split("\\|");
    return parts[random.nextInt(parts.length)];
  }
}
