package dev.frazil.flink.sink.internal.precommit;

import java.io.Serializable;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.operators.InputFormatOperatorFactory;
import org.apache.flink.streaming.api.transformations.LegacySourceTransformation;
import org.apache.flink.streaming.api.transformations.WithBoundedness;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What decides when the sink can commit.
 *
 * @param missesFinalCheckpoint whether a streaming job is set to end without one
 */
public record JobShape(boolean bounded, boolean checkpointed, boolean missesFinalCheckpoint)
    implements Serializable {
  private static final Logger LOG = LoggerFactory.getLogger(JobShape.class);

  public static JobShape of(DataStream<?> input) {
    StreamExecutionEnvironment environment = input.getExecutionEnvironment();
    ReadableConfig config = environment.getConfiguration();
    boolean checkpointed = environment.getCheckpointConfig().isCheckpointingEnabled();
    return new JobShape(
        input.getTransformation().getTransitivePredecessors().stream()
            .noneMatch(JobShape::isEndless),
        checkpointed,
        checkpointed
            && config.get(ExecutionOptions.RUNTIME_MODE) == RuntimeExecutionMode.STREAMING
            && !config.get(CheckpointingOptions.ENABLE_CHECKPOINTS_AFTER_TASKS_FINISH));
  }

  /** A streaming plan marks an input format as unbounded, even the one that reads SQL's VALUES. */
  private static boolean isEndless(Transformation<?> step) {
    return step instanceof WithBoundedness source
        && source.getBoundedness() != Boundedness.BOUNDED
        && !(step instanceof LegacySourceTransformation<?> legacy
            && legacy.getOperatorFactory() instanceof InputFormatOperatorFactory<?>);
  }

  /** Guesses from the settings so far whether a sink of this input would commit more than once. */
  public static boolean commitsRepeatedly(DataStream<?> input) {
    JobShape job = of(input);
    return !job.bounded
        || (job.checkpointed
            && input.getExecutionEnvironment().getConfiguration().get(ExecutionOptions.RUNTIME_MODE)
                == RuntimeExecutionMode.STREAMING);
  }

  /** Refuses a job that would end with rows uncommitted, and warns of one that never commits. */
  public void checkThatCommitsHappen(String table) {
    if (bounded && missesFinalCheckpoint) {
      throw new IllegalArgumentException(
          "The last rows for table %s would never be committed, since %s is false. Set it to true."
              .formatted(table, CheckpointingOptions.ENABLE_CHECKPOINTS_AFTER_TASKS_FINISH.key()));
    }
    if (!bounded && !checkpointed) {
      LOG.warn(
          "NO ROWS WILL APPEAR IN TABLE {} WHILE THIS JOB RUNS. Its input is unbounded and"
              + " checkpoints are off, and the sink commits only at a checkpoint or at the end of"
              + " its input. Set {}, for example to 1min.",
          table,
          CheckpointingOptions.CHECKPOINTING_INTERVAL.key());
    }
  }
}
