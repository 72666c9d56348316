package dev.frazil.flink.source.internal.reader;

import static org.apache.flink.configuration.CheckpointingOptions.ALIGNED_CHECKPOINT_TIMEOUT;
import static org.apache.flink.configuration.CheckpointingOptions.CHECKPOINTING_CONSISTENCY_MODE;

import dev.frazil.flink.source.internal.scan.ScanSpec;
import java.lang.reflect.Field;
import java.time.Duration;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.CheckpointingMode;
import org.apache.flink.streaming.api.environment.CheckpointConfig;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a job from checkpoints that would restore to wrong rows.
 *
 * <p>Flink lets a checkpoint that is unaligned from its start overtake a split that waits in a
 * reader's mailbox. That split is then in nobody's state. A checkpoint that turns unaligned after a
 * timeout keeps its place.
 */
public final class CheckpointRules {
  private static final Logger LOG = LoggerFactory.getLogger(CheckpointRules.class);

  private CheckpointRules() {}

  /** Gives a job the least timeout if it has none. Aligned checkpoints ignore it. */
  public static void applyTo(CheckpointConfig job) {
    if (hasNoTimeout(job)) {
      job.setAlignedCheckpointTimeout(Duration.ofMillis(1));
    }
  }

  /** Checks the settings that a job runs with, which may have been made after its source. */
  static void check(SourceReaderContext context, ScanSpec spec) {
    CheckpointConfig job = new CheckpointConfig(jobConfiguration(context));
    if (!job.isCheckpointingEnabled()) {
      return;
    }
    boolean isExact = job.getCheckpointingConsistencyMode() == CheckpointingMode.EXACTLY_ONCE;
    if (isExact && job.isUnalignedCheckpointsEnabled() && hasNoTimeout(job)) {
      throw new IllegalStateException(
          "Cannot read table %s under checkpoints that are unaligned from their start, since Flink can lose a split in them. Set '%s' to '1 ms'."
              .formatted(spec.table(), ALIGNED_CHECKPOINT_TIMEOUT.key()));
    }
    if (!isExact && spec.isChangelog()) {
      throw new IllegalStateException(
          "Cannot read the changes of table %s at least once, since rows that a restore counts twice would be false changes. Set '%s' to 'EXACTLY_ONCE'."
              .formatted(spec.table(), CHECKPOINTING_CONSISTENCY_MODE.key()));
    }
  }

  /** Flink takes both values for none. */
  private static boolean hasNoTimeout(CheckpointConfig job) {
    long millis = job.getAlignedCheckpointTimeout().toMillis();
    return millis == 0 || millis == Long.MAX_VALUE;
  }

  /** The context tells only the TaskManager's settings, but it belongs to the source's operator. */
  private static Configuration jobConfiguration(SourceReaderContext context) {
    try {
      Field outer = context.getClass().getDeclaredField("this$0");
      outer.setAccessible(true);
      AbstractStreamOperator<?> operator = (AbstractStreamOperator<?>) outer.get(context);
      return operator.getContainingTask().getEnvironment().getJobConfiguration();
    } catch (ReflectiveOperationException | RuntimeException e) {
      LOG.warn("Cannot find the job's checkpoint settings, so the cluster's are checked", e);
      return context.getConfiguration();
    }
  }
}
