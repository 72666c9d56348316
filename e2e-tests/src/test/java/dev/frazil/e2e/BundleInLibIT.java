package dev.frazil.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.frazil.e2e.cluster.FlinkCluster;
import dev.frazil.e2e.cluster.FlinkInstallation;
import dev.frazil.testing.data.Reference;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.services.s3.S3Client;

/**
 * The bundle in the lib folder of a real cluster with two TaskManagers, on a REST catalog and S3,
 * with no Hadoop.
 */
@Tag("services")
class BundleInLibIT {
  private static final int KEYS = 100;
  private static final int ROWS_PER_COMMIT = 250;
  private static final String INGEST =
      """
      EXECUTE STATEMENT SET BEGIN
        INSERT INTO lake.db.appended SELECT * FROM incoming;
        INSERT INTO lake.db.upserted_v2 SELECT * FROM totals;
        INSERT INTO lake.db.upserted_v3 SELECT * FROM totals;
      END""";

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  static Path folder;

  @AutoClose static S3Lake lake;
  @AutoClose static FlinkCluster cluster;
  private static FlinkInstallation flink;

  private long lastId;

  @BeforeAll
  static void start() throws IOException {
    flink =
        Build.install(folder, List.of(Build.BUNDLE, Build.jarOf(S3Client.class)))
            .withSettings(
                Map.of(
                    "taskmanager.numberOfTaskSlots", "2",
                    "execution.checkpointing.dir", folder.resolve("state").toUri().toString(),
                    // A heartbeat that cannot be delivered is how Flink learns of a dead process.
                    "heartbeat.interval", "1 s",
                    "restart-strategy.type", "fixed-delay",
                    "restart-strategy.fixed-delay.attempts", "20",
                    "restart-strategy.fixed-delay.delay", "2 s"));
    cluster = new FlinkCluster(flink, 2);
    lake = S3Lake.start(folder);
    cluster.awaitTaskManagers();
  }

  @Test
  void aDataStreamJobCopiesATable() throws Exception {
    Ids.fill(lake.createTable("original"), 3, 100);
    Table copy = lake.createTable("copied");

    CopyJobJar.thin(folder).run(flink, lake, "db.original", "db.copied");

    copy.refresh();
    assertThat(Ids.sortedIn(copy)).isEqualTo(Ids.upTo(300));
  }

  @Test
  @Timeout(600)
  void everyRowLandsOnceAcrossAKilledTaskManagerAndARescale() throws Exception {
    Table input = lake.createTable("input");
    feed(input);
    String first =
        startIngest(
            2,
            "CREATE TABLE lake.db.appended (id BIGINT, name STRING)",
            createKeyed(2),
            createKeyed(3));
    feedUntilCommitsPass(input);

    feed(input);
    cluster.killTaskManagerOf(first, "Committer");
    feed(input);
    cluster.startTaskManager();
    feedUntilCommitsPass(input);
    assertThat(cluster.failures(first)).isNotEmpty();

    feed(input);
    String savepoint = flink.stopWithSavepoint(first);
    feed(input);
    cluster.awaitTaskManagers();
    String second = startIngest(3, "SET 'execution.state-recovery.path' = '" + savepoint + "'");
    feedUntilCommitsPass(input);
    cluster.await("the last rows", () -> leastRowsLanded() >= lastId);
    JsonNode vertices = cluster.get("/jobs/" + second).path("vertices");
    assertThat(vertices.findValuesAsText("parallelism")).contains("3").doesNotContain("2");
    flink.stopWithSavepoint(second);

    assertThat(cluster.failures(second)).isEmpty();
    Map<String, List<String>> rows =
        PyIceberg.read(folder, lake, List.of("db.appended", "db.upserted_v2", "db.upserted_v3"));
    assertThat(
            rows.get("db.appended").stream().map(row -> Long.valueOf(row.split(",")[0])).sorted())
        .isEqualTo(Ids.upTo(lastId));
    assertThat(rows.get("db.upserted_v2")).containsExactlyInAnyOrderElementsOf(expectedTotals());
    assertThat(rows.get("db.upserted_v3")).containsExactlyInAnyOrderElementsOf(expectedTotals());
  }

  private static String createKeyed(int formatVersion) {
    return """
        CREATE TABLE lake.db.upserted_v%1$d (
          k BIGINT, seen BIGINT, total BIGINT, PRIMARY KEY (k) NOT ENFORCED
        ) WITH ('format-version' = '%1$d', 'write.upsert.enabled' = 'true')"""
        .formatted(formatVersion);
  }

  private static String startIngest(int parallelism, String... preparation) throws Exception {
    List<String> statements = new ArrayList<>(List.of(Sql.createCatalog(lake.catalogOptions())));
    statements.addAll(List.of(preparation));
    statements.addAll(
        List.of(
            "SET 'parallelism.default' = '%d'".formatted(parallelism),
            "SET 'execution.checkpointing.interval' = '1 s'",
            """
            CREATE TEMPORARY VIEW incoming AS SELECT * FROM lake.db.input /*+ OPTIONS(
              'streaming' = 'true', 'monitor-interval' = '300 ms',
              'starting-strategy' = 'TABLE_SCAN_THEN_INCREMENTAL') */""",
            """
            CREATE TEMPORARY VIEW totals AS
            SELECT COALESCE(MOD(id, %1$d), 0), COUNT(*), SUM(id)
            FROM incoming GROUP BY COALESCE(MOD(id, %1$d), 0)"""
                .formatted(KEYS),
            INGEST));
    return FlinkCluster.jobsIn(flink.sql(statements.toArray(String[]::new))).get(0);
  }

  private void feed(Table input) {
    Reference.commit(input, Reference.write(input, Ids.rows(lastId + 1, lastId + ROWS_PER_COMMIT)));
    lastId += ROWS_PER_COMMIT;
  }

  /** Keeps rows coming until every table has some of them, so that more are on their way. */
  private void feedUntilCommitsPass(Table input) {
    long before = lastId;
    cluster.await(
        "commits to every table",
        () -> {
          if (lastId < before + 20 * ROWS_PER_COMMIT) {
            feed(input);
          }
          return leastRowsLanded() > before;
        });
  }

  private static long leastRowsLanded() {
    long least = Reference.read(table("appended")).size();
    for (String keyed : List.of("upserted_v2", "upserted_v3")) {
      long seen = Reference.read(table(keyed)).stream().mapToLong(r -> r.get(1, Long.class)).sum();
      least = Math.min(least, seen);
    }
    return least;
  }

  private List<String> expectedTotals() {
    List<String> totals = new ArrayList<>();
    for (int key = 0; key < KEYS; key++) {
      LongSummaryStatistics ids =
          LongStream.iterate(key == 0 ? KEYS : key, id -> id <= lastId, id -> id + KEYS)
              .summaryStatistics();
      totals.add("%d,%d,%d".formatted(key, ids.getCount(), ids.getSum()));
    }
    return totals;
  }

  private static Table table(String name) {
    return lake.rest().backend().loadTable(TableIdentifier.of("db", name));
  }
}
