package dev.frazil.e2e.child;

import java.io.File;
import java.io.Reader;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Field;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.management.JMException;
import javax.management.ObjectName;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.execution.ExecutionState;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.util.ChildFirstClassLoader;
import org.apache.flink.util.FlinkUserCodeClassLoaders;
import org.apache.flink.util.InstantiationUtil;
import org.apache.flink.util.TemporaryClassLoaderContext;

/**
 * Starts and cancels {@link SlowCopyJob} again and again on one cluster, and reports the threads
 * and user class loaders that are left. Its arguments are the report's file, the number of jobs,
 * the user class path and a file of the catalog's properties.
 */
public final class CycleJobs {
  /** The system property by which a job, from whatever class loader, says that rows flow. */
  static final String ROWS_FLOW = "frazil.e2e.rows-flow";

  private static final String AWS_TIMER = "response-input-stream-timeout-scheduler";
  private static final Duration PATIENCE = Duration.ofSeconds(10);
  private static final Duration JOB_START = Duration.ofSeconds(60);

  /** Flink and the JDK start these at moments of their own choosing. */
  private static final String LATE_CLUSTER_THREADS =
      "(flink-|Flink|RpcService-|ForkJoinPool.commonPool-|process reaper).*";

  private final MiniCluster cluster;
  private final List<URL> userClassPath;
  private final Properties catalog;

  private CycleJobs(MiniCluster cluster, List<URL> userClassPath, Properties catalog) {
    this.cluster = cluster;
    this.userClassPath = userClassPath;
    this.catalog = catalog;
  }

  public static void main(String[] args) throws Exception {
    List<URL> userClassPath = new ArrayList<>();
    for (String entry : args[2].split(File.pathSeparator, -1)) {
      userClassPath.add(Path.of(entry).toUri().toURL());
    }
    Properties catalog = new Properties();
    try (Reader reader = Files.newBufferedReader(Path.of(args[3]))) {
      catalog.load(reader);
    }
    MiniClusterConfiguration configuration =
        new MiniClusterConfiguration.Builder()
            .setConfiguration(ClusterSettings.create())
            .setNumSlotsPerTaskManager(4)
            .build();
    try (MiniCluster cluster = new MiniCluster(configuration)) {
      cluster.start();
      CycleJobs jobs = new CycleJobs(cluster, userClassPath, catalog);
      Files.write(Path.of(args[0]), jobs.leftAfter(Integer.parseInt(args[1])));
    }
  }

  private List<String> leftAfter(int jobs) throws Exception {
    // A job without the connector shows which threads are the cluster's own.
    cycle("withoutConnector");
    Set<String> clusterThreads = threadKinds();
    for (int i = 0; i < jobs; i++) {
      cycle("withConnector");
    }
    ruleOutOthersLeaks(clusterThreads);
    waitAtMost(PATIENCE, () -> threadsLeft(clusterThreads).isEmpty() && loadersLeft().isEmpty());
    return Stream.concat(threadsLeft(clusterThreads).stream(), loadersLeft().stream()).toList();
  }

  private void cycle(String kind) throws Exception {
    System.clearProperty(ROWS_FLOW);
    JobID job = cluster.submitJob(build(kind)).get().getJobID();
    waitAtMost(JOB_START, () -> hasEnded(job) || (Boolean.getBoolean(ROWS_FLOW) && runs(job)));
    if (!hasEnded(job)) {
      // The second checkpoint passes the committer after it has committed the first.
      cluster.triggerCheckpoint(job).get();
      cluster.triggerCheckpoint(job).get();
      cluster.cancelJob(job).get();
    }
    JobResult result = cluster.requestJobResult(job).get();
    if (cluster.getJobStatus(job).get() != JobStatus.CANCELED) {
      throw new IllegalStateException(
          "The job ended by itself", result.getSerializedThrowable().orElse(null));
    }
  }

  private JobGraph build(String kind) throws Exception {
    try (URLClassLoader loader =
            FlinkUserCodeClassLoaders.create(
                userClassPath.toArray(URL[]::new),
                CycleJobs.class.getClassLoader(),
                new Configuration());
        TemporaryClassLoaderContext ignored = TemporaryClassLoaderContext.of(loader)) {
      // By name, as this class must not load the job itself.
      Class<?> job = loader.loadClass(CycleJobs.class.getPackageName() + ".SlowCopyJob");
      JobGraph graph = (JobGraph) job.getMethod(kind, Properties.class).invoke(null, catalog);
      graph.setClasspaths(userClassPath);
      return graph;
    }
  }

  private boolean hasEnded(JobID job) throws Exception {
    return cluster.getJobStatus(job).get().isTerminalState();
  }

  private boolean runs(JobID job) throws Exception {
    return cluster.getExecutionGraph(job).get().getAllVertices().values().stream()
        .allMatch(vertex -> vertex.getAggregateState() == ExecutionState.RUNNING);
  }

  private static List<String> threadsLeft(Set<String> clusterThreads) {
    return threadKinds().stream()
        .filter(kind -> !isClusters(kind, clusterThreads))
        .map(kind -> "thread " + kind)
        .toList();
  }

  private static List<String> loadersLeft() throws Exception {
    // Java serialization lets go of the classes of collected cache entries only on its next use.
    InstantiationUtil.clone(new ArrayList<>(List.of(1)));
    return liveObjects()
        .lines()
        .map(line -> line.strip().split("\\s+", -1))
        .filter(line -> line.length > 3 && line[3].equals(ChildFirstClassLoader.class.getName()))
        .map(line -> line[1] + " class loaders")
        .toList();
  }

  private static void ruleOutOthersLeaks(Set<String> clusterThreads)
      throws ReflectiveOperationException {
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (isClusters(kindOf(thread), clusterThreads)) {
        disinherit(thread);
      } else if (thread.getName().equals(AWS_TIMER)) {
        endPoolOf(thread);
      }
    }
  }

  private static boolean isClusters(String kind, Set<String> clusterThreads) {
    return clusterThreads.contains(kind) || kind.matches(LATE_CLUSTER_THREADS);
  }

  /**
   * The pools of Flink and the JDK grow on demand, and a new thread refers to the class loader of
   * whichever job was calling. That would keep a loader or two, with or without the connector.
   */
  private static void disinherit(Thread thread) throws ReflectiveOperationException {
    if (thread.getContextClassLoader() instanceof URLClassLoader) {
      thread.setContextClassLoader(ClassLoader.getSystemClassLoader());
    }
    field(Thread.class, "inheritedAccessControlContext").set(thread, null);
  }

  /** Saves the two minutes after which the AWS SDK's timer would end by itself. */
  private static void endPoolOf(Thread thread) throws ReflectiveOperationException {
    Object worker = field(Thread.class, "target").get(thread);
    if (worker != null) {
      ((ExecutorService) field(worker.getClass(), "this$0").get(worker)).shutdownNow();
    }
  }

  private static Field field(Class<?> type, String name) throws NoSuchFieldException {
    Field field = type.getDeclaredField(name);
    field.setAccessible(true);
    return field;
  }

  /** Returns a thread's name without its numbers. */
  private static String kindOf(Thread thread) {
    return thread.getName().replaceAll("\\d+", "N");
  }

  private static Set<String> threadKinds() {
    return Thread.getAllStackTraces().keySet().stream()
        .map(CycleJobs::kindOf)
        .collect(Collectors.toSet());
  }

  /** Collects garbage, and returns a line for each class: rank, instances, bytes and name. */
  private static String liveObjects() throws JMException {
    return (String)
        ManagementFactory.getPlatformMBeanServer()
            .invoke(
                new ObjectName("com.sun.management:type=DiagnosticCommand"),
                "gcClassHistogram",
                new Object[] {null},
                new String[] {String[].class.getName()});
  }

  private static void waitAtMost(Duration limit, Callable<Boolean> condition) throws Exception {
    long deadline = System.nanoTime() + limit.toNanos();
    while (!condition.call() && System.nanoTime() < deadline) {
      Thread.sleep(50);
    }
  }
}
