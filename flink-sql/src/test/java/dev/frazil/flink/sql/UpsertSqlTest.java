package dev.frazil.flink.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.testing.data.Reference;
import java.util.List;
import org.apache.flink.table.api.EnvironmentSettings;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Writes to tables with a primary key, judged by Iceberg's reader. */
class UpsertSqlTest extends SqlTestBase {
  private List<String> rows() {
    return Reference.read(table("t")).stream().map(row -> row.get(0) + " " + row.get(1)).toList();
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void anOverwriteKeepsOneRowForEachKeyAndCanEmptyTheTable(int format) {
    sql(
        "CREATE TABLE t (id INT, v STRING, PRIMARY KEY (id) NOT ENFORCED) WITH ('format-version'='%d', 'write.upsert.enabled'='true')",
        format);
    sql("INSERT OVERWRITE t VALUES (1, 'a'), (1, 'b'), (2, 'c')");
    assertThat(rows()).containsExactlyInAnyOrder("1 b", "2 c");

    sql("INSERT INTO t VALUES (2, 'd'), (3, 'd')");
    assertThat(rows()).containsExactlyInAnyOrder("1 b", "2 d", "3 d");
    assertThat(values("SELECT v FROM t")).containsExactlyInAnyOrder("b", "d", "d");

    sql("INSERT OVERWRITE t SELECT * FROM t WHERE id > 9");
    assertThat(rows()).isEmpty();
  }

  @Test
  void anAggregateIsKeptUpToDateAndRowsThatLeaveItAreDeleted() {
    openSession(EnvironmentSettings.inStreamingMode());
    set("parallelism.default", 2);
    sql("CREATE TABLE t (word STRING, uses BIGINT, PRIMARY KEY (word) NOT ENFORCED)");
    sql("INSERT INTO t VALUES ('a', 9), ('b', 9), ('z', 9)");
    String counts =
        "INSERT INTO t SELECT w, COUNT(*) FROM (VALUES 'a', 'b', 'a', 'b', 'c', 'b') AS words(w) GROUP BY w";

    assertThat(text("EXPLAIN CHANGELOG_MODE " + counts))
        .contains("changelogMode=[I,UA]")
        .doesNotContain("UB");
    sql(counts + " HAVING COUNT(*) < 3");
    assertThat(rows()).containsExactlyInAnyOrder("a 2", "c 1", "z 9");
  }

  @ParameterizedTest
  @CsvSource({"AUTO, position", "NONE, position", "NONE, equality"})
  void anUpdateThatChangesThePrimaryKeyLeavesNoOldRow(String materialize, String deletes) {
    openSession(EnvironmentSettings.inStreamingMode());
    set("table.exec.sink.upsert-materialize", materialize);
    sql(
        "CREATE TABLE t (uses BIGINT, word STRING, PRIMARY KEY (uses) NOT ENFORCED) WITH ('write.upsert.enabled'='true', 'frazil.upsert.deletes'='%s')",
        deletes);

    sql(
        "INSERT INTO t SELECT COUNT(*), w FROM (VALUES 'a', 'a', 'a', 'a', 'b', 'b') AS words(w) GROUP BY w");
    assertThat(rows()).containsExactlyInAnyOrder("4 a", "2 b");
  }

  @Test
  void updatesNeedAPrimaryKey() {
    openSession(EnvironmentSettings.inStreamingMode());
    sql("CREATE TABLE t (word STRING, uses BIGINT)");
    assertRefused("INSERT INTO t SELECT w, COUNT(*) FROM (VALUES 'a', 'b') AS words(w) GROUP BY w")
        .contains("doesn't support consuming update changes", "ice.db.t");
    assertRefused("INSERT INTO t /*+ OPTIONS('upsert-enabled'='true') */ VALUES ('a', 1)")
        .contains("there is no key");
  }
}
