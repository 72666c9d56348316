package dev.frazil.flink.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.testing.data.NormalForm;
import dev.frazil.testing.data.RandomRecords;
import dev.frazil.testing.data.Reference;
import java.time.LocalTime;
import java.util.List;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UpdateTest extends RowChangeTestBase {
  @ParameterizedTest
  @ValueSource(strings = {"hash", "range"})
  void movesRowsBetweenPartitionsAndKeepsDuplicates(String distribution) {
    set("parallelism.default", 2);
    sql(
        "CREATE TABLE t (id INT, region STRING) PARTITIONED BY (region) WITH ('write.distribution-mode'='%s')",
        distribution);
    append("t", row(1, "a"), row(1, "a"), row(2, "a"), row(3, "b"));

    sql("UPDATE t SET region = 'c', id = id * 10 WHERE id <> 2");

    assertRows("t").containsExactlyInAnyOrder("10 c", "10 c", "2 a", "30 c");
    assertThat(files("t"))
        .map(task -> task.file().partition().get(0, String.class))
        .containsOnly("a", "c");
    assertThat(table("t").snapshots()).hasSize(2);
  }

  @Test
  void changesKeysUnlessTwoRowsWouldShareOne() {
    sql(
        "CREATE TABLE t (id INT PRIMARY KEY NOT ENFORCED, v STRING) WITH ('frazil.upsert.deletes'='equality')");
    append("t", row(1, "a"), row(2, "b"), row(3, "c"));

    sql("UPDATE t SET id = id + 1 WHERE id >= 2");
    assertRefused("UPDATE t SET id = 4 WHERE id = 1")
        .contains("has changed nothing", "primary key {id=4}");
    assertRefused("UPDATE t SET id = 7 WHERE id > 1").contains("primary key {id=7}");
    sql("UPDATE t SET id = 2 WHERE v = 'a'");

    assertRows("t").containsExactlyInAnyOrder("2 a", "3 b", "4 c");
  }

  @ParameterizedTest
  @ValueSource(strings = {"merge-on-read", "copy-on-write"})
  void keepsRowLineage(String mode) {
    sql(
        "CREATE TABLE t (id INT, v STRING) WITH ('format-version'='3', 'write.update.mode'='%s')",
        mode);
    append("t", row(1, "a"), row(2, "b"), row(3, "c"));

    sql("UPDATE t SET v = 'B' WHERE id = 2");

    Table table = table("t");
    assertThat(
            texts(
                Reference.read(
                    IcebergGenerics.read(table)
                        .project(MetadataColumns.schemaWithRowLineage(table.schema())))))
        .containsExactlyInAnyOrder("1 a 0 1", "2 B 1 2", "3 c 2 1");
    assertThat(deleteFiles("t")).hasSize(mode.equals("copy-on-write") ? 0 : 1);
  }

  @Test
  void worksBesideComputedAndMetadataColumns() {
    sql(
        "CREATE TABLE t (pos BIGINT METADATA FROM '_pos' VIRTUAL, id INT, twice AS id * 2, spec INT METADATA FROM '_spec_id' VIRTUAL, v STRING) WITH ('format-version'='3')");
    append("t", row(10, "a"), row(20, "b"), row(30, "c"));
    append("t", row(0, "d"));

    sql("UPDATE t SET v = v || CAST(pos AS STRING) WHERE twice = 60 AND spec = 0");
    sql("DELETE FROM t WHERE pos = 1");
    assertThat(runsJob("DELETE FROM t WHERE id = 0")).isFalse();

    assertRows("t").containsExactlyInAnyOrder("10 a", "30 c2");
    assertThat(session.from("t").getResolvedSchema().getColumnNames())
        .containsExactly("pos", "id", "twice", "spec", "v");
    assertRefused("UPDATE t SET pos = 1").contains("pos");
  }

  @Test
  void takesNewValuesFromSubqueries() {
    sql("CREATE TABLE t (id INT, v INT)");
    append("t", row(1, 10), row(2, 20), row(3, 30));

    sql("UPDATE t SET v = v + 1 WHERE id IN (SELECT id + 1 FROM t WHERE v < 30)");
    assertRows("t").containsExactlyInAnyOrder("1 10", "2 21", "3 31");
    sql("UPDATE t SET v = (SELECT MAX(v) FROM t) WHERE id = 1");
    assertRows("t").containsExactlyInAnyOrder("1 31", "2 21", "3 31");
    sql("UPDATE t SET id = id + 10 WHERE id + 1 IN (SELECT id FROM t) OR v IN (SELECT id FROM t)");
    assertRows("t").containsExactlyInAnyOrder("11 31", "12 21", "3 31");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ", twice AS id * 2"})
  void takesNewValuesFromOtherTablesAndBranches(String computed) {
    sql("CREATE TABLE t (id INT, v BIGINT %s)", computed);
    sql("CREATE TABLE u (id INT, w INT, twice AS id * 2)");
    append("u", row(1, 10), row(1, 10), row(2, 20));
    append("t", row(1, 7L), row(2, 0L));
    table("t").manageSnapshots().createBranch("audit").commit();
    append("t", row(3, 99L));

    sql("UPDATE t SET v = (SELECT MAX(v) FROM t /*+ OPTIONS('branch'='audit') */) WHERE id = 2");
    assertRows("t").containsExactlyInAnyOrder("1 7", "2 7", "3 99");
    sql("UPDATE t SET v = (SELECT COUNT(*) FROM (SELECT DISTINCT * FROM u)) WHERE id = 1");
    assertRows("t").containsExactlyInAnyOrder("1 2", "2 7", "3 99");
    sql("UPDATE t SET v = (SELECT MAX(w) FROM u WHERE u.id = t.id)");
    assertRows("t").containsExactlyInAnyOrder("1 10", "2 20", "3 null");
    assertRefused("UPDATE t SET v = (SELECT w FROM u)").contains("more than one element");
  }

  @Test
  void carriesEveryOtherColumnUnchanged() {
    sql(
        """
        CREATE TABLE t (id BIGINT NOT NULL, mark BOOLEAN, f FLOAT, d DOUBLE, n DECIMAL(38, 9), s STRING, b BYTES,
          fix BINARY(3), dt DATE, ts TIMESTAMP(6), ltz TIMESTAMP_LTZ(6), a ARRAY<ROW<x INT, y STRING>>,
          m MAP<STRING, ARRAY<DOUBLE>>, r ROW<x DECIMAL(5, 2), y ROW<z TIMESTAMP(6)>>)""");
    table("t").updateSchema().addColumn("u", Types.UUIDType.get()).commit();
    Table table = table("t");
    List<Record> rows = RandomRecords.generate(table.schema(), 200, 1);
    Reference.append(table, rows);

    sql("UPDATE t SET mark = TRUE");

    rows.forEach(row -> row.setField("mark", true));
    Types.StructType type = table.schema().asStruct();
    assertThat(Reference.read(table("t")))
        .map(row -> NormalForm.row(type, row))
        .containsExactlyInAnyOrderElementsOf(
            rows.stream().map(row -> NormalForm.row(type, row)).toList());
  }

  @Test
  void refusesToDamageAColumn() {
    sql("CREATE TABLE t (id INT NOT NULL, v STRING, times ARRAY<TIME>)");
    LocalTime fine = LocalTime.parse("10:00:00.000001");
    append("t", row(1, null, List.of(fine)), row(2, "b", List.of(LocalTime.parse("10:00:00.123"))));

    assertRefused("UPDATE t SET v = 'x'").contains("column times holds finer times");
    assertRefused("UPDATE t SET id = CHAR_LENGTH(v)").contains("'id' is NOT NULL");
    sql("UPDATE t SET v = 'x' WHERE id = 2");

    assertRows("t").containsExactlyInAnyOrder("1 null [10:00:00.000001]", "2 x [10:00:00.123]");
  }
}
