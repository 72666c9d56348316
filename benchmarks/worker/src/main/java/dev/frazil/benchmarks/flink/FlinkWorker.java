package dev.frazil.benchmarks.flink;

import static java.util.Objects.requireNonNull;

import dev.frazil.benchmarks.protocol.Commands;
import dev.frazil.benchmarks.protocol.Outcome;
import dev.frazil.benchmarks.protocol.WorkerLoop;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.TableResult;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.jspecify.annotations.Nullable;

/**
 * A worker whose commands are SQL statements, timed from their text to their job's end, and the few
 * words that are declared here.
 */
public final class FlinkWorker implements Commands {
  public static final int PARALLELISM = 2;

  /** Followed by "key=value", changes a setting. */
  public static final String SET = "SET ";

  /** Followed by an insert from memory, starts it and returns once its rows are in the sink. */
  public static final String START = "START ";

  /** Takes one checkpoint of the started job. */
  public static final String CHECKPOINT = "CHECKPOINT";

  /** Lets the started job end. */
  public static final String FINISH = "FINISH";

  private final StandingCluster cluster;
  private final TableEnvironment tables;
  private @Nullable Started started;

  private record Started(TableResult job, HeldSequence.Hold hold) {}

  FlinkWorker(StandingCluster cluster, RuntimeExecutionMode mode) {
    this.cluster = cluster;
    Configuration configuration = settings(mode);
    this.tables =
        StreamTableEnvironment.create(
            new StreamExecutionEnvironment(cluster, configuration, getClass().getClassLoader()),
            EnvironmentSettings.newInstance().withConfiguration(configuration).build());
  }

  static Configuration settings(RuntimeExecutionMode mode) {
    Map<String, String> settings = new HashMap<>();
    settings.put("execution.target", StandingCluster.NAME);
    settings.put("execution.runtime-mode", mode.name());
    settings.put("restart-strategy.type", "none");
    settings.put("parallelism.default", Integer.toString(PARALLELISM));
    // Either of these would let the sides run at different parallelisms.
    settings.put("execution.batch.adaptive.auto-parallelism.enabled", "false");
    settings.put("table.exec.iceberg.infer-source-parallelism", "false");
    // With inference off, the incumbent's source takes this one or else runs alone.
    settings.put("table.exec.resource.default-parallelism", Integer.toString(PARALLELISM));
    return Configuration.fromMap(settings);
  }

  /** Takes the runtime mode as its argument. */
  public static void main(String[] args) {
    WorkerLoop.serve(
        () ->
            new FlinkWorker(
                StandingCluster.start(PARALLELISM), RuntimeExecutionMode.valueOf(args[0])));
  }

  @Override
  public void run(String command) throws Exception {
    if (command.startsWith(SET)) {
      String[] setting = command.substring(SET.length()).split("=", 2);
      tables.getConfig().set(setting[0], setting[1]);
    } else if (command.startsWith(START)) {
      start(command.substring(START.length()));
    } else if (command.equals(CHECKPOINT)) {
      cluster.checkpoint();
    } else if (command.equals(FINISH)) {
      requireNonNull(started).hold().released().complete(null);
      started.job().await();
      started = null;
    } else {
      tables.executeSql(command).await();
    }
  }

  private void start(String sql) throws Exception {
    HeldSequence.Hold hold = HeldSequence.hold(PARALLELISM);
    started = new Started(tables.executeSql(sql), hold);
    while (!hold.idle().await(1, TimeUnit.SECONDS)) {
      cluster.checkRunning();
    }
    cluster.awaitAllTasks();
  }

  @Override
  public Outcome outcome() throws Exception {
    return new Outcome(
        ChecksumConnector.takeParts(), started == null ? cluster.takeStages() : List.of());
  }
}
