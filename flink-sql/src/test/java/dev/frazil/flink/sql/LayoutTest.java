package dev.frazil.flink.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.testing.data.Reference;
import java.util.List;
import org.apache.flink.types.Row;
import org.apache.iceberg.NullOrder;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LayoutTest extends SqlTestBase {
  private static final String COLUMNS =
      "(id BIGINT, ts TIMESTAMP(6), name STRING, `a.b` INT, r ROW<`x y` DATE>, f DOUBLE)";

  @Test
  void hiddenPartitionsAddNoColumnAndPruneFiles() {
    sql("CREATE TABLE t (id BIGINT, ts TIMESTAMP) WITH ('partitioning'='day(ts), bucket(8, id)')");
    sql(
        """
        INSERT INTO t VALUES (1, TIMESTAMP '2024-05-01 12:00:00'),
          (2, TIMESTAMP '2024-05-02 12:00:00'), (3, TIMESTAMP '2024-05-03 12:00:00')""");

    Table table = table("t");
    assertThat(table.spec())
        .isEqualTo(PartitionSpec.builderFor(table.schema()).day("ts").bucket("id", 8).build());
    assertThat(table.schema().columns())
        .extracting(Types.NestedField::name)
        .containsExactly("id", "ts");
    assertThat(table.properties()).doesNotContainKey("partitioning");
    dataFilesOpened();
    assertThat(
            values(
                "SELECT id FROM t WHERE ts BETWEEN TIMESTAMP '2024-05-02 06:00:00' AND TIMESTAMP '2024-05-02 18:00:00'"))
        .containsExactly(2L);
    assertThat(dataFilesOpened()).isEqualTo(1);
  }

  @Test
  void everySpellingGivesTheSameSpec() {
    List<String> spellings =
        List.of(
            "WITH ('partitioning'='name, day(ts), bucket(16, id)')",
            "WITH ('partitioning'=' NAME ,DAYS( `ts` ) ,\n Buckets(ID,16) ')",
            "WITH ('partitioning'='identity(\"name\"),date(ts),bucket[16](id)')",
            "PARTITIONED BY (name) WITH ('partitioning'='day(ts), bucket(16, id)')",
            "PARTITIONED BY (name) WITH ('partitioning'='name, day(ts), bucket(16, id)')",
            "DISTRIBUTED BY (id) INTO 16 BUCKETS PARTITIONED BY (name) WITH ('partitioning'='day(ts)')",
            "DISTRIBUTED BY HASH(id) INTO 16 BUCKETS WITH ('partitioning'='name, day(ts)')");
    for (String spelling : spellings) {
      sql("CREATE TABLE t %s %s", COLUMNS, spelling);
      assertThat(fields("t"))
          .as(spelling)
          .containsExactly("identity(3)", "day(2)", "bucket[16](1)");
      assertThat(text("SHOW CREATE TABLE t"))
          .contains("'partitioning' = 'name, day(ts), bucket(16, id)'");
      sql("DROP TABLE t");
    }
  }

  @Test
  void showCreateTableAndLikeKeepSpecAndOrder() {
    sql(
        """
        CREATE TABLE t %s WITH (
          'partitioning'='truncate(name, 2), `a.b`, years(r.`x y`) as `in year`, hour(ts)',
          'sort-order'='TS desc, bucket(4, id) asc nulls last, name DESC NULLS FIRST, r.`x y`')""",
        COLUMNS);
    Table table = table("t");
    assertThat(table.spec())
        .isEqualTo(
            PartitionSpec.builderFor(table.schema())
                .truncate("name", 2)
                .identity("a.b")
                .year("r.x y", "in year")
                .hour("ts")
                .build());
    assertThat(table.sortOrder())
        .isEqualTo(
            SortOrder.builderFor(table.schema())
                .desc("ts")
                .asc(Expressions.bucket("id", 4), NullOrder.NULLS_LAST)
                .desc("name", NullOrder.NULLS_FIRST)
                .asc("r.x y")
                .build());

    sql("CREATE TABLE copy LIKE t");
    sql(text("SHOW CREATE TABLE t").replace("`t`", "`again`"));

    for (Table made : List.of(table("copy"), table("again"))) {
      assertThat(made.spec()).isEqualTo(table.spec());
      assertThat(made.sortOrder()).isEqualTo(table.sortOrder());
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void alterChangesTheLayoutOfNewFilesOnly(int version) {
    sql("CREATE TABLE t %s PARTITIONED BY (name) WITH ('format-version'='%d')", COLUMNS, version);
    Reference.append(table("t"), List.of(record(table("t"), 1L, null, "a")));

    sql("ALTER TABLE t SET ('partitioning'='bucket(4, id), day(ts)', 'sort-order'='id DESC')");
    assertThat(fields("t")).containsExactly("bucket[4](1)", "day(2)");
    sql("ALTER TABLE t SET ('partitioning'='bucket(4, id), hour(ts)')");
    sql("ALTER TABLE t ADD DISTRIBUTION BY (name) INTO 2 BUCKETS");
    sql("ALTER TABLE t RENAME id TO k");
    assertThat(text("SHOW CREATE TABLE t"))
        .contains("'bucket(4, k) AS id_bucket_4, hour(ts), bucket(2, name)'", "'k DESC'")
        .doesNotContain("PARTITIONED");
    sql("INSERT INTO t (k, name) VALUES (2, 'b')");
    assertThat(sql("SELECT k, name FROM t"))
        .containsExactlyInAnyOrder(Row.of(1L, "a"), Row.of(2L, "b"));

    sql("ALTER TABLE t RESET ('partitioning', 'sort-order')");
    assertThat(table("t").spec().isUnpartitioned()).isTrue();
    assertThat(table("t").sortOrder().isUnsorted()).isTrue();
    sql("ALTER TABLE t SET ('partitioning'='name')");
    assertThat(text("SHOW CREATE TABLE t"))
        .contains("PARTITIONED BY (`name`)")
        .doesNotContain("partitioning", "sort-order");
  }

  @Test
  void createTableAsSelectTakesBuckets() {
    sql("CREATE TABLE t DISTRIBUTED BY (id) INTO 4 BUCKETS AS SELECT 34 AS id");
    // The specification gives 2017239379 as the hash of 34.
    assertThat(values("SHOW PARTITIONS t")).containsExactly("id_bucket=" + 2017239379 % 4);
  }

  @Test
  void badLayoutIsRefusedAndChangesNothing() {
    sql("CREATE TABLE t %s WITH ('partitioning'='bucket(2, id)', 'sort-order'='ts')", COLUMNS);
    String before = text("SHOW CREATE TABLE t");
    String[][] options = {
      {"partitioning", "day(nope)", "nope is none of the physical columns [id, ts"},
      {"partitioning", "week(ts)", "week is no transform"},
      {"partitioning", "day(name)", "no day transform for column name"},
      {"partitioning", "bucket(4, f)", "no bucket transform for column f"},
      {"partitioning", "r", "no identity transform for column r"},
      {"partitioning", "bucket(id)", "bucket needs a number"},
      {"partitioning", "bucket(0, id)", "a number from 1"},
      {"partitioning", "bucket(id, 99999999999)", "a number from 1"},
      {"partitioning", "day(ts", "expected ')', found the end"},
      {"partitioning", "day(ts) id", "expected ',', found 'id'"},
      {"partitioning", "id,", "expected a name"},
      {"partitioning", "day(ts), hour(ts)", "redundant"},
      {"partitioning", "day(ts) AS id", "id"},
      {"sort-order", "id NULLS", "FIRST or LAST"},
      {"sort-order", "id ASC DESC", "found 'DESC'"},
      {"sort-order", "nope", "nope is none"}
    };
    for (String[] bad : options) {
      String named = "Option %s cannot be '%s'".formatted(bad[0], bad[1]);
      assertRefused("CREATE TABLE u %s WITH ('%s'='%s')", COLUMNS, bad[0], bad[1])
          .contains("table ice.db.u", named, bad[2]);
      assertRefused("ALTER TABLE t SET ('a'='1', '%s'='%s')", bad[0], bad[1])
          .contains("table ice.db.t", named, bad[2]);
    }
    for (String buckets :
        List.of("BY (id)", "BY (id, ts) INTO 2 BUCKETS", "BY RANGE(id) INTO 2 BUCKETS")) {
      assertRefused("CREATE TABLE u %s DISTRIBUTED %s", COLUMNS, buckets)
          .contains("hash one column");
    }
    assertRefused("ALTER TABLE t ADD DISTRIBUTION BY (id) INTO 4 BUCKETS")
        .contains("already has bucket(2, id)");
    assertRefused("ALTER TABLE t SET ('sort_order'='id')").contains("Did you mean 'sort-order'");
    assertRefused("ALTER TABLE t DROP id").contains("option partitioning first");
    assertRefused("ALTER TABLE t DROP ts").contains("option sort-order first");

    assertThat(values("SHOW TABLES")).containsExactly("t");
    assertThat(text("SHOW CREATE TABLE t")).isEqualTo(before);
  }

  private List<String> fields(String name) {
    return table(name).spec().fields().stream()
        .filter(field -> !field.transform().isVoid())
        .map(field -> field.transform() + "(" + field.sourceId() + ")")
        .toList();
  }
}
