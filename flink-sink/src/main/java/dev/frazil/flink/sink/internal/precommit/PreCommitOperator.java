package dev.frazil.flink.sink.internal.precommit;

import dev.frazil.flink.sink.internal.commit.CommitterMetrics;
import dev.frazil.flink.sink.internal.commit.PendingCommit;
import dev.frazil.flink.sink.internal.commit.SummaryKeys;
import dev.frazil.flink.sink.internal.table.SinkTarget;
import dev.frazil.flink.sink.internal.write.WrittenFiles;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.core.io.SimpleVersionedSerialization;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.runtime.jobgraph.JobType;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.connector.sink2.CommittableMessage;
import org.apache.flink.streaming.api.connector.sink2.CommittableSummary;
import org.apache.flink.streaming.api.connector.sink2.CommittableWithLineage;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/**
 * Runs the {@link CommitAssembler}, at parallelism 1. Its input is aligned, so at a barrier it has
 * every writer's files for that checkpoint, and the least of their watermarks.
 */
// The transient fields are set by initializeState.
@SuppressWarnings("NullAway.Init")
public final class PreCommitOperator
    extends AbstractStreamOperator<CommittableMessage<PendingCommit>>
    implements OneInputStreamOperator<
        CommittableMessage<WrittenFiles>, CommittableMessage<PendingCommit>> {
  private static final long serialVersionUID = 1L;
  private static final String STATE_NAME = "frazil-pre-commit";

  private final SinkTarget target;
  private final PreCommitPlan plan;
  private final JobShape job;
  private final Run.Whole wholeRun = Run.Whole.create();

  private transient ListState<byte[]> stored;
  private transient CommitAssembler assembler;
  private transient long lastCheckpoint;
  private transient boolean finished;
  private transient volatile long barrierMillis;

  public PreCommitOperator(SinkTarget target, PreCommitPlan plan, JobShape job) {
    this.target = target;
    this.plan = plan;
    this.job = job;
  }

  @Override
  public void initializeState(StateInitializationContext context) throws Exception {
    super.initializeState(context);
    // Once more, since whoever runs the job may never see the client's log.
    job.checkThatCommitsHappen(target.name());
    stored =
        context
            .getOperatorStateStore()
            .getListState(
                new ListStateDescriptor<>(STATE_NAME, BytePrimitiveArraySerializer.INSTANCE));
    PreCommitState state = PreCommitState.initial(target.identity());
    for (byte[] bytes : stored.get()) {
      state =
          SimpleVersionedSerialization.readVersionAndDeSerialize(
              new PreCommitStateSerializer(), bytes);
    }
    lastCheckpoint = context.getRestoredCheckpointId().orElse(0);

    String jobId = getRuntimeContext().getJobInfo().getJobId().toHexString();
    boolean batch = getContainingTask().getEnvironment().getJobType() == JobType.BATCH;
    assembler =
        new CommitAssembler(
            target,
            plan,
            job.checkpointed() && !batch ? new Run.Checkpointed() : wholeRun.inJob(jobId),
            Map.of(
                SummaryKeys.JOB_ID, jobId, SummaryKeys.OPERATOR_ID, getOperatorID().toHexString()),
            state);
    CommitterMetrics.group(getMetricGroup(), target.name())
        .gauge("lastCheckpointDurationMs", (Gauge<Long>) () -> barrierMillis);
  }

  @Override
  public void open() throws Exception {
    super.open();
    assembler.open();
  }

  @Override
  public void processElement(StreamRecord<CommittableMessage<WrittenFiles>> element) {
    if (element.getValue() instanceof CommittableWithLineage<WrittenFiles> written) {
      assembler.add(written.getCommittable());
    }
  }

  @Override
  public void processWatermark(Watermark watermark) throws Exception {
    assembler.advanceWatermark(watermark.getTimestamp());
    super.processWatermark(watermark);
  }

  @Override
  public void prepareSnapshotPreBarrier(long checkpoint) throws Exception {
    super.prepareSnapshotPreBarrier(checkpoint);
    if (!finished) {
      long start = System.nanoTime();
      lastCheckpoint = checkpoint;
      assembler.atBarrier(checkpoint).ifPresent(this::emit);
      barrierMillis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
    }
  }

  /** The next checkpoint, whichever number it has, is the first to hold the last commit. */
  @Override
  public void finish() throws Exception {
    super.finish();
    finished = true;
    lastCheckpoint++;
    assembler.atEndOfInput(lastCheckpoint).ifPresent(this::emit);
  }

  private void emit(PendingCommit commit) {
    output.collect(new StreamRecord<>(new CommittableSummary<>(0, 1, lastCheckpoint, 1, 0)));
    output.collect(new StreamRecord<>(new CommittableWithLineage<>(commit, lastCheckpoint, 0)));
  }

  @Override
  public void snapshotState(StateSnapshotContext context) throws Exception {
    super.snapshotState(context);
    stored.update(
        List.of(
            SimpleVersionedSerialization.writeVersionAndSerialize(
                new PreCommitStateSerializer(), assembler.state())));
  }

  @Override
  public void close() throws Exception {
    try {
      if (assembler != null) {
        assembler.close();
      }
    } finally {
      super.close();
    }
  }
}
