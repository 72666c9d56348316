package dev.frazil.flink.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.testing.data.Reference;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DeleteTest extends RowChangeTestBase {
  @ParameterizedTest
  @CsvSource({"2, PARQUET", "3, PUFFIN"})
  void deletesRowsByPositionAndMergesWithEarlierDeletes(int version, FileFormat format) {
    sql("CREATE TABLE t (id INT, v STRING) WITH ('format-version'='%d')", version);
    append("t", row(1, "a"), row(2, "b"), row(2, "b"), row(3, null), row(4, "d"));

    sql("DELETE FROM t WHERE id = 2");
    sql("DELETE FROM t WHERE v <> 'a'");

    assertRows("t").containsExactly("1 a", "3 null");
    assertThat(deleteFiles("t"))
        .singleElement()
        .satisfies(
            file -> {
              assertThat(file.format()).isEqualTo(format);
              assertThat(file.recordCount()).isEqualTo(3);
            });

    assertThat(storedFiles()).noneMatch(file -> file.toString().endsWith(".rows"));

    sql("DELETE FROM t WHERE MOD(id, 2) = 1");

    assertThat(table("t").currentSnapshot().summary())
        .containsEntry("total-data-files", "0")
        .containsEntry("total-delete-files", "0");
  }

  @Test
  void dropsWholeFilesWithoutAJob() {
    sql("CREATE TABLE t (id INT, region STRING) PARTITIONED BY (region)");
    append("t", row(1, "a"), row(2, "b"), row(3, null), row(4, "c"), row(5, "c"));
    append("t", row(10, "c"), row(11, "c"));

    assertThat(runsJob("DELETE FROM t WHERE region NOT IN ('b', 'c')")).isFalse();
    assertThat(runsJob("DELETE FROM t WHERE region = 'c' AND id >= 10")).isFalse();
    assertRows("t").containsExactlyInAnyOrder("2 b", "3 null", "4 c", "5 c");
    assertThat(runsJob("DELETE FROM t WHERE region IS NULL OR id < 3")).isFalse();
    assertRows("t").containsExactlyInAnyOrder("4 c", "5 c");

    long last = table("t").currentSnapshot().snapshotId();
    assertThat(runsJob("DELETE FROM t WHERE id > 100")).isFalse();
    assertThat(table("t").currentSnapshot().snapshotId()).isEqualTo(last);
    assertThat(table("t").currentSnapshot().operation()).isEqualTo(DataOperations.DELETE);
  }

  @Test
  void keepsNullAndNanRowsOfAFileWhoseBoundsMatch() {
    sql("CREATE TABLE t (id INT, n INT, d DOUBLE)");
    append("t", row(1, 5, 9.0), row(2, null, 9.0));
    append("t", row(3, 0, 1.0), row(4, 0, Double.NaN));

    sql("DELETE FROM t WHERE n > 1");
    sql("DELETE FROM t WHERE d < 2");

    assertRows("t").containsExactlyInAnyOrder("2 null 9.0", "4 0 NaN");
  }

  /** Flink's own SELECT is the judge of what a condition means. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "at_time < '2024-05-01 12:00:00'",
        "at_time < TIMESTAMP '2024-05-01 12:00:00'",
        "at_time >= TO_TIMESTAMP_LTZ(1714564800000, 3)",
        "price > 1.005 AND id <> 2.5",
        "CAST(price AS INT) = 1 OR NOT (id > 1)"
      })
  void deletesJustTheRowsThatAQueryFinds(String condition) {
    set("table.local-time-zone", "Asia/Tokyo");
    sql("CREATE TABLE t (id INT, at_time TIMESTAMP_LTZ(6), price DECIMAL(5, 2))");
    OffsetDateTime noon = OffsetDateTime.parse("2024-05-01T12:00:00Z");
    for (int id = 0; id < 5; id++) {
      append("t", row(id, noon.plusHours(7L * id - 14), BigDecimal.valueOf(98 + id, 2)));
    }
    List<Object> kept = new ArrayList<>(List.of(0, 1, 2, 3, 4));
    kept.removeAll(values("SELECT id FROM t WHERE " + condition));
    assertThat(kept).hasSizeBetween(0, 4);

    sql("DELETE FROM t WHERE " + condition);

    assertThat(Reference.read(table("t")))
        .map(record -> record.get(0))
        .containsExactlyInAnyOrderElementsOf(kept);
  }

  @Test
  void readsTheSameTableInSubqueries() {
    sql("CREATE TABLE t (id INT, parent INT, v STRING)");
    append(
        "t",
        row(1, null, "a"),
        row(2, 1, "b"),
        row(3, 2, "c"),
        row(4, 9, "d"),
        row(5, 1, "e"),
        row(6, 1, "f"));

    sql("DELETE FROM t WHERE parent NOT IN (SELECT id FROM t)");
    assertRows("t").hasSize(5).doesNotContain("4 9 d");
    sql("DELETE FROM t WHERE id = (SELECT MAX(id) FROM t)");
    assertRows("t").hasSize(4).doesNotContain("6 1 f");
    sql("DELETE FROM t AS p WHERE EXISTS (SELECT * FROM t AS c WHERE c.parent = p.id)");
    assertRows("t").containsExactlyInAnyOrder("3 2 c", "5 1 e");
  }

  @Test
  void readsViewsAndThePastInSubqueries() {
    sql("CREATE TABLE t (id INT)");
    append("t", row(1), row(2), row(3));
    sql("CREATE VIEW default_catalog.default_database.lowest AS SELECT MIN(id) AS id FROM t");
    String past = "t FOR SYSTEM_TIME AS OF TIMESTAMP '2999-01-01 00:00:00'";

    sql("DELETE FROM t WHERE id IN (SELECT id FROM default_catalog.default_database.lowest)");
    assertRows("t").containsExactlyInAnyOrder("2", "3");
    sql("UPDATE t SET id = id + (SELECT SUM(id) FROM %s) WHERE id = 2", past);
    assertRows("t").containsExactlyInAnyOrder("7", "3");
  }

  @Test
  void subqueriesSeeOnlyTheDeclaredColumns() {
    sql("CREATE TABLE t (id INT, twice AS id * 2)");
    append("t", row(1), row(1), row(2));

    sql(
        "DELETE FROM t WHERE id IN (SELECT id FROM (SELECT DISTINCT * FROM t) GROUP BY id HAVING COUNT(*) = 2)");
    assertRows("t").hasSize(3);
    sql("DELETE FROM t WHERE (id + 1, twice + 2) IN (SELECT * FROM t)");
    assertRows("t").containsExactly("2");
  }

  @Test
  void takesConditionsOnFieldsOfARow() {
    sql("CREATE TABLE t (id INT, s ROW<a INT, d DOUBLE>)");
    Types.StructType s = table("t").schema().findType("s").asStructType();
    append("t", row(1, record(s, 1, 1.0)), row(2, null));
    append("t", row(3, record(s, 3, 3.0)));

    sql("DELETE FROM t WHERE s.a = 3");
    assertThat(files("t")).singleElement().matches(task -> task.deletes().isEmpty());
    sql("DELETE FROM t WHERE s.d > 0");

    assertRows("t").containsExactly("2 null");
  }

  @Test
  void dropsAHiddenPartitionOfATableWithAWatermark() {
    sql(
        "CREATE TABLE t (id INT, ts TIMESTAMP(3), WATERMARK FOR ts AS ts) WITH ('partitioning'='day(ts), bucket(8, id)', 'write.metadata.metrics.default'='none')");
    LocalDateTime first = LocalDateTime.parse("2024-05-01T10:00");
    append("t", row(1, first), row(2, first.plusDays(1)), row(3, first.plusDays(2)), row(4, null));

    assertThat(runsJob("DELETE FROM t WHERE ts < TIMESTAMP '2024-05-02 00:00:00'")).isFalse();
    sql("DELETE FROM t WHERE ts < TIMESTAMP '2024-05-02 09:00:00'");
    sql("UPDATE t SET ts = ts + INTERVAL '5' DAY WHERE id = 3");

    assertRows("t").containsExactlyInAnyOrder("2 2024-05-02T10:00", "3 2024-05-08T10:00", "4 null");
    assertThat(values("SELECT id FROM t WHERE ts > TIMESTAMP '2024-05-08 00:00:00'"))
        .containsExactly(3);
  }

  @Test
  void changesOnlyTheBranchThatAHintNames() {
    sql("CREATE TABLE t (id INT)");
    append("t", row(1), row(2));
    append("t", row(3));
    table("t")
        .manageSnapshots()
        .createBranch("audit")
        .createTag("v1", table("t").currentSnapshot().snapshotId())
        .commit();

    assertThat(runsJob("DELETE FROM t /*+ OPTIONS('branch'='audit') */ WHERE id = 3")).isFalse();
    sql("DELETE FROM t /*+ OPTIONS('branch'='audit') */ WHERE id = 1");
    sql("UPDATE t /*+ OPTIONS('branch'='audit') */ SET id = 20");

    assertThat(
            texts(
                Reference.read(
                    IcebergGenerics.read(table("t"))
                        .useSnapshot(table("t").snapshot("audit").snapshotId()))))
        .containsExactly("20");
    assertRefused("DELETE FROM t /*+ OPTIONS('branch'='v1') */").contains("has no branch 'v1'");
    assertRefused("DELETE FROM t /*+ OPTIONS('branch'='typo') */")
        .contains("no branch")
        .contains("typo");
    assertRefused("DELETE FROM t /*+ OPTIONS('tag'='v1') */")
        .contains("Remove the options that choose snapshots");
    assertRefused("UPDATE t /*+ OPTIONS('limit'='1') */ SET id = 0").contains("read all of them");
    assertRows("t").containsExactlyInAnyOrder("1", "2", "3");
  }

  @Test
  void laterTableApiQueriesAreNotPinned() {
    sql("CREATE TABLE t (id INT)");
    append("t", row(1), row(2));
    sql("DELETE FROM t WHERE id = 1");

    assertThat(session.from("t").execute().collect())
        .toIterable()
        .map(row -> row.getField(0))
        .containsExactly(2);
  }

  @Test
  void truncatesAndKeepsHistory() {
    sql("CREATE TABLE t (id INT PRIMARY KEY NOT ENFORCED)");
    sql("TRUNCATE TABLE t");
    sql("DELETE FROM t WHERE id IN (SELECT 1)");
    assertThat(table("t").snapshots()).isEmpty();
    append("t", row(1), row(2));
    long full = table("t").currentSnapshot().snapshotId();

    sql("TRUNCATE TABLE t");

    assertRows("t").isEmpty();
    assertThat(Reference.read(IcebergGenerics.read(table("t")).useSnapshot(full))).hasSize(2);
    append("t", row(3));
    assertThat(runsJob("DELETE FROM t")).isFalse();
    assertRows("t").isEmpty();
  }

  @Test
  void refusesWithTheTableUnchanged() {
    sql("CREATE TABLE t (id INT)");
    append("t", row(1), row(2));

    table("t")
        .updateProperties()
        .set("write.delete.isolation-level", "strict")
        .set("branch", "gone")
        .commit();
    assertRefused("TRUNCATE TABLE t").contains("has no branch 'gone'");
    table("t").updateProperties().remove("branch").commit();
    assertRefused("DELETE FROM t WHERE id = 1")
        .contains("write.delete.isolation-level", "[serializable, snapshot]");
    assertRefused("DELETE FROM `t$snapshots`").contains("t$snapshots");
    openSession(EnvironmentSettings.inStreamingMode());
    assertRefused("DELETE FROM t").contains("not supported for streaming mode");

    assertRows("t").containsExactly("1", "2");
  }
}
