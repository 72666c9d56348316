package dev.frazil.flink.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.frazil.testing.catalog.CommitFault;
import dev.frazil.testing.catalog.RestCatalogServer;
import dev.frazil.testing.data.Reference;
import dev.frazil.testing.storage.Operation;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AtomicCreateTest extends RowChangeTestBase {
  private static final String ATOMIC = "table.rtas-ctas.atomicity-enabled";
  private static final String TWO_ROWS =
      "SELECT * FROM (VALUES (1, 'a'), (2, 'b')) AS v (id, region)";

  private RestCatalogServer server;

  @BeforeEach
  void turnAtomicityOn() {
    set(ATOMIC, true);
  }

  @AfterEach
  void stopServer() {
    if (server != null) {
      server.close();
    }
  }

  /** The server keeps its tables in the same database, so {@link #table} sees them. */
  private void useRest() {
    server = RestCatalogServer.start(folder);
    createCatalog("rest", server.properties());
    sql("CREATE DATABASE IF NOT EXISTS rest.db");
    sql("USE rest.db");
    iceberg.close();
    iceberg = server.backend();
  }

  @ParameterizedTest
  @CsvSource({"jdbc, 2", "rest, 3"})
  void createsAndReplacesInOneCommitEach(String catalog, int version) {
    if (catalog.equals("rest")) {
      useRest();
    }
    meanwhile(() -> assertThat(iceberg.tableExists(identifier("t"))).isFalse());
    sql(
        "CREATE TABLE t COMMENT 'first' PARTITIONED BY (region) WITH ('format-version'='%d', 'kept'='yes') AS %s WHERE meanwhile(id)",
        version, TWO_ROWS);

    Table created = table("t");
    assertRows("t").containsExactlyInAnyOrder("1 a", "2 b");
    assertThat(created.snapshots()).hasSize(1);
    assertThat(created.spec().fields()).hasSize(1);
    assertThat(TableUtil.formatVersion(created)).isEqualTo(version);

    meanwhile(() -> append("t", row(3, "c")));
    sql(
        "REPLACE TABLE t AS SELECT CAST(id * 1.5 AS DOUBLE) AS price, region FROM t WHERE meanwhile(id)");

    Table replaced = table("t");
    assertRows("t").containsExactlyInAnyOrder("1.5 a", "3.0 b");
    assertThat(values("SELECT price FROM t")).containsExactlyInAnyOrder(1.5, 3.0);
    assertThat(replaced.uuid()).isEqualTo(created.uuid());
    assertThat(replaced.spec().isUnpartitioned()).isTrue();
    assertThat(replaced.properties()).containsEntry("kept", "yes").doesNotContainKey("comment");
    assertThat(replaced.snapshots()).hasSize(3);
    assertThat(
            texts(
                Reference.read(
                    IcebergGenerics.read(replaced)
                        .useSnapshot(created.currentSnapshot().snapshotId()))))
        .containsExactlyInAnyOrder("1 a", "2 b");
  }

  @Test
  void createsAnEmptyTableAndLeavesAnExistingOne() {
    sql("CREATE OR REPLACE TABLE t PARTITIONED BY (region) AS %s WHERE id > 2", TWO_ROWS);
    assertRows("t").isEmpty();

    sql("CREATE TABLE IF NOT EXISTS t AS %s", TWO_ROWS);
    assertRefused("CREATE TABLE t AS %s", TWO_ROWS).contains("ice.db.t already exists");
    assertRefused("REPLACE TABLE u AS %s", TWO_ROWS).contains("ice", "u", "doesn't exist");

    assertRows("t").isEmpty();
    sql("INSERT INTO t VALUES (5, 'e')");
    assertRows("t").containsExactly("5 e");
  }

  @Test
  void failedReplaceKeepsTheTableAndLeavesNoFiles() {
    sql("CREATE TABLE t (id INT, twice AS id * 2)");
    append("t", row(1));
    Set<Path> before = storedFiles();
    storage.on(Operation.CREATE, "-m0.avro").fail();

    assertRefused("CREATE OR REPLACE TABLE t AS %s", TWO_ROWS).contains("-m0.avro");

    await().atMost(PATIENCE).untilAsserted(() -> assertThat(storedFiles()).isEqualTo(before));

    assertThat(values("SELECT twice FROM t")).containsExactly(2);
    storage.reset();
    sql("CREATE OR REPLACE TABLE t AS %s", TWO_ROWS);
    assertThat(session.from("t").getResolvedSchema().getColumnNames())
        .containsExactly("id", "region");
  }

  @Test
  void cancelledReplaceKeepsTheTableAndLeavesNoFiles() throws Exception {
    openSession(EnvironmentSettings.inStreamingMode());
    set(ATOMIC, true);
    sql("CREATE TABLE t (id INT)");
    append("t", row(1));
    Set<Path> before = storedFiles();
    sql(
        "CREATE TEMPORARY TABLE slow (v STRING) WITH ('connector'='datagen', 'number-of-rows'='1000000000', 'rows-per-second'='10000')");
    set("table.dml-sync", false);
    storage.reset();

    JobClient job =
        session
            .executeSql(
                "REPLACE TABLE t WITH ('write.target-file-size-bytes'='1000') AS SELECT * FROM slow")
            .getJobClient()
            .orElseThrow();
    await().atMost(PATIENCE).until(() -> storage.calls(Operation.CREATE, ".parquet").size() > 2);
    job.cancel().get();

    await().atMost(PATIENCE).untilAsserted(() -> assertThat(storedFiles()).isEqualTo(before));
    assertRows("t").containsExactly("1");
  }

  @Test
  void aReplacedTableWorksThoughItsOldPartitionColumnIsGoneOrRetyped() {
    createCatalog(
        "h", Map.of("catalog-type", "hadoop", "warehouse", folder.resolve("h").toString()));
    sql("CREATE DATABASE h.db");
    sql("USE h.db");
    sql("CREATE TABLE t PARTITIONED BY (id, region) AS %s", TWO_ROWS);

    sql("REPLACE TABLE t PARTITIONED BY (id) AS SELECT region AS id, 1 AS n FROM t");
    sql("UPDATE t SET n = 2 WHERE id = 'a'");

    assertThat(texts(Reference.read(new HadoopTables().load(folder.resolve("h/db/t").toString()))))
        .containsExactlyInAnyOrder("a 2", "b 1");
  }

  @Test
  void failedCreateLeavesNoTableAndNoFiles() {
    storage.on(Operation.CREATE, "-m0.avro").fail();

    assertRefused("CREATE TABLE t AS %s", TWO_ROWS).contains("-m0.avro");

    assertThat(storage.calls(Operation.CREATE, ".parquet")).isNotEmpty();
    assertThat(iceberg.tableExists(identifier("t"))).isFalse();
    await().atMost(PATIENCE).untilAsserted(() -> assertThat(storedFiles()).isEmpty());
  }

  @Test
  void losingARaceToCreateHarmsOnlyItsOwnFiles() {
    Set<Path> rivals = ConcurrentHashMap.newKeySet();
    storage
        .on(Operation.CREATE, "-m0.avro")
        .times(1)
        .run(
            call -> {
              Set<Path> ours = storedFiles();
              iceberg.createTable(
                  identifier("t"),
                  new Schema(Types.NestedField.optional(1, "n", Types.IntegerType.get())));
              append("t", row(9));
              rivals.addAll(storedFiles());
              rivals.removeAll(ours);
            });

    assertRefused("CREATE TABLE t AS %s", TWO_ROWS)
        .contains("someone else has created a table of that name");

    // The JDBC catalog itself leaves the metadata file of a lost swap.
    await()
        .atMost(PATIENCE)
        .untilAsserted(
            () ->
                assertThat(storedFiles())
                    .containsAll(rivals)
                    .allMatch(
                        file ->
                            rivals.contains(file) || file.toString().endsWith(".metadata.json")));
    assertRows("t").containsExactly("9");
  }

  @Test
  void survivesLostRepliesAndRejections() {
    useRest();
    CommitFault lost = server.loseNextCommitReply();
    sql("CREATE TABLE t AS %s", TWO_ROWS);
    CommitFault rejected = server.rejectNextCommit();
    CommitFault lostAgain = server.loseNextCommitReply();
    sql("REPLACE TABLE t AS SELECT id + 10 AS id FROM t");

    assertThat(List.of(lost, rejected, lostAgain)).allMatch(CommitFault::happened);
    assertRows("t").containsExactlyInAnyOrder("11", "12");
    assertThat(table("t").snapshots()).hasSize(2);
  }

  @Test
  void keepsTheFilesOfACommitThatMayStillLand() {
    useRest();
    CommitFault held = server.holdNextCommit();

    assertRefused("CREATE TABLE t WITH ('commit.retry.num-retries'='0') AS %s", TWO_ROWS)
        .contains("Gateway timeout");

    assertThat(held.apply()).isTrue();
    assertRows("t").containsExactlyInAnyOrder("1 a", "2 b");
  }

  @Test
  void fillsAKeyedTableInBatchAndFromAnUpdatingStream() {
    String rows = "(VALUES (1, 5), (2, 6), (1, 7)) AS v (id, n)";
    sql("CREATE TABLE t (PRIMARY KEY (id) NOT ENFORCED) AS SELECT * FROM %s", rows);
    assertRows("t").containsExactlyInAnyOrder("1 7", "2 6");

    openSession(EnvironmentSettings.inStreamingMode());
    set(ATOMIC, true);
    set("execution.checkpointing.interval", "50 ms");
    sql(
        "REPLACE TABLE t (PRIMARY KEY (id) NOT ENFORCED) WITH ('format-version'='3', 'flink-maintenance.rewrite.enabled'='true') AS SELECT id, SUM(n) AS total FROM %s GROUP BY id",
        rows);

    assertRows("t").containsExactlyInAnyOrder("1 12", "2 6");
    assertThat(table("t").snapshots()).hasSize(2);
  }

  @Test
  void refusesAnUnboundedQuery() {
    openSession(EnvironmentSettings.inStreamingMode());
    set(ATOMIC, true);
    sql("CREATE TEMPORARY TABLE endless (id INT) WITH ('connector'='datagen')");

    assertRefused("CREATE TABLE t AS SELECT * FROM endless").contains("would never appear", ATOMIC);

    assertThat(iceberg.tableExists(identifier("t"))).isFalse();
  }
}
