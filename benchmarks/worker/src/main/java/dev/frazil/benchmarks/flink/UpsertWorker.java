package dev.frazil.benchmarks.flink;

import dev.frazil.benchmarks.protocol.Commands;
import dev.frazil.benchmarks.protocol.Outcome;
import dev.frazil.benchmarks.protocol.WorkerLoop;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.BigIntType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.VarCharType;
import org.jspecify.annotations.Nullable;

/**
 * A worker that keeps one upsert job running, and feeds it checkpoint by checkpoint. Other commands
 * are SQL statements.
 */
public final class UpsertWorker implements Commands {
  /** Followed by a table, starts a job with no state and waits until all its tasks run. */
  public static final String START = "START";

  /**
   * Followed by the number of keys, the first event, the end, the events for each checkpoint and
   * the table's metadata folder. Returns when the last checkpoint is committed.
   */
  public static final String SEND = "SEND";

  /** Cancels the job, if there is one. */
  public static final String STOP = "STOP";

  public static final String NOTHING = "NOTHING";

  private static final RowType ROWS =
      RowType.of(
          new LogicalType[] {
            new BigIntType(false), new BigIntType(), new BigIntType(), VarCharType.STRING_TYPE
          },
          new String[] {"id", "version", "amount", "note"});

  private final StandingCluster cluster;
  private final StreamTableEnvironment tables;
  private @Nullable JobClient job;

  @SuppressWarnings("deprecation")
  private UpsertWorker(StandingCluster cluster) {
    Configuration settings = FlinkWorker.settings(RuntimeExecutionMode.STREAMING);
    settings.setString("execution.checkpointing.interval", "10000 d");
    StreamExecutionEnvironment environment =
        new StreamExecutionEnvironment(cluster, settings, getClass().getClassLoader());
    this.cluster = cluster;
    this.tables =
        StreamTableEnvironment.create(
            environment, EnvironmentSettings.newInstance().withConfiguration(settings).build());
    tables.createTemporaryView(
        "upserts", environment.addSource(new UpsertSource(), InternalTypeInfo.of(ROWS)));
  }

  public static void main(String[] args) {
    WorkerLoop.serve(() -> new UpsertWorker(StandingCluster.start(FlinkWorker.PARALLELISM)));
  }

  @Override
  public void run(String command) throws Exception {
    String[] words = command.split(" ", 6);
    switch (words[0]) {
      case START -> start(words[1]);
      case SEND ->
          send(
              new UpsertEvents(Integer.parseInt(words[1])),
              Long.parseLong(words[2]),
              Long.parseLong(words[3]),
              Long.parseLong(words[4]),
              Path.of(words[5]));
      case STOP -> stop();
      case NOTHING -> {}
      default -> tables.executeSql(command).await();
    }
  }

  private void start(String table) throws Exception {
    job =
        tables
            .executeSql(
                "INSERT INTO %s /*+ OPTIONS('upsert-enabled'='true') */ SELECT * FROM upserts"
                    .formatted(table))
            .getJobClient()
            .orElseThrow();
    cluster.awaitAllTasks();
  }

  private void send(UpsertEvents events, long from, long to, long step, Path metadata)
      throws Exception {
    long versions = versions(metadata);
    for (long next = from; next < to; next += step) {
      CountDownLatch sent = UpsertSource.send(events, next, Math.min(to, next + step));
      while (!sent.await(1, TimeUnit.SECONDS)) {
        cluster.checkRunning();
      }
      cluster.checkpoint();
      versions++;
    }
    while (versions(metadata) < versions) {
      cluster.checkRunning();
      Thread.sleep(2);
    }
  }

  /** The one sign of a commit that both connectors give alike. */
  private static long versions(Path metadata) throws IOException {
    try (Stream<Path> files = Files.list(metadata)) {
      return files.filter(file -> file.toString().endsWith(".metadata.json")).count();
    }
  }

  private void stop() throws Exception {
    if (job != null) {
      job.cancel().get();
      job.getJobExecutionResult().handle((result, cancelled) -> true).get();
      job = null;
    }
  }

  @Override
  public Outcome outcome() {
    return new Outcome(ChecksumConnector.takeParts(), List.of());
  }
}
