package dev.frazil.flink.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import org.apache.flink.table.api.PlanReference;
import org.apache.flink.types.Row;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Table;
import org.apache.iceberg.deletes.BaseDVFileWriter;
import org.apache.iceberg.io.OutputFileFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MetadataAggregateTest extends SqlTestBase {
  private static final String LONG_TEXT = "longer than the sixteen characters of a bound";

  @BeforeEach
  void fillTable() {
    sql(
        "CREATE TABLE t (id INT, n INT, m DECIMAL(20, 2), ts TIMESTAMP(6), s STRING, x DOUBLE) WITH ('format-version'='3')");
    sql("INSERT INTO t (id, s, x) VALUES (5, '%s', CAST('NaN' AS DOUBLE))", LONG_TEXT);
    sql(
        "INSERT INTO t VALUES (1, 7, -0.01, TIMESTAMP '1969-12-31 23:59:59.999999', 'a', 1), (9, -7, 7.25, TIMESTAMP '2024-01-01 00:00:00', 'b', 2)");
    storage.reset();
  }

  @Test
  void exactAggregatesOpenNoDataFile() {
    assertThat(values("SELECT COUNT(*) FROM t")).containsExactly(3L);
    assertThat(sql("SELECT MAX(n), COUNT(n), MIN(m), MIN(ts), COUNT(*), MIN(id) FROM t"))
        .containsExactly(
            Row.of(
                7,
                2L,
                new BigDecimal("-0.01"),
                LocalDateTime.parse("1969-12-31T23:59:59.999999"),
                3L,
                1));
    sql("ALTER TABLE t MODIFY id BIGINT");
    assertThat(
            sql(
                "SELECT COUNT(*), MAX(id) FROM t /*+ OPTIONS('snapshot-id'='%d') */",
                table("t").currentSnapshot().parentId()))
        .containsExactly(Row.of(1L, 5L));
    sql("CREATE TABLE nothing (id INT NOT NULL)");
    assertThat(sql("SELECT COUNT(*), MIN(id) FROM nothing")).containsExactly(Row.of(0L, null));

    assertThat(dataFilesOpened()).isZero();
  }

  @Test
  void otherAggregatesReadTheRows() {
    assertThat(values("SELECT MAX(s) FROM t")).containsExactly(LONG_TEXT);
    assertThat(values("SELECT COUNT(NULLIF(n, 7)) FROM t")).containsExactly(1L);
    assertThat(sql("SELECT COUNT(NULLIF(n, 7)), MAX(id) FROM t")).containsExactly(Row.of(1L, 9));
    assertThat(values("SELECT MAX(-id) FROM t")).containsExactly(-1);
    assertThat(values("SELECT COUNT(*) FROM t WHERE id > 1")).containsExactly(2L);
    assertThat(values("SELECT COUNT(*) FROM (SELECT * FROM t LIMIT 2)")).containsExactly(2L);
    assertThat(values("SELECT COUNT(*) FROM t GROUP BY n")).containsExactly(1L, 1L, 1L);
    assertThat(text("EXPLAIN SELECT MAX(x) FROM t")).doesNotContain("aggregates=");

    sql("ALTER TABLE t SET ('write.metadata.metrics.default'='none')");
    sql("INSERT INTO t (id) VALUES (11)");
    assertThat(values("SELECT MAX(id) FROM t")).containsExactly(11);
  }

  @Test
  void deletedRowsAreNotCounted() throws IOException {
    sql("CREATE TEMPORARY TABLE highest (id INT) WITH ('connector'='blackhole')");
    PlanReference plan =
        PlanReference.fromJsonString(
            session.compilePlanSql("INSERT INTO highest SELECT MAX(id) FROM t").asJsonString());
    Table table = table("t");
    DataFile file = table.currentSnapshot().addedDataFiles(table.io()).iterator().next();
    BaseDVFileWriter deletes =
        new BaseDVFileWriter(
            OutputFileFactory.builderFor(table, 0, 0).format(FileFormat.PUFFIN).build(),
            path -> null);
    try (deletes) {
      deletes.delete(file.location(), 1, table.spec(), null);
    }
    RowDelta delta = table.newRowDelta();
    deletes.result().deleteFiles().forEach(delta::addDeletes);
    delta.commit();

    assertThat(values("SELECT COUNT(*) FROM t")).containsExactly(2L);
    assertThat(dataFilesOpened()).isZero();
    assertThat(values("SELECT MAX(id) FROM t")).containsExactly(5);
    assertFails(() -> session.executePlan(plan)).contains("Compile the plan again");
  }
}
