package dev.frazil.flink.sql;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.testing.data.Reference;
import java.math.BigDecimal;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.PlanReference;
import org.apache.flink.types.Row;
import org.apache.flink.util.CloseableIterator;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PushdownTest extends SqlTestBase {
  @Test
  void filtersOpenOnlyTheFilesThatCanMatch() {
    set("table.local-time-zone", "America/New_York");
    sql(
        """
        CREATE TABLE t (id INT, `a.b` STRING, r ROW<n BIGINT>, m DECIMAL(9, 2), x DOUBLE, d DATE,
          ts TIMESTAMP(6), ltz TIMESTAMP_LTZ(6), flag BOOLEAN)""");
    Table table = table("t");
    Types.StructType inner = table.schema().findType("r").asStructType();
    for (int id = 1; id <= 4; id++) {
      OffsetDateTime time = OffsetDateTime.parse("2024-05-01T14:00Z").plusHours(id);
      Record row =
          record(
              table,
              id,
              "name" + id,
              id == 4 ? null : record(inner, id * 10L),
              BigDecimal.valueOf(id * 25L, 2),
              id + 0.1,
              time.toLocalDate().plusDays(id),
              time.toLocalDateTime(),
              time,
              id == 2);
      Reference.append(table, List.of(row));
    }

    assertPruned("id IN (1, 3, 9)", 1, 3);
    assertPruned("id BETWEEN 2 AND 3 AND MOD(id, 1) = 0", 2, 3);
    assertPruned("NOT (id < 4 OR 5000000000 < id)", 4);
    assertPruned("`a.b` LIKE 'name2%' OR `a.b` > 'name3'", 2, 4);
    assertPruned("r.n = 20 OR r.n IS NULL", 2, 4);
    assertPruned("m = 0.5 OR m >= 1", 2, 4);
    assertPruned("x > 3.5 OR x < 2", 1, 4);
    assertPruned("d = DATE '2024-05-02' OR d > '2024-05-04'", 1, 4);
    assertPruned("ts = TIMESTAMP '2024-05-01 15:00:00' OR ts > '2024-05-01 17:30:00'", 1, 4);
    assertPruned("ltz = TO_TIMESTAMP_LTZ(1714575600000, 3)", 1);
    assertPruned("ltz >= '2024-05-01 12:00:00' AND ltz < '2024-05-01 14:00:00'", 2, 3);
    assertPruned("ltz > TIMESTAMP '2024-05-03 00:00:00' OR id = 1", 1);
    assertPruned("flag", 2);
    assertPruned(
        IntStream.range(0, 700)
            .mapToObj(i -> "" + (2 * i + 3))
            .collect(Collectors.joining(",", "id IN (", ")")),
        3);
  }

  private void assertPruned(String condition, Object... ids) {
    storage.reset();
    assertThat(values("SELECT id FROM t WHERE " + condition))
        .as(condition)
        .containsExactlyInAnyOrder(ids);
    assertThat(dataFilesOpened()).as(condition).isEqualTo(ids.length);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void limitStopsEarlyButNotBeforeAFilter(boolean objectReuse) {
    set("pipeline.object-reuse", objectReuse);
    sql("CREATE TABLE t (id INT, flag BOOLEAN, part INT) PARTITIONED BY (part)");
    sql(
        "CREATE TEMPORARY TABLE g (id INT) WITH ('connector'='datagen', 'rows-per-second'='100000000', 'number-of-rows'='200000', 'fields.id.kind'='sequence', 'fields.id.start'='0', 'fields.id.end'='199999')");
    sql("INSERT INTO t SELECT id, id >= 199997, id / 1000 FROM g");
    assertThat(table("t").currentSnapshot().summary()).containsEntry("total-data-files", "200");
    storage.reset();

    assertThat(values("SELECT id FROM t LIMIT 5")).hasSize(5);
    assertThat(dataFilesOpened()).isBetween(1L, 9L);
    assertThat(values("SELECT id FROM t WHERE flag LIMIT 5"))
        .containsExactlyInAnyOrder(199997, 199998, 199999);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void nestedFieldsAreProjectedAndNullWhereTheirStructIs(boolean objectReuse) {
    set("pipeline.object-reuse", objectReuse);
    Types.StructType deep =
        Types.StructType.of(
            optional(6, "s", Types.StringType.get()),
            optional(7, "unused", Types.IntegerType.get()));
    Types.StructType outer =
        Types.StructType.of(
            required(3, "n", Types.IntegerType.get()),
            optional(4, "deep", deep),
            optional(5, "z", Types.LongType.get()));
    Table table =
        iceberg.createTable(
            identifier("t"),
            new Schema(required(1, "id", Types.IntegerType.get()), optional(2, "r", outer)));
    Types.StructType r = table.schema().findType("r").asStructType();
    Types.StructType d = table.schema().findType("r.deep").asStructType();
    Reference.append(
        table,
        List.of(
            record(table, 1, record(r, 5, record(d, "x", 0), 7L)),
            record(table, 2, record(r, 6, null, 8L)),
            record(table, 3, null)));

    assertThat(text("EXPLAIN SELECT r.deep.s, id FROM t")).contains("project=[r_deep_s, id]");
    assertThat(sql("SELECT r.z, id, r.deep.s, r.n FROM t"))
        .containsExactlyInAnyOrder(
            Row.of(7L, 1, "x", 5), Row.of(8L, 2, null, 6), Row.of(null, 3, null, null));
    assertThat(values("SELECT id FROM t WHERE r.z IS NULL OR r.deep.s = 'x'"))
        .containsExactlyInAnyOrder(1, 3);
    new FilterOracle(this, "t")
        .assertSameRows(List.of("r.n IS NULL", "r.n IS NOT NULL", "r.n <> 5"));
    assertThat(values("SELECT r.deep.s FROM t UNION ALL SELECT CAST(r AS STRING) FROM t"))
        .containsExactlyInAnyOrder("x", null, null, "(5, (x, 0), 7)", "(6, NULL, 8)", null);
  }

  @Test
  void metadataColumnsTellWhereARowIs() {
    sql(
        """
        CREATE TABLE t (_pos BIGINT METADATA VIRTUAL, id INT, part STRING, r ROW<n INT>, f STRING METADATA FROM '_file' VIRTUAL,
          _spec_id INT METADATA VIRTUAL, _partition ROW<part STRING> METADATA VIRTUAL, _row_id BIGINT METADATA VIRTUAL,
          _last_updated_sequence_number BIGINT METADATA VIRTUAL) PARTITIONED BY (part) WITH ('format-version'='3')""");
    sql("INSERT INTO t VALUES (1, 'a', ROW(0))");
    Table table = table("t");
    Record inner = record(table.schema().findType("r").asStructType(), 9);
    DataFile file =
        Reference.append(table, List.of(record(table, 2, "b", null), record(table, 3, "b", inner)))
            .get(0);

    assertThat(sql("SELECT * FROM t WHERE id = 3"))
        .containsExactly(Row.of(1L, 3, "b", Row.of(9), file.location(), 0, Row.of("b"), 2L, 2L));
    assertThat(values("SELECT _row_id FROM t WHERE _pos = 0")).containsExactlyInAnyOrder(0L, 1L);
    assertThat(sql("SELECT _partition.part, r.n FROM t WHERE _pos = 1"))
        .containsExactly(Row.of("b", 9));
  }

  @Test
  void timeTravelReadsOldRowsThroughTodaysColumns() {
    sql("CREATE TABLE t (a INT, b INT, n INT)");
    sql("INSERT INTO t VALUES (1, 2, 3), (2, 1, 4)");
    Table table = table("t");
    long snapshot = table.currentSnapshot().snapshotId();
    table.manageSnapshots().createTag("then", snapshot).createBranch("side", snapshot).commit();
    table.updateSchema().renameColumn("a", "c").commit();
    table
        .updateSchema()
        .renameColumn("b", "a")
        .updateColumn("n", Types.LongType.get())
        .addColumn("late", Types.StringType.get())
        .commit();
    sql("INSERT INTO t VALUES (7, 2, 3, 'new')");

    for (String hint :
        List.of("'snapshot-id'='" + snapshot + "'", "'tag'='then'", "'branch'='side'")) {
      assertThat(
              sql(
                  "SELECT c, n + 1, late FROM t /*+ OPTIONS(%s) */ WHERE a = 2 AND n < 5 AND (late IS NULL OR c = 7)",
                  hint))
          .as(hint)
          .containsExactly(Row.of(1, 4L, null));
    }
  }

  @Test
  void streamingSettingMakesTheScanUnbounded() throws Exception {
    sql("CREATE TABLE t (id INT)");
    Table table = table("t");
    Reference.append(table, List.of(record(table, 1)));
    set("connector.iceberg.streaming", true);
    assertRefused("SELECT * FROM t").contains("unbounded");
    assertThat(values("SELECT * FROM t /*+ OPTIONS('streaming'='false') */")).containsExactly(1);

    openSession(EnvironmentSettings.inStreamingMode());
    try (CloseableIterator<Row> rows =
        session
            .executeSql(
                "SELECT * FROM t /*+ OPTIONS('streaming'='true', 'monitor-interval'='50ms') */ WHERE id <> 2")
            .collect()) {
      assertThat(rows.next()).isEqualTo(Row.of(1));
      Reference.append(table, List.of(record(table, 2), record(table, 3)));
      assertThat(rows.next()).isEqualTo(Row.of(3));
    }
  }

  @Test
  void compiledPlanReadsWithItsPushdowns() throws Exception {
    openSession(EnvironmentSettings.inStreamingMode());
    sql("CREATE TABLE t (id INT, r ROW<a INT, b INT>) PARTITIONED BY (id)");
    sql("CREATE TEMPORARY TABLE nowhere (b INT) WITH ('connector'='blackhole')");
    sql("INSERT INTO t VALUES (1, ROW(2, 3)), (4, ROW(5, 6))");
    String plan =
        session.compilePlanSql("INSERT INTO nowhere SELECT r.b FROM t WHERE id > 1").asJsonString();
    storage.reset();

    session.executePlan(PlanReference.fromJsonString(plan)).await();

    assertThat(dataFilesOpened()).isEqualTo(1);
  }

  @Test
  void plannerKnowsTheRowCountWithoutReadingManifests() {
    sql("CREATE TABLE t (id INT, part INT) PARTITIONED BY (part)");
    Table table = table("t");
    Reference.append(
        table, IntStream.range(0, 123).mapToObj(id -> record(table, id, id % 2)).toList());
    storage.reset();

    assertThat(
            text("EXPLAIN ESTIMATED_COST SELECT * FROM t /*+ OPTIONS('scan.parallelism'='2') */"))
        .contains("rowcount = 123.0");
    assertThat(storage.calls()).noneMatch(call -> call.path().endsWith(".avro"));
  }

  @Test
  void joinPrunesThePartitionsThatTheOtherSideLacks() {
    sql("CREATE TABLE facts (id INT, shop INT, region STRING) PARTITIONED BY (shop, region)");
    sql("CREATE TABLE shops (shop INT, region STRING, kind STRING)");
    Table facts = table("facts");
    Table shops = table("shops");
    Reference.append(
        facts,
        IntStream.range(0, 1000).mapToObj(id -> record(facts, id, id % 10, "r" + id % 2)).toList());
    Reference.append(
        shops,
        List.of(
            record(shops, 3, "r1", "big"),
            record(shops, 4, "r1", "small"),
            record(shops, null, "r1", "big")));
    String query =
        "SELECT COUNT(id) FROM facts f JOIN shops s ON f.shop = s.shop WHERE s.kind = 'big'";
    assertThat(text("EXPLAIN " + query)).contains("DynamicFilteringTableSourceScan");
    storage.reset();

    assertThat(values(query)).containsExactly(100L);
    assertThat(dataFilesOpened()).isEqualTo(2);
    assertThat(values(query.replace("f.shop = s.shop", "f.region = s.region AND s.shop = f.shop")))
        .containsExactly(100L);
    assertThat(dataFilesOpened()).isEqualTo(2);
    assertThat(
            values(
                """
                WITH f AS (SELECT * FROM facts), big AS (SELECT * FROM shops WHERE kind = 'big')
                SELECT COUNT(*) FROM (
                  SELECT f.* FROM f JOIN big ON f.shop = big.shop UNION ALL
                  SELECT f.* FROM f JOIN big ON f.region = big.region UNION ALL SELECT * FROM f) WHERE id + shop >= CHAR_LENGTH(region) - 2"""))
        .containsExactly(100L + 2 * 500 + 1000);
  }
}
