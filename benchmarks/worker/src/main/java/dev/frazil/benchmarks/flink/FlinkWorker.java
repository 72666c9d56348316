package dev.frazil.benchmarks.flink;

import dev.frazil.benchmarks.protocol.Commands;
import dev.frazil.benchmarks.protocol.Outcome;
import dev.frazil.benchmarks.protocol.WorkerLoop;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;

/** A worker whose commands are batch SQL statements, timed from their text to their job's end. */
public final class FlinkWorker implements Commands {
  public static final int PARALLELISM = 2;

  private final StandingCluster cluster;
  private final TableEnvironment tables;

  FlinkWorker(StandingCluster cluster) {
    this.cluster = cluster;
    Map<String, String> settings = new HashMap<>();
    settings.put("execution.target", StandingCluster.NAME);
    settings.put("execution.runtime-mode", "BATCH");
    settings.put("parallelism.default", Integer.toString(PARALLELISM));
    // Either of these would let the sides run at different parallelisms.
    settings.put("execution.batch.adaptive.auto-parallelism.enabled", "false");
    settings.put("table.exec.iceberg.infer-source-parallelism", "false");
    // With inference off, the incumbent's source takes this one or else runs alone.
    settings.put("table.exec.resource.default-parallelism", Integer.toString(PARALLELISM));
    Configuration configuration = Configuration.fromMap(settings);
    this.tables =
        StreamTableEnvironment.create(
            new StreamExecutionEnvironment(cluster, configuration, getClass().getClassLoader()),
            EnvironmentSettings.newInstance().withConfiguration(configuration).build());
  }

  public static void main(String[] args) {
    WorkerLoop.serve(() -> new FlinkWorker(StandingCluster.start(PARALLELISM)));
  }

  @Override
  public void run(String sql) throws Exception {
    tables.executeSql(sql).await();
  }

  @Override
  public Outcome outcome() throws Exception {
    return new Outcome(ChecksumConnector.takeTotal(), cluster.takeStages());
  }
}
