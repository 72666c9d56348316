package dev.frazil.flink.sql;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Runs seeded statements on a table and on a list, and lets Iceberg's reader compare them. Set
 * {@code -Dfrazil.seed} and {@code -Dfrazil.steps} for other and longer runs.
 */
class RowChangeModelTest extends RowChangeTestBase {
  private static final long SEED = Long.getLong("frazil.seed", 1);
  private static final int STEPS = Integer.getInteger("frazil.steps", 16);
  private static final List<String> REGIONS = Arrays.asList("a", "ab", "b", null);
  private static final List<Double> PRICES = Arrays.asList(-0.0, 1.5, 2.5, Double.NaN, null);

  private final List<Item> model = new ArrayList<>();
  private Random random;
  private boolean bucketed;

  private record Item(Integer id, String region, Double price) {
    String text() {
      return id + " " + region + " " + price;
    }
  }

  /** A condition in SQL and in Java, where null stands for UNKNOWN. */
  private record Condition(String sql, Function<Item, Boolean> value) {
    boolean holds(Item item) {
      return Boolean.TRUE.equals(value.apply(item));
    }

    Condition not() {
      return new Condition(
          "NOT (" + sql + ")", value.andThen(truth -> truth == null ? null : !truth));
    }

    Condition join(boolean isOr, Condition other) {
      return new Condition(
          "(%s) %s (%s)".formatted(sql, isOr ? "OR" : "AND", other.sql),
          item -> {
            List<Boolean> both = Arrays.asList(value.apply(item), other.value.apply(item));
            if (both.contains(isOr)) {
              return isOr;
            }
            return both.contains(null) ? null : !isOr;
          });
    }
  }

  @ParameterizedTest
  @CsvSource({"1, copy-on-write", "2, merge-on-read", "3, merge-on-read", "3, copy-on-write"})
  void tableFollowsTheModel(int version, String mode) {
    random = new Random(SEED * 100 + version * 10L + mode.charAt(0));
    set("parallelism.default", 2);
    sql(
        "CREATE TABLE t (id INT, %s region STRING, price DOUBLE) PARTITIONED BY (region) WITH ('format-version'='%d', 'write.delete.mode'='%s', 'write.update.mode'='%3$s')",
        random.nextBoolean() ? "twice AS id * 2," : "", version, mode);
    List<String> history = new ArrayList<>();
    for (int step = 0; step < STEPS; step++) {
      while (model.size() < 12) {
        insert();
      }
      if (random.nextInt(8) == 0) {
        evolve();
      }
      String statement = random.nextBoolean() ? delete() : update();
      history.add(statement);
      sql(statement);
      assertRows("t")
          .as("seed %d after %s", SEED, history)
          .containsExactlyInAnyOrderElementsOf(model.stream().map(Item::text).toList());
    }
  }

  /** Narrow files make whole-file deletes likely. */
  private void insert() {
    int lowest = random.nextInt(8);
    List<Item> items =
        Stream.generate(
                () ->
                    new Item(
                        random.nextInt(8) == 0 ? null : lowest + random.nextInt(3),
                        pick(REGIONS.subList(lowest % 3, lowest % 3 + 2)),
                        pick(PRICES)))
            .limit(1 + random.nextInt(6))
            .toList();
    model.addAll(items);
    append(
        "t",
        items.stream()
            .map(item -> row(item.id(), item.region(), item.price()))
            .toArray(Object[][]::new));
  }

  private void evolve() {
    if (!bucketed) {
      table("t").updateSpec().removeField("region").addField(Expressions.bucket("id", 2)).commit();
      bucketed = true;
    } else if (TableUtil.formatVersion(table("t")) < 3) {
      sql("ALTER TABLE t SET ('format-version'='%d')", TableUtil.formatVersion(table("t")) + 1);
    }
  }

  private String delete() {
    Condition where = condition(2);
    model.removeIf(where::holds);
    return "DELETE FROM t WHERE " + where.sql();
  }

  private String update() {
    Condition where = condition(2);
    boolean moves = random.nextBoolean();
    model.replaceAll(
        item -> {
          if (!where.holds(item)) {
            return item;
          }
          return moves
              ? new Item(item.id(), "b", item.price())
              : new Item(item.id() == null ? null : item.id() + 1, item.region(), null);
        });
    return "UPDATE t SET %s WHERE %s"
        .formatted(moves ? "region = 'b'" : "price = NULL, id = id + 1", where.sql());
  }

  private Condition condition(int depth) {
    return switch (depth == 0 ? 3 : random.nextInt(5)) {
      case 0 -> condition(depth - 1).not();
      case 1, 2 -> condition(depth - 1).join(random.nextBoolean(), condition(depth - 1));
      default -> comparison();
    };
  }

  private Condition comparison() {
    int id = random.nextInt(10);
    String region = pick(REGIONS.subList(0, 3));
    Set<Integer> storedIds =
        model.stream().map(Item::id).filter(Objects::nonNull).collect(Collectors.toSet());
    return switch (random.nextInt(9)) {
      case 0 -> on(Item::id, "id < " + id, value -> value < id);
      case 1 -> on(Item::id, "id >= %d.5".formatted(id), value -> value > id);
      case 2 ->
          on(
              Item::id,
              "id IN (%d, %d)".formatted(id, id + 1),
              value -> value == id || value == id + 1);
      case 3 -> on(Item::region, "region = '%s'".formatted(region), region::equals);
      case 4 -> on(Item::region, "region LIKE 'a%'", value -> value.startsWith("a"));
      case 5 -> new Condition("region IS NULL", item -> item.region() == null);
      case 6 ->
          new Condition("(price < 2e0) IS TRUE", item -> item.price() != null && item.price() < 2);
      case 7 -> on(Item::id, "MOD(id, 3) = 0", value -> value % 3 == 0);
      default ->
          on(
              Item::id,
              "id > (SELECT MIN(id) + %d FROM t)".formatted(id),
              value -> value > Collections.min(storedIds) + id);
    };
  }

  private static <T> Condition on(Function<Item, T> column, String sql, Predicate<T> test) {
    return new Condition(sql, column.andThen(value -> value == null ? null : test.test(value)));
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
