package dev.frazil.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.flink.CatalogLoader;
import dev.frazil.testing.Loopback;
import dev.frazil.testing.catalog.SqliteCatalogs;
import dev.frazil.testing.data.Reference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.execution.ExecutionState;
import org.apache.flink.runtime.executiongraph.AccessExecutionGraph;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.util.TestStreamEnvironment;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs both examples on a real broker. */
class KafkaToIcebergTest {
  private static final int FAILURES = 20;

  @TempDir Path folder;
  private Broker broker;
  private MiniCluster cluster;
  private JdbcCatalog catalog;

  @BeforeEach
  void startServices() throws Exception {
    broker = new Broker(folder);
    cluster =
        new MiniCluster(
            new MiniClusterConfiguration.Builder()
                .setConfiguration(Configuration.fromMap(Loopback.FLINK_SETTINGS))
                .setNumSlotsPerTaskManager(2)
                .withRandomPorts()
                .build());
    cluster.start();
    TestStreamEnvironment.setAsContext(cluster, 2);
    catalog = SqliteCatalogs.open("lake", folder);
  }

  @AfterEach
  void stopServices() throws Exception {
    TestStreamEnvironment.unsetAsContext();
    cluster.close();
    broker.close();
    catalog.close();
  }

  @Test
  void theSqlScriptIngestsEachEvent() throws Exception {
    long lastId = broker.send(100);

    runScript(true);

    Table table = table();
    await(() -> rowCount(table) >= lastId);
    assertThat(ids(table)).isEqualTo(upTo(lastId));
    assertThat(Reference.read(table).get(0).getField("happened_at"))
        .isEqualTo(OffsetDateTime.parse("2026-01-02T03:04:05.678Z"));
  }

  @Test
  @Tag("services")
  void aMaintainedJobThatLosesItsTaskManagerTwentyTimesLandsEachEventOnce() throws Exception {
    runScript(false);
    Table table = table();
    JobID job = startMaintainedJob();
    Random random = new Random(20);
    for (int failure = 0; failure < FAILURES; failure++) {
      await(() -> isRunning(job));
      for (int commits = random.nextInt(3); commits > 0; commits--) {
        long sent = broker.send(1 + random.nextInt(200));
        await(() -> rowCount(table) >= sent);
      }
      // The failure comes anywhere in a checkpoint's life, with rows on their way.
      for (long end = System.nanoTime() + random.nextInt(300) * 1_000_000L;
          System.nanoTime() < end; ) {
        broker.send(1 + random.nextInt(20));
      }
      cluster.terminateTaskManager(failure).get();
      await(() -> !isRunning(job));
      cluster.startTaskManager();
    }
    long lastId = broker.send(100);
    await(() -> rowCount(table) >= lastId);
    await(() -> snapshots(table).anyMatch(snapshot -> snapshot.operation().equals("replace")));
    cluster.cancelJob(job).get();
    await(() -> cluster.getJobStatus(job).get() == JobStatus.CANCELED);

    assertThat(ids(table)).isEqualTo(upTo(lastId));
    assertThat(snapshots(table).count())
        .as("snapshots left by expiry")
        .isLessThan(table.currentSnapshot().sequenceNumber());
    assertThat(countWithPyIceberg(table))
        .isEqualTo("%d %d %d", lastId, lastId, lastId * (lastId + 1) / 2);
  }

  private JobID startMaintainedJob() throws Exception {
    Map<String, String> settings = new HashMap<>();
    settings.put("execution.checkpointing.interval", "200ms");
    settings.put("restart-strategy.type", "fixed-delay");
    settings.put("restart-strategy.fixed-delay.attempts", "1000");
    settings.put("restart-strategy.fixed-delay.delay", "100ms");
    Map.of(
            "rate-limit-seconds", "0",
            "lock-check-delay-seconds", "0",
            "rewrite.schedule.commit-count", "3",
            "rewrite.min-input-files", "2",
            "expire-snapshots.schedule.commit-count", "3",
            "expire-snapshots.max-snapshot-age-seconds", "0",
            "expire-snapshots.retain-last", "10",
            "delete-orphan-files.enabled", "true",
            "delete-orphan-files.min-age-seconds", "0",
            "delete-orphan-files.schedule.interval-second", "0")
        .forEach((key, value) -> settings.put("flink-maintenance." + key, value));
    StreamExecutionEnvironment env =
        StreamExecutionEnvironment.getExecutionEnvironment(Configuration.fromMap(settings));
    KafkaToIceberg.ingest(
        env, broker.address(), CatalogLoader.of("lake", SqliteCatalogs.properties(folder)));
    return env.executeAsync().getJobID();
  }

  private void runScript(boolean withInsert) throws Exception {
    StreamTableEnvironment sql =
        StreamTableEnvironment.create(StreamExecutionEnvironment.getExecutionEnvironment());
    sql.executeSql(
        SqliteCatalogs.properties(folder).entrySet().stream()
            .map(option -> "'%s' = '%s'".formatted(option.getKey(), option.getValue()))
            .collect(
                Collectors.joining(", ", "CREATE CATALOG lake WITH ('type' = 'iceberg', ", ")")));
    sql.useCatalog("lake");
    String script =
        Files.readString(Path.of("kafka-to-iceberg.sql"))
            .replaceAll("(?m)^--.*", "")
            .replace("127.0.0.1:9092", broker.address());
    for (String statement : script.strip().split(";\\s*")) {
      if (statement.startsWith("SET")) {
        String[] quoted = statement.split("'");
        sql.getConfig().set(quoted[1], quoted[3]);
      } else if (withInsert || !statement.startsWith("INSERT")) {
        sql.executeSql(statement);
      }
    }
  }

  private static String countWithPyIceberg(Table table) throws Exception {
    String metadata = ((HasTableOperations) table).operations().refresh().metadataFileLocation();
    Process python =
        new ProcessBuilder(
                System.getenv().getOrDefault("FRAZIL_PYTHON", "python3"),
                "src/test/python/count_ids.py",
                metadata)
            .redirectErrorStream(true)
            .start();
    String output = new String(python.getInputStream().readAllBytes(), UTF_8).strip();
    assertThat(python.waitFor()).as(output).isZero();
    return output.substring(output.lastIndexOf('\n') + 1);
  }

  private boolean isRunning(JobID job) throws Exception {
    AccessExecutionGraph graph = cluster.getExecutionGraph(job).get();
    return graph.getState() == JobStatus.RUNNING
        && StreamSupport.stream(graph.getAllExecutionVertices().spliterator(), false)
            .allMatch(task -> task.getExecutionState() == ExecutionState.RUNNING);
  }

  private Table table() {
    return catalog.loadTable(TableIdentifier.of("web", "events"));
  }

  private static Stream<Snapshot> snapshots(Table table) {
    table.refresh();
    return StreamSupport.stream(table.snapshots().spliterator(), false);
  }

  private static long rowCount(Table table) {
    table.refresh();
    Snapshot snapshot = table.currentSnapshot();
    return snapshot == null ? 0 : Long.parseLong(snapshot.summary().get("total-records"));
  }

  private static List<Long> ids(Table table) {
    return Reference.read(table).stream().map(row -> row.get(0, Long.class)).sorted().toList();
  }

  private static List<Long> upTo(long lastId) {
    return LongStream.rangeClosed(1, lastId).boxed().toList();
  }

  private static void await(Callable<Boolean> condition) {
    Awaitility.await()
        .atMost(Duration.ofSeconds(60))
        .dontCatchUncaughtExceptions()
        .pollInterval(Duration.ofMillis(30))
        .until(condition);
  }
}
