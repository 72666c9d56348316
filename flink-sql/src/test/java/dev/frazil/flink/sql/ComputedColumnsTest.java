package dev.frazil.flink.sql;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.testing.data.Reference;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.types.Row;
import org.apache.flink.util.CloseableIterator;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;

class ComputedColumnsTest extends SqlTestBase {
  private static final String SALES =
      """
      CREATE TABLE t (qty INT, price INT, total AS qty * price COMMENT 'in all', ts TIMESTAMP(3),
        f STRING METADATA FROM '_file' VIRTUAL, WATERMARK FOR ts AS ts - INTERVAL '5' SECOND)""";
  private static final LocalDateTime TEN = LocalDateTime.parse("2024-05-01T10:00");

  @Test
  void aNewCatalogStreamsWindowsOverAComputedColumn() {
    sql(SALES);
    sql(
        """
        INSERT INTO t VALUES (2, 5, TIMESTAMP '2024-05-01 10:00:10'),
          (1, 7, TIMESTAMP '2024-05-01 10:00:50'), (1, 1, TIMESTAMP '2024-05-01 10:05:00')""");

    openSession(EnvironmentSettings.inStreamingMode());

    // The table never ends, so only the watermark can close the window.
    assertThat(
            firstRow(
                """
                SELECT window_start, SUM(total) FROM TUMBLE(TABLE endless, DESCRIPTOR(ts), INTERVAL '1' MINUTE)
                GROUP BY window_start, window_end"""))
        .isEqualTo(Row.of(TEN, 17));
    assertThat(text("SHOW CREATE TABLE t"))
        .contains(
            "`total` AS `qty` * `price` COMMENT 'in all'",
            "WATERMARK FOR `ts` AS `ts` - INTERVAL '5' SECOND")
        .doesNotContain("frazil.");
    assertThat(table("t").schema().columns())
        .extracting(Types.NestedField::name)
        .containsExactly("qty", "price", "ts");
  }

  /** A definition names its table in the option src-catalog too. */
  private static String renamed(String shown, String name) {
    return shown.replace("`t`", "`" + name + "`").replace(":\"t\"", ":\"" + name + "\"");
  }

  private Row firstRow(String query) {
    sql(
        """
        CREATE TEMPORARY VIEW endless AS SELECT * FROM t
          /*+ OPTIONS('streaming'='true', 'starting-strategy'='TABLE_SCAN_THEN_INCREMENTAL') */""");
    try (CloseableIterator<Row> rows = session.executeSql(query).collect()) {
      return rows.next();
    } catch (Exception e) {
      throw new AssertionError(e);
    }
  }

  @Test
  void showCreateTableAndLikeKeepEverything() {
    sql(
        """
        CREATE TABLE t (`a``b` STRING, r ROW<other TIMESTAMP(3), at_ TIMESTAMP_LTZ(3)>, now_ AS PROCTIME(),
          rt AS r.at_, loud AS UPPER(`a``b`) || 'it''s `r`', WATERMARK FOR rt AS rt)""");
    String shown = text("SHOW CREATE TABLE t");
    assertThat(shown).contains("PROCTIME()", "`other` TIMESTAMP(6)", "WATERMARK FOR `rt`");

    sql("CREATE TABLE copy LIKE t");
    sql(shown.replace("`t`", "`again`"));

    assertThat(text("SHOW CREATE TABLE copy")).isEqualTo(renamed(shown, "copy"));
    assertThat(text("SHOW CREATE TABLE again")).isEqualTo(renamed(shown, "again"));

    table("t").updateSchema().renameColumn("r.at_", "seen").renameColumn("r", "s").commit();
    assertThat(text("SHOW CREATE TABLE t"))
        .contains("`rt` AS `s`.`seen`", "'it''s `r`'", "WATERMARK FOR `rt`");
    sql("INSERT INTO t VALUES ('x', ROW(TIMESTAMP '2024-05-01 00:00:00', TO_TIMESTAMP_LTZ(7, 3)))");
    assertThat(sql("SELECT loud, rt FROM t"))
        .containsExactly(Row.of("Xit's `r`", Instant.ofEpochMilli(7)));
  }

  @Test
  void alterAddsChangesAndDropsThem() {
    sql("CREATE TABLE t (n INT, ts TIMESTAMP(6))");
    sql("ALTER TABLE t ADD (rt AS CAST(ts AS TIMESTAMP(3)), WATERMARK FOR rt AS rt)");
    sql("ALTER TABLE t ADD (m INT, twice AS n * 2 FIRST)");
    sql("ALTER TABLE t MODIFY (twice AS n + m, WATERMARK FOR rt AS rt - INTERVAL '1' HOUR)");
    sql("ALTER TABLE t RENAME twice TO total");
    assertThat(values("DESCRIBE t")).containsExactly("total", "n", "ts", "rt", "m");
    assertThat(text("SHOW CREATE TABLE t")).contains("`n` + `m`", "INTERVAL '1' HOUR");
    assertRefused("ALTER TABLE t MODIFY total INT").contains("Drop it and add it");
    assertRefused("ALTER TABLE t DROP m").contains("referenced by computed column");

    sql("ALTER TABLE t DROP WATERMARK");
    sql("ALTER TABLE t DROP (total, rt)");
    assertThat(table("t").properties()).containsOnlyKeys("write.parquet.compression-codec");
  }

  @Test
  void theyFollowRenamesByOtherEnginesAndGoWithDroppedColumns() {
    sql(SALES);
    Table table = table("t");
    Reference.append(table, List.of(record(table, 2, 5, TEN)));

    table.updateSchema().renameColumn("qty", "amount").renameColumn("ts", "seen").commit();
    table.updateSchema().addColumn("qty", Types.IntegerType.get()).commit();
    assertThat(values("SELECT total FROM t")).containsExactly(10);
    assertThat(text("SHOW CREATE TABLE t")).contains("WATERMARK FOR `seen` AS `seen` - INTERVAL");

    table.updateSchema().deleteColumn("price").deleteColumn("seen").commit();
    table.updateSchema().addColumn("price", Types.IntegerType.get()).commit();
    assertThat(values("DESCRIBE t")).containsExactly("amount", "qty", "price", "f");
    assertThat(text("SHOW CREATE TABLE t")).doesNotContain("WATERMARK");
    sql("ALTER TABLE t ADD total AS amount + 1");

    table.refresh();
    table.updateSchema().addColumn("total", Types.StringType.get()).commit();
    assertThat(text("SHOW CREATE TABLE t")).contains("`total` VARCHAR").doesNotContain(" AS ");
  }

  @Test
  void microsecondsOfOtherEnginesAreCutBeforeFiltersAndAggregates() {
    sql(SALES);
    Table table = table("t");
    LocalDateTime cut = TEN.plusNanos(1_000_000);
    Reference.append(table, List.of(record(table, 1, 1, cut.plusNanos(500_000))));
    Reference.append(table, List.of(record(table, 2, 1, cut.plusNanos(1_000_000))));
    dataFilesOpened();

    for (String test :
        List.of(
            "= TIMESTAMP '2024-05-01 10:00:00.001'",
            "<= TIMESTAMP '2024-05-01 10:00:00.001'",
            "< TIMESTAMP '2024-05-01 10:00:00.002'",
            "< TIMESTAMP '2024-05-01 10:00:00.0012'")) {
      assertThat(values("SELECT qty FROM t WHERE ts " + test)).as(test).containsExactly(1);
      assertThat(dataFilesOpened()).as(test).isEqualTo(1);
    }
    assertThat(values("SELECT MIN(ts) FROM t")).containsExactly(cut);
  }

  /** Tables outlive releases, so the fixture must stay readable as it is. */
  @Test
  void version2IsReadAndWritten() throws IOException {
    Properties fixture = new Properties();
    try (InputStream stored = getClass().getResourceAsStream("/stored-columns-v2.properties")) {
      fixture.load(stored);
    }
    Map<String, String> properties =
        fixture.stringPropertyNames().stream()
            .collect(Collectors.toMap(key -> key, fixture::getProperty));
    Table old =
        iceberg.createTable(
            identifier("stored"),
            new Schema(
                optional(1, "qty", Types.IntegerType.get()),
                optional(2, "price", Types.IntegerType.get()),
                optional(3, "ts", Types.TimestampType.withoutZone())),
            PartitionSpec.unpartitioned(),
            properties);

    sql(SALES);

    assertThat(table("t").properties()).isEqualTo(old.properties());
    assertThat(text("SHOW CREATE TABLE stored"))
        .isEqualTo(renamed(text("SHOW CREATE TABLE t"), "stored"))
        .contains("`ts` TIMESTAMP(3)", "WATERMARK", "`total` AS");
    old.updateProperties().set("frazil.column.version", "3").commit();
    assertRefused("DESCRIBE stored").contains("frazil.column.version is 3", "later release");
  }
}
