package dev.frazil.benchmarks.flink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.benchmarks.checksum.Checksum;
import dev.frazil.benchmarks.checksum.RowHash;
import dev.frazil.benchmarks.protocol.Outcome;
import dev.frazil.benchmarks.protocol.Outcome.Stage;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class FlinkWorkerTest {
  private static final Checksum ROWS = new Checksum(3, hash(1) + hash(2) + hash(3));
  private static StandingCluster cluster;
  private static FlinkWorker worker;

  @BeforeAll
  static void start() throws Exception {
    cluster = StandingCluster.start(FlinkWorker.PARALLELISM);
    worker = new FlinkWorker(cluster, RuntimeExecutionMode.BATCH);
    run("CREATE TABLE checksum (id INT) WITH ('connector'='checksum')");
    run("CREATE TABLE kept (id INT) WITH ('connector'='memory')");
    run("INSERT INTO kept VALUES (1), (2), (3)");
  }

  @AfterAll
  static void stop() throws Exception {
    cluster.stop();
  }

  @Test
  void rowsFromMemoryReachTheChecksumInOneStage() throws Exception {
    Outcome outcome = run("INSERT INTO checksum SELECT * FROM kept");

    assertThat(outcome.checksum()).isEqualTo(ROWS);
    assertThat(outcome.stages()).extracting(Stage::parallelism).containsExactly(2);
  }

  @Test
  void rowsThatCrossBetweenTasksShowInTheStages() throws Exception {
    Outcome outcome = run("INSERT INTO checksum SELECT DISTINCT id FROM kept");

    assertThat(outcome.checksum()).isEqualTo(ROWS);
    assertThat(outcome.stages()).hasSize(2).last().extracting(Stage::recordsIn).isEqualTo(3L);
  }

  private static Outcome run(String sql) throws Exception {
    worker.run(sql);
    return worker.outcome();
  }

  private static long hash(int id) {
    return RowHash.finish(RowHash.add(RowHash.SEED, id));
  }
}
