package dev.frazil.flink.sink.testing;

import static org.awaitility.Awaitility.await;

import dev.frazil.testing.Loopback;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobgraph.SavepointRestoreSettings;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.awaitility.core.ConditionFactory;

/** A job on the module's MiniCluster. Its checkpoints happen when the test asks for them. */
public final class Job implements AutoCloseable {
  /** The cluster's {@code io.tmp.dirs}. */
  public static final Path TEMPORARY_FOLDER = Path.of("target", "flink-tmp").toAbsolutePath();

  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static MiniCluster shared;

  private final MiniCluster cluster;
  private final JobID id;

  private Job(MiniCluster cluster, JobGraph graph) throws Exception {
    this.cluster = cluster;
    this.id = graph.getJobID();
    RecordedMetrics.watch(id);
    cluster.submitJob(graph).get();
  }

  public static ConditionFactory eventually() {
    return await()
        .atMost(PATIENCE)
        .pollInSameThread()
        .dontCatchUncaughtExceptions()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(20));
  }

  /** Returns the settings of a job that neither checkpoints nor restarts. */
  public static Configuration plain(int parallelism) {
    Configuration config = new Configuration();
    config.setString("parallelism.default", Integer.toString(parallelism));
    config.setString("restart-strategy.type", "none");
    return config;
  }

  public static Configuration restarting(int parallelism, int restarts) {
    Configuration config = plain(parallelism);
    config.setString("restart-strategy.type", "fixed-delay");
    config.setString("restart-strategy.fixed-delay.attempts", Integer.toString(restarts));
    config.setString("restart-strategy.fixed-delay.delay", "0s");
    return config;
  }

  public static Configuration checkpointed(Path folder, int parallelism, int restarts) {
    Configuration config = restarting(parallelism, restarts);
    config.setString("execution.checkpointing.interval", "365d");
    config.setString("execution.checkpointing.dir", folder.resolve("state").toUri().toString());
    config.setString(
        "execution.checkpointing.externalized-checkpoint-retention", "RETAIN_ON_CANCELLATION");
    return config;
  }

  public static StreamExecutionEnvironment environment(Configuration config) {
    return new StreamExecutionEnvironment(config);
  }

  public static Job start(StreamExecutionEnvironment environment) throws Exception {
    return restore(environment, null);
  }

  public static Job restore(StreamExecutionEnvironment environment, String state) throws Exception {
    return new Job(shared(), graph(environment, state));
  }

  /** Restores as {@code --allowNonRestoredState} does. */
  public static Job restoreWhatMatches(StreamExecutionEnvironment environment, String state)
      throws Exception {
    JobGraph graph = graph(environment, null);
    graph.setSavepointRestoreSettings(SavepointRestoreSettings.forPath(state, true));
    return new Job(shared(), graph);
  }

  /** Starts on a cluster of its own, since one cluster takes a job id only once. */
  public static Job startAs(JobID id, StreamExecutionEnvironment environment, String state)
      throws Exception {
    JobGraph graph = graph(environment, state);
    graph.setJobID(id);
    return new Job(newCluster(), graph);
  }

  public static void run(StreamExecutionEnvironment environment) throws Exception {
    try (Job job = start(environment)) {
      job.awaitEnd();
    }
  }

  private static JobGraph graph(StreamExecutionEnvironment environment, String state) {
    JobGraph graph = environment.getStreamGraph().getJobGraph();
    if (state != null) {
      graph.setSavepointRestoreSettings(SavepointRestoreSettings.forPath(state));
    }
    return graph;
  }

  private static synchronized MiniCluster shared() throws Exception {
    if (shared == null) {
      shared = newCluster();
    }
    return shared;
  }

  private static MiniCluster newCluster() throws Exception {
    Configuration config = new Configuration();
    config.setString("metrics.reporter.test.factory.class", RecordedMetrics.class.getName());
    config.setString("io.tmp.dirs", Files.createDirectories(TEMPORARY_FOLDER).toString());
    config.setString("taskmanager.memory.network.min", "128m");
    config.setString("taskmanager.memory.network.max", "128m");
    config.setString("taskmanager.network.sort-shuffle.min-buffers", "32");
    Loopback.FLINK_SETTINGS.forEach(config::setString);
    MiniCluster cluster =
        new MiniCluster(
            new MiniClusterConfiguration.Builder()
                .setConfiguration(config)
                .withRandomPorts()
                .setNumTaskManagers(1)
                .setNumSlotsPerTaskManager(8)
                .build());
    cluster.start();
    return cluster;
  }

  public JobID id() {
    return id;
  }

  /** Takes a checkpoint as soon as all tasks run, and returns its location. */
  public String checkpoint() {
    return eventually()
        .until(
            () -> {
              if (hasEnded()) {
                awaitEnd();
                throw new AssertionError("The job has ended");
              }
              return tryCheckpoint();
            },
            Objects::nonNull);
  }

  /** Returns the location of a new checkpoint, or null if it failed. */
  public String tryCheckpoint() {
    return startCheckpoint().exceptionally(failure -> null).join();
  }

  public CompletableFuture<String> startCheckpoint() {
    return cluster.triggerCheckpoint(id);
  }

  public String savepoint(Path folder) throws Exception {
    return cluster
        .triggerSavepoint(id, folder.toUri().toString(), false, SavepointFormatType.CANONICAL)
        .get();
  }

  /** Stops with a savepoint. A drain also ends the input. */
  public String stop(Path folder, boolean drain) throws Exception {
    return cluster
        .stopWithSavepoint(id, folder.toUri().toString(), drain, SavepointFormatType.CANONICAL)
        .get();
  }

  /** Throws what made the job fail, if it did. */
  public void awaitEnd() throws Exception {
    cluster
        .requestJobResult(id)
        .get(PATIENCE.toSeconds(), TimeUnit.SECONDS)
        .toJobExecutionResult(Job.class.getClassLoader());
  }

  public boolean hasEnded() throws Exception {
    JobStatus status = cluster.getJobStatus(id).get();
    return status.isGloballyTerminalState();
  }

  @Override
  public void close() throws Exception {
    if (!hasEnded()) {
      cluster.cancelJob(id).exceptionally(endedMeanwhile -> null).get();
      eventually().until(this::hasEnded);
    }
    if (cluster != shared) {
      // Its REST server lingers for two seconds.
      cluster.closeAsync();
    }
  }
}
