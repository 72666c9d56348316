package dev.frazil.flink.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.testing.data.Reference;
import dev.frazil.testing.storage.Operation;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.util.List;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.types.Row;
import org.apache.flink.util.CloseableIterator;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LookupJoinTest extends SqlTestBase {
  private void probes(String values) {
    sql("CREATE TEMPORARY VIEW p AS SELECT k, PROCTIME() pt FROM (VALUES %s) v(k)", values);
  }

  private static String colors(String hints) {
    return "colors /*+ OPTIONS(%s) */ FOR SYSTEM_TIME AS OF p.pt c".formatted(hints);
  }

  @ParameterizedTest
  @ValueSource(strings = {"full", "partial"})
  void aRunningJoinFollowsTheTable(String cache) throws Exception {
    sql("CREATE TABLE colors (id INT, color STRING, PRIMARY KEY (id) NOT ENFORCED)");
    sql("CREATE TABLE keys (k INT)");
    Table colors = table("colors");
    Table keys = table("keys");
    Reference.append(colors, List.of(record(colors, 1, "red"), record(colors, 2, "blue")));
    Reference.append(keys, List.of(record(keys, 1), record(keys, 2), record(keys, 9)));
    openSession(EnvironmentSettings.inStreamingMode());
    sql(
        "CREATE TEMPORARY VIEW p AS SELECT k, PROCTIME() pt"
            + " FROM keys /*+ OPTIONS('streaming'='true', 'monitor-interval'='20 ms') */");
    String hints = "'lookup.cache'='%s', 'monitor-interval'='1 ms'".formatted(cache);
    try (CloseableIterator<Row> joined =
        session
            .executeSql("SELECT k, color FROM p LEFT JOIN " + colors(hints) + " ON k = id")
            .collect()) {
      assertThat(List.of(joined.next(), joined.next(), joined.next()))
          .containsExactly(Row.of(1, "red"), Row.of(2, "blue"), Row.of(9, null));

      OtherWriter.deleteKey(colors, 1);
      Reference.append(colors, List.of(record(colors, 1, "green"), record(colors, 9, "black")));
      Reference.append(keys, List.of(record(keys, 1), record(keys, 2), record(keys, 9)));
      assertThat(List.of(joined.next(), joined.next(), joined.next()))
          .containsExactly(Row.of(1, "green"), Row.of(2, "blue"), Row.of(9, "black"));

      sql("INSERT INTO colors VALUES (2, 'navy')");
      Reference.append(keys, List.of(record(keys, 2), record(keys, 1)));
      assertThat(List.of(joined.next(), joined.next()))
          .containsExactly(Row.of(2, "navy"), Row.of(1, "green"));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"FULL", "PARTIAL", "NONE"})
  void givesTheRowsOfAnOrdinaryJoin(String cache) throws IOException {
    sql(
        "CREATE TABLE colors (look ROW<color STRING, shade INT>, id BIGINT, sold BOOLEAN,"
            + " pos BIGINT METADATA FROM '_pos' VIRTUAL)");
    Table table = table("colors");
    Types.StructType look = table.schema().findType("look").asStructType();
    DataFile file =
        Reference.append(
                table,
                List.of(
                    record(table, record(look, "red", 1), 1L, true),
                    record(table, record(look, "pink", 2), 1L, true),
                    record(table, record(look, "deleted", 3), 1L, true),
                    record(table, record(look, "unsold", 4), 2L, false),
                    record(table, record(look, "keyless", 5), null, true),
                    record(table, null, 3L, true)))
            .get(0);
    OtherWriter.deletePositions(table, file, 2);
    probes("(CAST(1 AS BIGINT)), (2), (3), (CAST(NULL AS BIGINT)), (4), (1)");
    String query =
        "SELECT k, c.look.color, pos FROM p LEFT JOIN %s ON k = id AND sold"
            .formatted(colors("'lookup.cache'='" + cache + "'"));
    assertThat(sql(query))
        .containsExactlyInAnyOrder(
            Row.of(1L, "red", 0L),
            Row.of(1L, "pink", 1L),
            Row.of(2L, null, null),
            Row.of(3L, null, 5L),
            Row.of(null, null, null),
            Row.of(4L, null, null),
            Row.of(1L, "red", 0L),
            Row.of(1L, "pink", 1L));
    assertThat(text("EXPLAIN " + query)).contains("LookupJoin");
  }

  @ParameterizedTest
  @ValueSource(strings = {"FULL", "PARTIAL"})
  void keysMayHaveSeveralColumnsOfAnyType(String cache) {
    sql("CREATE TABLE colors (price DECIMAL(20, 2), ts TIMESTAMP(6), s STRING, x DOUBLE, n INT)");
    Table table = table("colors");
    LocalDateTime time = LocalDateTime.of(2024, 5, 1, 0, 0, 0, 1000);
    BigDecimal price = new BigDecimal("1.50");
    Reference.append(
        table,
        List.of(
            record(table, price, time, "größe und mehr", 0.5, 1),
            record(table, price, time, "größe und mehr", 0.25, 2),
            record(table, price, time.plusNanos(1000), "größe und mehr", 0.5, 3)));
    sql(
        """
        CREATE TEMPORARY VIEW p AS SELECT *, PROCTIME() pt FROM (VALUES
          (CAST(1.5 AS DECIMAL(20, 2)), TIMESTAMP '2024-05-01 00:00:00.000001', 5E-1),
          (CAST(1.51 AS DECIMAL(20, 2)), TIMESTAMP '2024-05-01 00:00:00.000001', 5E-1)) v(a, b, d)""");
    assertThat(
            values(
                "SELECT n FROM p JOIN %s ON a = price AND b = ts AND s = 'größe und mehr' AND d = x",
                colors("'lookup.cache'='" + cache + "'")))
        .containsExactly(1);
  }

  @Test
  void filtersAndSnapshotsChooseWhatIsLoaded() {
    sql("CREATE TABLE colors (id INT, color STRING) PARTITIONED BY (color)");
    Table table = table("colors");
    Reference.append(table, List.of(record(table, 1, "red"), record(table, 1, "blue")));
    table.manageSnapshots().createTag("old", table.currentSnapshot().snapshotId()).commit();
    Reference.append(table, List.of(record(table, 2, "red")));
    openSession(EnvironmentSettings.inStreamingMode());
    probes("(1), (2), (1), (2)");
    storage.reset();
    assertThat(
            values("SELECT k FROM p JOIN %s ON k = id WHERE color = 'red'", colors("'tag'='old'")))
        .containsExactly(1, 1);
    assertThat(storage.calls(Operation.OPEN, ".parquet")).hasSize(1);
  }

  @Test
  void aTableWithAWatermarkIsLookedUpThroughACopyWithout() {
    sql("CREATE TABLE timed (id INT, color STRING, ts TIMESTAMP(3), WATERMARK FOR ts AS ts)");
    Table table = table("timed");
    Reference.append(table, List.of(record(table, 1, "red", LocalDateTime.of(2024, 5, 1, 0, 0))));
    openSession(EnvironmentSettings.inStreamingMode());
    probes("(1), (2)");

    sql("CREATE TEMPORARY TABLE colors LIKE timed (EXCLUDING WATERMARKS)");

    assertThat(values("SELECT color FROM p JOIN %s ON k = id", colors("'lookup.cache'='full'")))
        .containsExactly("red");
  }

  @Test
  void failedReadsAreTriedAgainAsOftenAsAllowed() {
    sql("CREATE TABLE colors (id INT, color STRING)");
    Table table = table("colors");
    Reference.append(table, List.of(record(table, 1, "red")));
    probes("(1)");
    String query = "SELECT color FROM p JOIN %s ON k = id";
    storage
        .on(Operation.OPEN, ".parquet")
        .times(2)
        .run(
            call -> {
              throw new NotFoundException("gone");
            });
    assertRefused(query, colors("'lookup.max-retries'='0'"))
        .contains("Cannot look up rows of table ice.db.colors", "gone");
    assertThat(values(query, colors("'lookup.max-retries'='1'"))).containsExactly("red");
  }

  @Test
  void refusesOptionsThatWouldHaveNoEffect() {
    sql("CREATE TABLE colors (id INT, color STRING)");
    probes("(1)");
    String query = "SELECT color FROM p JOIN %s ON k = id";
    assertRefused(query, colors("'lookup.cache'='full', 'lookup.partial-cache.max-rows'='5'"))
        .contains("lookup.partial-cache.max-rows has no effect");
    assertRefused(query, colors("'limit'='5'")).contains("cannot take the option limit");
    assertRefused(query, colors("'start-snapshot-id'='5'")).contains("a start or an end snapshot");
    assertRefused(query, colors("'tag'='old'")).contains("no branch or tag 'old'");
    assertRefused(query, colors("'lookup.cahce'='none'")).contains("Did you mean 'lookup.cache'");
  }
}
