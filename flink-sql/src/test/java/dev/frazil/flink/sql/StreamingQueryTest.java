package dev.frazil.flink.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.testing.data.Reference;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.ExplainDetail;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.apache.flink.util.CloseableIterator;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Queries over a stream of a table that another engine changes. */
@Timeout(120)
class StreamingQueryTest extends SqlTestBase {
  private static final String CHANGES =
      "/*+ OPTIONS('streaming'='true', 'frazil.scan.changes'='changelog', 'monitor-interval'='20ms') */";

  private Table table;
  private DataFile file;

  @BeforeEach
  void createTable() {
    sql(
        "CREATE TABLE t (id BIGINT, region STRING, size ROW<w INT, h INT>, pos BIGINT METADATA FROM '_pos' VIRTUAL,"
            + " PRIMARY KEY (id) NOT ENFORCED) WITH ('format-version'='3')");
    table = table("t");
    file =
        Reference.append(table, List.of(row(1, "asia", 1), row(2, "asia", 2), row(3, "europe", 3)))
            .get(0);
    openSession(EnvironmentSettings.inStreamingMode());
    set("parallelism.default", 2);
  }

  private Record row(long id, String region, int width) {
    return record(
        table, id, region, record(table.schema().findType("size").asStructType(), width, 0));
  }

  private void copyOnWrite(Record... rows) {
    DataFile next = Reference.write(table, List.of(rows)).get(0);
    table.newOverwrite().deleteFile(file).addFile(next).commit();
    file = next;
  }

  private CloseableIterator<Row> stream(String query) {
    return session.executeSql(query.formatted(CHANGES)).collect();
  }

  private static List<String> take(Iterator<Row> changes, int count) {
    return Stream.generate(changes::next).limit(count).map(Row::toString).toList();
  }

  /** Applies changes to a result until it is the expected one, and fails on a false retraction. */
  private static void converge(Iterator<Row> changes, List<String> result, String... expected) {
    while (!result.stream().sorted().toList().equals(List.of(expected))) {
      Row change = changes.next();
      String row = change.toString().substring(2);
      if (change.getKind() == RowKind.INSERT || change.getKind() == RowKind.UPDATE_AFTER) {
        result.add(row);
      } else {
        assertThat(result).contains(row);
        result.remove(row);
      }
    }
  }

  @Test
  void aQueryWithoutTheKeySeesOnlyTheChangesOfItsColumnsAndRows() throws Exception {
    try (CloseableIterator<Row> changes = stream("SELECT size.w FROM t %s WHERE region = 'asia'")) {
      assertThat(take(changes, 2)).containsExactlyInAnyOrder("+I[1]", "+I[2]");
      copyOnWrite(row(3, "europe", 30), row(2, "asia", 20), row(1, "asia", 1));
      assertThat(take(changes, 2)).containsExactly("-U[2]", "+U[20]");
      copyOnWrite(row(1, "europe", 1), row(2, "asia", 20), row(3, "asia", 30));
      assertThat(take(changes, 2)).containsExactlyInAnyOrder("-D[1]", "+I[30]");
      OtherWriter.deleteKey(table, 2L);
      assertThat(take(changes, 1)).containsExactly("-D[20]");
    }
  }

  @Test
  void aLimitIsFilledAgainWhenItsRowsAreDeleted() throws Exception {
    List<String> result = new ArrayList<>();
    copyOnWrite(row(1, "asia", 1));
    try (CloseableIterator<Row> changes = stream("SELECT id FROM t %s LIMIT 1")) {
      converge(changes, result, "[1]");
      Reference.append(table, List.of(row(7, "asia", 1)));
      OtherWriter.deletePositions(table, file, 0);
      converge(changes, result, "[7]");
    }
  }

  @Test
  void aCountFollowsATableWithoutAKey() throws Exception {
    table.updateSchema().setIdentifierFields().commit();
    List<String> result = new ArrayList<>();
    try (CloseableIterator<Row> changes = stream("SELECT COUNT(*) FROM t %s")) {
      converge(changes, result, "[3]");
      copyOnWrite(row(1, "asia", 1), row(3, "europe", 30));
      assertThat(take(changes, 2)).containsExactly("-U[3]", "+U[2]");
    }
  }

  @Test
  void aCompactionChangesTheRowsOfAQueryThatReadsTheirPosition() throws Exception {
    List<String> result = new ArrayList<>();
    try (CloseableIterator<Row> changes = stream("SELECT id, pos FROM t %s")) {
      converge(changes, result, "[1, 0]", "[2, 1]", "[3, 2]");
      DataFile next =
          Reference.write(table, List.of(row(3, "europe", 3), row(2, "asia", 2), row(1, "asia", 1)))
              .get(0);
      table.newRewrite().deleteFile(file).addFile(next).commit();
      OtherWriter.deletePositions(table, next, 0);
      converge(changes, result, "[1, 2]", "[2, 1]");
    }
  }

  @Test
  void onlyAStreamIsAChangelogAndFlinkKeepsNoCopyOfTheTableForIt() {
    sql("ALTER TABLE t SET ('frazil.scan.changes'='changelog')");
    assertThat(
            session.explainSql(
                "SELECT region, COUNT(*) FROM t /*+ OPTIONS('streaming'='true') */ GROUP BY region",
                ExplainDetail.CHANGELOG_MODE))
        .contains("changelogMode=[I,UB,UA,D]")
        .doesNotContain("ChangelogNormalize");
    assertThat(session.explainSql("SELECT region FROM t", ExplainDetail.CHANGELOG_MODE))
        .contains("changelogMode=[I]");
    assertRefused("SELECT id FROM t /*+ OPTIONS('streaming'='true', 'limit'='5') */")
        .contains("Option limit would cut a changelog off");
  }

  @Test
  void scanParallelismLeavesAChangelogsOrderToTheJobsOwnParallelism() {
    set("connector.iceberg.streaming", true);

    String plan =
        session.explainSql(
            "SELECT id FROM t /*+ OPTIONS('frazil.scan.changes'='changelog', 'scan.parallelism'='3') */",
            ExplainDetail.JSON_EXECUTION_PLAN);

    assertThat(Pattern.compile("\"parallelism\" : (\\d+)").matcher(plan).results())
        .map(operator -> operator.group(1))
        .startsWith("3", "2")
        .containsOnlyOnce("3")
        .containsOnly("3", "2");
  }

  @Test
  void aColumnThatIsAddedFromOutsideDisturbsNeitherAWriterNorAStream() throws Exception {
    sql("CREATE TABLE feed (id BIGINT, name STRING)");
    sql("CREATE TABLE people (id BIGINT, name STRING)");
    String follow =
        "/*+ OPTIONS('streaming'='true', 'monitor-interval'='20ms', 'starting-strategy'='INCREMENTAL_FROM_EARLIEST_SNAPSHOT') */";
    set("table.dml-sync", false);
    set("execution.checkpointing.interval", "100 ms");
    JobClient writer =
        session
            .executeSql("INSERT INTO people SELECT * FROM feed " + follow)
            .getJobClient()
            .orElseThrow();
    Table feed = table("feed");

    try (CloseableIterator<Row> stream =
        session.executeSql("SELECT * FROM people " + follow).collect()) {
      Reference.append(
          feed, LongStream.rangeClosed(1, 100).mapToObj(id -> record(feed, id, "n")).toList());
      List<String> seen = new ArrayList<>(take(stream, 100));
      Table people = table("people");
      people.updateSchema().addColumn("note", Types.StringType.get()).commit();
      Reference.append(people, List.of(record(people, 101L, "n", "x")));
      Reference.append(
          feed, LongStream.rangeClosed(102, 200).mapToObj(id -> record(feed, id, "n")).toList());
      seen.addAll(take(stream, 100));

      assertThat(seen)
          .containsExactlyInAnyOrderElementsOf(
              LongStream.rangeClosed(1, 200).mapToObj("+I[%d, n]"::formatted).toList());
      assertThat(writer.getJobStatus().get()).isEqualTo(JobStatus.RUNNING);
    } finally {
      writer.cancel().get();
    }
    openSession(EnvironmentSettings.inBatchMode());
    assertThat(sql("SELECT id, note FROM people"))
        .hasSize(200)
        .filteredOn(row -> row.getField(1) != null)
        .containsExactly(Row.of(101L, "x"));
  }

  @Test
  void sourceWatermarksCloseWindowsWithMoreReadersThanFiles() throws Exception {
    sql("CREATE TABLE clicks (ts TIMESTAMP(3), WATERMARK FOR ts AS SOURCE_WATERMARK())");
    Table clicks = table("clicks");
    for (int minute : new int[] {2, 0, 1}) {
      Reference.append(
          clicks,
          Collections.nCopies(
              100 + minute, record(clicks, LocalDateTime.of(2024, 5, 1, 10, minute))));
    }
    sql(
        "CREATE TEMPORARY VIEW recent AS SELECT * FROM clicks"
            + " /*+ OPTIONS('streaming'='true', 'starting-strategy'='INCREMENTAL_FROM_EARLIEST_SNAPSHOT') */");
    set("parallelism.default", 4);

    try (CloseableIterator<Row> windows =
        session
            .executeSql(
                "SELECT window_start, COUNT(*) FROM TUMBLE(TABLE recent, DESCRIPTOR(ts), INTERVAL '1' MINUTE) GROUP BY window_start, window_end")
            .collect()) {
      assertThat(take(windows, 2))
          .containsExactly("+I[2024-05-01T10:00, 100]", "+I[2024-05-01T10:01, 101]");
    }
    assertRefused("SELECT ts FROM clicks %s", CHANGES).contains("retracts rows of any age");
  }
}
