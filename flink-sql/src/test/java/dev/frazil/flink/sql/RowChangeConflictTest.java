package dev.frazil.flink.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.frazil.testing.catalog.CommitFault;
import dev.frazil.testing.catalog.RestCatalogServer;
import dev.frazil.testing.storage.Operation;
import dev.frazil.testing.storage.StorageRule;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.iceberg.DataFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Other commits and failures between the snapshot that a statement reads and its own commit. */
class RowChangeConflictTest extends RowChangeTestBase {
  private static final String UPDATE = "UPDATE t SET v = v + 1 WHERE id <= 2 AND meanwhile(id)";

  private DataFile create(String options) {
    sql("CREATE TABLE t (id INT, v INT) WITH (%s)", options);
    return append("t", row(1, 0), row(2, 0), row(3, 0)).get(0);
  }

  @Test
  void newRowsThatMayMatchConflictUnlessTheIsolationIsSnapshot() {
    create("");

    meanwhile(() -> append("t", row(9, 0)));
    sql(UPDATE);
    meanwhile(() -> append("t", row(0, 0)));
    assertRefused(UPDATE)
        .contains(
            "The UPDATE of table ice.db.t has changed nothing", "write.update.isolation-level");
    sql("ALTER TABLE t SET ('write.update.isolation-level'='snapshot')");
    meanwhile(() -> append("t", row(-1, 0)));
    sql(UPDATE);

    assertRows("t").containsExactlyInAnyOrder("-1 0", "0 1", "1 2", "2 2", "3 0", "9 0");
  }

  @ParameterizedTest
  @ValueSource(strings = {"'format-version'='2'", "'format-version'='3'"})
  void changesToOtherRowsOfTheFileAreMergedAndToTheSameRowsConflict(String options) {
    create(options);
    append("t", row(4, 0), row(5, 0), row(6, 0));

    meanwhile(() -> inAnotherSession("DELETE FROM t WHERE id = 6"));
    sql("DELETE FROM t WHERE id = 5 AND meanwhile(id)");
    meanwhile(() -> inAnotherSession("DELETE FROM t WHERE id = 2"));
    assertRefused(UPDATE).contains("have been deleted or updated", "Run the statement again");

    assertRows("t").containsExactlyInAnyOrder("1 0", "3 0", "4 0");
  }

  private void inAnotherSession(String statement) {
    TableEnvironment waiting = session;
    openSession(EnvironmentSettings.inBatchMode());
    sql(statement);
    session = waiting;
  }

  @Test
  void equalityDeletesApplyIfOlderAndConflictIfNewer() {
    create("'write.update.mode'='copy-on-write'");
    deleteByEquality(1);

    meanwhile(() -> deleteByEquality(2));
    assertRefused(UPDATE).contains("an equality delete may have hit");
    append("t", row(7, 0), row(8, 0));
    deleteByEquality(7);
    sql("UPDATE t SET id = 2 WHERE id = 3 OR id = 8");

    assertRows("t").containsExactly("2 0", "2 0");
  }

  private void deleteByEquality(int id) {
    try {
      OtherWriter.deleteKey(table("t"), id);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Test
  void aCompactionConflictsOnlyIfItTakesAChangedFile() {
    create("'partitioning'='truncate(10, id)'");
    append("t", row(11, 0));
    String compact =
        "CALL sys.rewrite_data_files(`table` => 'db.t', `where` => '%s', options => 'rewrite-all=true')";

    meanwhile(() -> inAnotherSession(compact.formatted("id >= 10")));
    sql("UPDATE t SET v = 1 WHERE MOD(id, 10) = 2 AND meanwhile(id)");
    meanwhile(() -> inAnotherSession(compact.formatted("id < 10")));
    assertRefused(UPDATE).contains("has been removed or compacted");

    assertThat(table("t").snapshots())
        .filteredOn(done -> done.operation().equals("replace"))
        .hasSize(2);
    assertRows("t").containsExactlyInAnyOrder("1 0", "2 1", "3 0", "11 0");
  }

  @Test
  void aRunningUpsertJobFindsTheChangedRows() throws Exception {
    sql("CREATE TABLE t (id INT PRIMARY KEY NOT ENFORCED, v INT) WITH ('format-version'='3')");
    sql("CREATE TABLE feed (id INT NOT NULL, v INT)");
    append("feed", row(1, 0), row(2, 0), row(3, 0), row(4, 0));
    TableEnvironment batch = session;
    openSession(EnvironmentSettings.inStreamingMode());
    set("table.dml-sync", false);
    set("execution.checkpointing.interval", "100 ms");
    JobClient upserts =
        session
            .executeSql(
                "INSERT INTO t SELECT * FROM feed /*+ OPTIONS('streaming'='true', 'monitor-interval'='20 ms') */")
            .getJobClient()
            .orElseThrow();
    session = batch;
    try {
      await().atMost(PATIENCE).untilAsserted(() -> assertRows("t").hasSize(4));
      sql("UPDATE t SET id = 9, v = 5 WHERE id = 1");
      sql("DELETE FROM t WHERE id = 2");

      append("feed", row(9, 1), row(2, 1), row(3, 1));

      await()
          .atMost(PATIENCE)
          .untilAsserted(
              () -> assertRows("t").containsExactlyInAnyOrder("9 1", "2 1", "3 1", "4 0"));
    } finally {
      upserts.cancel().get();
    }
  }

  @Test
  void removedFilesAndRollbacksConflict() {
    DataFile file = create("");
    long first = table("t").currentSnapshot().snapshotId();

    meanwhile(() -> table("t").newDelete().deleteFile(file).commit());
    assertRefused(UPDATE).contains(file.location(), "has been removed or compacted");
    append("t", row(1, 5));
    meanwhile(() -> table("t").manageSnapshots().rollbackTo(first).commit());
    assertRefused(UPDATE).contains("no longer leads back to snapshot");

    assertRows("t").containsExactly("1 0", "2 0", "3 0");
  }

  @Test
  void aWholeFileDeleteConflictsWithNewMatchingRows() {
    create("");
    storage.on(Operation.CREATE, "-m0.avro").times(1).run(call -> append("t", row(0, 0)));

    assertRefused("DELETE FROM t WHERE id < 5")
        .contains("The DELETE of table ice.db.t has changed nothing");

    assertRows("t").hasSize(4);
  }

  @ParameterizedTest
  @ValueSource(strings = {"t", "default_catalog.default_database.ids"})
  void mergedScansReadTheSnapshotOfThePlanning(String tableOrView) {
    create("'write.delete.isolation-level'='snapshot'");
    sql("CREATE VIEW default_catalog.default_database.ids AS SELECT id FROM t");
    // The table changes just as the running job loads it.
    StorageRule rule =
        storage
            .on(call -> call.path().endsWith(".metadata.json") && isJobRunning())
            .times(1)
            .run(call -> append("t", row(4, 0)));

    sql("DELETE FROM t WHERE id + 1 NOT IN (SELECT id FROM %s)", tableOrView);

    assertThat(rule.hits()).isOne();
    assertRows("t").containsExactlyInAnyOrder("1 0", "2 0", "4 0");
  }

  private static boolean isJobRunning() {
    return Thread.getAllStackTraces().keySet().stream()
        .anyMatch(thread -> thread.getName().startsWith("frazil-enumerator"));
  }

  @Test
  void landsOnceThroughFailedTasksAndALostReply() {
    try (RestCatalogServer server = RestCatalogServer.start(folder)) {
      Map<String, String> options = new HashMap<>(server.properties());
      options.putAll(storage.properties());
      createCatalog("rest", options);
      sql("CREATE DATABASE rest.db");
      sql("USE rest.db");
      iceberg.close();
      iceberg = server.backend();
      create("'commit.retry.num-retries'='0'");
      set("restart-strategy.type", "fixed-delay");
      set("restart-strategy.fixed-delay.attempts", 3);
      set("restart-strategy.fixed-delay.delay", "0 s");
      StorageRule writer = storage.on(Operation.CREATE, ".rows").times(1).fail();
      StorageRule committer = storage.on(Operation.CREATE, "-m0.avro").times(1).fail();
      CommitFault lost = server.loseNextCommitReply();

      sql(UPDATE);

      assertThat(List.of(writer.hits(), committer.hits(), lost.happened()))
          .containsExactly(1L, 1L, true);
      assertRows("t").containsExactlyInAnyOrder("1 1", "2 1", "3 0");
      assertThat(table("t").snapshots()).hasSize(2);
    }
  }
}
