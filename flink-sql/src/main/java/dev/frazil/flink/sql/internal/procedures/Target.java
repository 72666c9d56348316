package dev.frazil.flink.sql.internal.procedures;

import dev.frazil.flink.internal.options.Options;
import dev.frazil.flink.internal.tables.OpenTable;
import dev.frazil.flink.internal.tables.TableAccess;
import java.io.Serializable;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.runtime.JobException;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.TableConfig;
import org.apache.flink.table.api.config.TableConfigOptions;
import org.apache.flink.table.procedure.ProcedureContext;
import org.apache.flink.types.Row;
import org.apache.flink.util.CloseableIterator;
import org.apache.flink.util.CollectionUtil;
import org.apache.flink.util.ExceptionUtils;
import org.apache.flink.util.FlinkRuntimeException;
import org.apache.iceberg.Table;

/** The table that a procedure works on, and the session whose cluster runs its job. */
record Target(ProcedureContext context, TableAccess access, OpenTable open) {

  /** What one subtask does to the table. */
  interface Work extends Serializable {
    List<Row> run(OpenTable open);
  }

  Table table() {
    return open.table();
  }

  /** Returns options that come from a procedure's arguments, over the session's and the table's. */
  Options options(Map<String, String> given) {
    return Options.of(given, context.getExecutionEnvironment().getConfiguration())
        .withTableProperties(table().properties());
  }

  /**
   * Reads a time in the session's zone. Arguments are local times because Flink leaves out the cast
   * of a named one, and so would take a TIMESTAMP literal for UTC.
   */
  Instant instant(LocalDateTime time) {
    TableConfig config = TableConfig.getDefault();
    config.set(
        TableConfigOptions.LOCAL_TIME_ZONE,
        context
            .getExecutionEnvironment()
            .getConfiguration()
            .get(TableConfigOptions.LOCAL_TIME_ZONE));
    return time.atZone(config.getLocalTimeZone()).toInstant();
  }

  /** Runs work in a job of one subtask, and returns its rows. */
  List<Row> inJob(String name, int threads, TypeInformation<Row> type, Work work) throws Exception {
    TableAccess table = access.withPlanningThreads(threads);
    return inJob(
        name,
        start ->
            start
                .<Row>flatMap(
                    (one, output) -> {
                      try (OpenTable opened = table.open()) {
                        work.run(opened).forEach(output::collect);
                      }
                    },
                    type)
                .name(name)
                .setParallelism(1));
  }

  /** Runs a batch job that begins with a single element, waits for it, and returns its output. */
  <T> List<T> inJob(String name, Function<DataStream<Long>, DataStream<T>> job) throws Exception {
    Configuration settings =
        Configuration.fromMap(context.getExecutionEnvironment().getConfiguration().toMap());
    settings.set(ExecutionOptions.RUNTIME_MODE, RuntimeExecutionMode.BATCH);
    // A second try would report only what the first had left undone.
    settings.set(RestartStrategyOptions.RESTART_STRATEGY, "none");
    settings.removeConfig(StateRecoveryOptions.SAVEPOINT_PATH);
    settings.set(PipelineOptions.AUTO_GENERATE_UIDS, true);
    StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment(settings);
    DataStream<T> output = job.apply(env.fromSequence(0, 0).setParallelism(1));
    try (CloseableIterator<T> results = output.executeAndCollect(name + " " + access)) {
      return CollectionUtil.iteratorToList(results);
    } catch (RuntimeException e) {
      throw new FlinkRuntimeException(reason(e), e);
    }
  }

  /** Flink wraps a task's failure in several of its own, which say nothing of the cause. */
  private static String reason(Throwable failure) {
    return String.valueOf(
        ExceptionUtils.findThrowable(failure, JobException.class)
            .map(Throwable::getCause)
            .orElse(failure)
            .getMessage());
  }
}
