package dev.frazil.flink.sink.internal;

import dev.frazil.flink.maintenance.internal.flow.MaintenanceFlow;
import dev.frazil.flink.maintenance.internal.flow.Mode;
import dev.frazil.flink.maintenance.internal.plan.MaintenancePlan;
import dev.frazil.flink.sink.internal.commit.CommitPolicy;
import dev.frazil.flink.sink.internal.commit.PendingCommit;
import dev.frazil.flink.sink.internal.commit.PendingCommitSerializer;
import dev.frazil.flink.sink.internal.commit.TableCommitter;
import dev.frazil.flink.sink.internal.disk.LocalDisk;
import dev.frazil.flink.sink.internal.precommit.JobShape;
import dev.frazil.flink.sink.internal.precommit.PreCommitOperator;
import dev.frazil.flink.sink.internal.precommit.PreCommitPlan;
import dev.frazil.flink.sink.internal.table.SinkTarget;
import dev.frazil.flink.sink.internal.upsert.KeyTracker;
import dev.frazil.flink.sink.internal.upsert.KeyedPlan;
import dev.frazil.flink.sink.internal.upsert.WriterShare;
import dev.frazil.flink.sink.internal.write.ChangeTracker;
import dev.frazil.flink.sink.internal.write.RowWriter;
import dev.frazil.flink.sink.internal.write.WriterPlan;
import dev.frazil.flink.sink.internal.write.WrittenFiles;
import dev.frazil.flink.sink.internal.write.WrittenFilesSerializer;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.SupportsConcurrentExecutionAttempts;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.api.connector.sink2.CommitterInitContext;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.SupportsCommitter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;
import org.apache.flink.streaming.api.connector.sink2.CommittableMessage;
import org.apache.flink.streaming.api.connector.sink2.CommittableMessageTypeInfo;
import org.apache.flink.streaming.api.connector.sink2.SupportsPostCommitTopology;
import org.apache.flink.streaming.api.connector.sink2.SupportsPreCommitTopology;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.table.data.RowData;
import org.jspecify.annotations.Nullable;

/**
 * Writers, then one pre-commit operator, then the committer. Flink gives the committer the writers'
 * parallelism, but only its first subtask is sent anything, and the others never load the table.
 */
record TwoPhaseSink(
    SinkTarget target,
    WriterPlan writers,
    @Nullable KeyedPlan keys,
    PreCommitPlan commits,
    CommitPolicy policy,
    MaintenancePlan maintenance)
    implements Sink<RowData>,
        SupportsCommitter<PendingCommit>,
        SupportsPreCommitTopology<WrittenFiles, PendingCommit>,
        SupportsPostCommitTopology<PendingCommit>,
        SupportsConcurrentExecutionAttempts {

  @Override
  public SinkWriter<RowData> createWriter(WriterInitContext context) {
    TaskInfo task = context.getTaskInfo();
    return new RowWriter(
        target,
        writers,
        keys == null
            ? ChangeTracker.INSERTS_ONLY
            : new KeyTracker(
                keys,
                writers,
                new WriterShare(
                    task.getIndexOfThisSubtask(),
                    task.getNumberOfParallelSubtasks(),
                    task.getMaxNumberOfParallelSubtasks()),
                LocalDisk.of(context)),
        context.metricGroup(),
        task.getIndexOfThisSubtask(),
        task.getAttemptNumber());
  }

  /** Flink calls this each time it builds the job's graph, when the job's settings are final. */
  @Override
  public DataStream<CommittableMessage<PendingCommit>> addPreCommitTopology(
      DataStream<CommittableMessage<WrittenFiles>> written) {
    JobShape job = JobShape.of(written);
    job.checkThatCommitsHappen(target.name());
    return written
        .global()
        .transform(
            "Pre-commit",
            CommittableMessageTypeInfo.of(PendingCommitSerializer::new),
            new PreCommitOperator(target, commits, job))
        .uid("pre-commit")
        .setParallelism(1)
        .setMaxParallelism(1)
        .global();
  }

  @Override
  public Committer<PendingCommit> createCommitter(CommitterInitContext context) {
    // An idle subtask's time since its last commit would set off alarms.
    boolean isActive = context.getTaskInfo().getIndexOfThisSubtask() == 0;
    return new TableCommitter(
        target,
        policy,
        context.getRestoredCheckpointId(),
        isActive ? context.metricGroup() : new UnregisteredMetricsGroup(),
        LocalDisk.of(context));
  }

  @Override
  public void addPostCommitTopology(DataStream<CommittableMessage<PendingCommit>> committed) {
    if (maintenance.tasks().isEmpty()) {
      return;
    }
    JobShape job = JobShape.of(committed);
    boolean isBatch =
        job.bounded()
            && committed
                    .getExecutionEnvironment()
                    .getConfiguration()
                    .get(ExecutionOptions.RUNTIME_MODE)
                != RuntimeExecutionMode.STREAMING;
    MaintenanceFlow.attachBehind(
        committed, maintenance, job.checkpointed() && !isBatch ? Mode.BESIDE_INGEST : Mode.ONCE);
  }

  @Override
  public SimpleVersionedSerializer<WrittenFiles> getWriteResultSerializer() {
    return new WrittenFilesSerializer();
  }

  @Override
  public SimpleVersionedSerializer<PendingCommit> getCommittableSerializer() {
    return new PendingCommitSerializer();
  }
}
