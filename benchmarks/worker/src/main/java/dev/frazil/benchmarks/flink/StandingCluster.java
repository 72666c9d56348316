package dev.frazil.benchmarks.flink;

import dev.frazil.benchmarks.protocol.Outcome.Stage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.api.dag.Pipeline;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.PipelineExecutor;
import org.apache.flink.core.execution.PipelineExecutorFactory;
import org.apache.flink.core.execution.PipelineExecutorServiceLoader;
import org.apache.flink.runtime.execution.ExecutionState;
import org.apache.flink.runtime.executiongraph.AccessExecutionJobVertex;
import org.apache.flink.runtime.executiongraph.AccessExecutionVertex;
import org.apache.flink.runtime.executiongraph.IOMetrics;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.runtime.minicluster.MiniClusterJobClient;
import org.apache.flink.runtime.minicluster.MiniClusterJobClient.JobFinalizationBehavior;
import org.apache.flink.streaming.api.graph.StreamGraph;

/**
 * One MiniCluster for all of a worker's jobs. Flink's own executors start a cluster for each job or
 * poll for its state, and either makes an empty job's time long and unsteady.
 */
final class StandingCluster implements PipelineExecutorServiceLoader, PipelineExecutorFactory {
  static final String NAME = "standing-cluster";

  private final MiniCluster cluster;
  private final List<JobID> jobs = new ArrayList<>();

  private StandingCluster(MiniCluster cluster) {
    this.cluster = cluster;
  }

  static StandingCluster start(int slots) throws Exception {
    Map<String, String> settings = new HashMap<>();
    for (String key :
        List.of(
            "rest.address", "rest.bind-address", "jobmanager.bind-host", "taskmanager.bind-host")) {
      settings.put(key, "127.0.0.1");
    }
    settings.put("rest.bind-port", "0");
    settings.put("slotmanager.requirement-check.delay", "0 ms");
    MiniCluster cluster =
        new MiniCluster(
            new MiniClusterConfiguration.Builder()
                .setConfiguration(Configuration.fromMap(settings))
                .setNumSlotsPerTaskManager(slots)
                .build());
    cluster.start();
    return new StandingCluster(cluster);
  }

  /** Returns the stages of the jobs that ran since the last call. */
  List<Stage> takeStages() throws Exception {
    List<Stage> stages = new ArrayList<>();
    for (JobID job : jobs) {
      for (AccessExecutionJobVertex vertex :
          cluster.getExecutionGraph(job).get().getVerticesTopologically()) {
        stages.add(stage(vertex));
      }
    }
    jobs.clear();
    return stages;
  }

  /** Fails if the last job has. */
  void checkRunning() throws Exception {
    if (cluster.getJobStatus(lastJob()).get().isTerminalState()) {
      throw new IllegalStateException(
          "The job has ended",
          cluster.requestJobResult(lastJob()).get().getSerializedThrowable().orElse(null));
    }
  }

  /** Waits until each task of the last job runs, as a checkpoint needs it. */
  void awaitAllTasks() throws Exception {
    for (boolean waiting = true; waiting; ) {
      checkRunning();
      // Until the job runs, its graph shows no tasks.
      waiting = cluster.getJobStatus(lastJob()).get() != JobStatus.RUNNING;
      for (AccessExecutionVertex task :
          cluster.getExecutionGraph(lastJob()).get().getAllExecutionVertices()) {
        waiting |= task.getExecutionState() != ExecutionState.RUNNING;
      }
      // A task that is starting may need both cores.
      Thread.sleep(waiting ? 10 : 0);
    }
  }

  void checkpoint() throws Exception {
    cluster.triggerCheckpoint(lastJob()).get();
  }

  private JobID lastJob() {
    return jobs.get(jobs.size() - 1);
  }

  void stop() throws Exception {
    cluster.close();
  }

  @Override
  public PipelineExecutorFactory getExecutorFactory(Configuration configuration) {
    return this;
  }

  @Override
  public Stream<String> getExecutorNames() {
    return Stream.of(NAME);
  }

  @Override
  public String getName() {
    return NAME;
  }

  @Override
  public boolean isCompatibleWith(Configuration configuration) {
    return true;
  }

  @Override
  public PipelineExecutor getExecutor(Configuration configuration) {
    return (pipeline, settings, classLoader) -> submit(pipeline, classLoader);
  }

  private CompletableFuture<JobClient> submit(Pipeline pipeline, ClassLoader classLoader)
      throws Exception {
    JobID job = cluster.submitJob(((StreamGraph) pipeline).getJobGraph()).get().getJobID();
    jobs.add(job);
    return CompletableFuture.completedFuture(
        new MiniClusterJobClient(job, cluster, classLoader, JobFinalizationBehavior.NOTHING));
  }

  private static Stage stage(AccessExecutionJobVertex vertex) {
    long records = 0;
    double busyMillis = 0;
    for (AccessExecutionVertex subtask : vertex.getTaskVertices()) {
      IOMetrics metrics = subtask.getCurrentExecutionAttempt().getIOMetrics();
      records += metrics.getNumRecordsIn();
      busyMillis += metrics.getAccumulateBusyTime();
    }
    return new Stage(vertex.getName(), vertex.getParallelism(), records, busyMillis / 1e3);
  }
}
