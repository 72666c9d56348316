package dev.frazil.flink.source;

import dev.frazil.testing.Loopback;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.testutils.MiniClusterResourceConfiguration;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.data.RowData;
import org.apache.flink.test.junit5.MiniClusterExtension;
import org.apache.flink.util.CloseableIterator;
import org.apache.flink.util.ExceptionUtils;
import org.awaitility.Awaitility;

/** Runs sources on a MiniCluster. */
final class Jobs {
  static final int SLOTS = 4;
  static final String ON_PURPOSE = "Failing on purpose";

  private Jobs() {}

  static MiniClusterExtension cluster(Configuration configuration) {
    Loopback.FLINK_SETTINGS.forEach(configuration::setString);
    return new MiniClusterExtension(
        new MiniClusterResourceConfiguration.Builder()
            .setConfiguration(configuration)
            .setNumberSlotsPerTaskManager(SLOTS)
            .build());
  }

  static StreamExecutionEnvironment environment() {
    return environment(new Configuration());
  }

  static StreamExecutionEnvironment environment(Configuration configuration) {
    configuration.setString("table.exec.iceberg.infer-source-parallelism", "false");
    return StreamExecutionEnvironment.getExecutionEnvironment(configuration).setParallelism(2);
  }

  /** Returns settings under which a job restarts at once, a few times. */
  static Configuration restarting() {
    return new Configuration()
        .set(RestartStrategyOptions.RESTART_STRATEGY, "fixed-delay")
        .set(RestartStrategyOptions.RESTART_STRATEGY_FIXED_DELAY_ATTEMPTS, 3)
        .set(RestartStrategyOptions.RESTART_STRATEGY_FIXED_DELAY_DELAY, Duration.ofMillis(10));
  }

  /** Waits for a condition, unless the job fails first. */
  static void await(JobClient job, Callable<Boolean> condition) {
    CompletableFuture<?> end = job.getJobExecutionResult();
    Awaitility.await()
        .atMost(Duration.ofMinutes(1))
        .pollInterval(Duration.ofMillis(10))
        .until(
            () -> {
              if (end.isCompletedExceptionally()) {
                end.get();
              }
              return condition.call();
            });
  }

  /** Stops a job with a savepoint, as soon as all of its tasks run. */
  static String stop(JobClient job, Path folder) {
    AtomicReference<String> savepoint = new AtomicReference<>();
    await(
        job,
        () -> {
          savepoint.set(
              job.stopWithSavepoint(false, folder.toUri().toString(), SavepointFormatType.CANONICAL)
                  .exceptionally(Jobs::savepointDespite)
                  .get());
          return savepoint.get() != null;
        });
    return savepoint.get();
  }

  /**
   * Flink may fail a job after its last savepoint, as when an event meets a reader that has just
   * ended. That savepoint is consistent. Any other failure means that the job was not ready.
   */
  private static String savepointDespite(Throwable failure) {
    Matcher created =
        Pattern.compile("A savepoint has been created at: (\\S+),")
            .matcher(ExceptionUtils.stringifyException(failure));
    return created.find() ? created.group(1) : null;
  }

  static DataStream<Long> idsOf(DataStream<RowData> rows) {
    return rows.map(row -> row.getLong(0)).returns(Types.LONG);
  }

  static List<Long> readIds(FrazilSource.Builder source) throws Exception {
    return sorted(collect(idsOf(source.buildStream(environment()))));
  }

  static <T> List<T> collect(DataStream<T> stream) throws Exception {
    List<T> values = new ArrayList<>();
    try (CloseableIterator<T> results = stream.executeAndCollect()) {
      results.forEachRemaining(values::add);
    }
    return values;
  }

  static List<Long> take(Iterator<Long> ids, int count) {
    List<Long> taken = new ArrayList<>();
    while (taken.size() < count) {
      taken.add(ids.next());
    }
    return sorted(taken);
  }

  static List<Long> sorted(List<Long> ids) {
    return ids.stream().sorted().toList();
  }
}
