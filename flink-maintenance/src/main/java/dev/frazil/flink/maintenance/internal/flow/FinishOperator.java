package dev.frazil.flink.maintenance.internal.flow;

import dev.frazil.flink.maintenance.internal.cleanup.OrphanRemoval;
import dev.frazil.flink.maintenance.internal.cleanup.SnapshotExpiry;
import dev.frazil.flink.maintenance.internal.plan.MaintenancePlan;
import dev.frazil.flink.maintenance.internal.plan.Report;
import dev.frazil.flink.maintenance.internal.plan.Task;
import dev.frazil.flink.maintenance.internal.rewrite.RewriteCommits;
import dev.frazil.flink.maintenance.internal.rewrite.RightOfWay;
import java.io.IOException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;

/**
 * Commits a run's compaction, then does its clean-ups, and emits a {@link Report} for each task.
 * There is one subtask of it.
 */
// The transient fields are set by open.
@SuppressWarnings("NullAway.Init")
final class FinishOperator extends BackgroundOperator<byte[]> {
  private static final long serialVersionUID = 1L;

  private transient Map<Task, TaskMetrics> taskMetrics;
  private transient @Nullable RewriteCommits commits;
  private transient int received;

  FinishOperator(MaintenancePlan plan, Mode mode, String lockName) {
    super(plan, mode, lockName);
  }

  @Override
  public void open() throws Exception {
    super.open();
    taskMetrics = new EnumMap<>(Task.class);
    plan.tasks().forEach(task -> taskMetrics.put(task, new TaskMetrics(taskMetrics(task), task)));
    if (mode == Mode.BESIDE_INGEST) {
      // The JobManager outlives a failure, and so would a claim.
      inBackground(() -> rightOfWay().release());
    }
  }

  private RightOfWay rightOfWay() {
    return mode == Mode.BESIDE_INGEST ? CommitterGate.rightOfWay(lock()) : RightOfWay.NONE;
  }

  @Override
  public void processElement(StreamRecord<byte[]> message) {
    byte[] bytes = message.getValue();
    inBackground(() -> accept(Messages.decode(bytes, Run.Done.class)));
  }

  private void accept(Run.Done done) {
    Run run = done.run();
    if (done.outcome() != null) {
      commits().add(done.outcome());
    }
    if (++received < run.messageCount()) {
      return;
    }
    long startMillis = run.startMillis();
    for (Task task : run.tasks()) {
      report(attempt(task, run), System.currentTimeMillis() - startMillis);
      startMillis = System.currentTimeMillis();
    }
    received = 0;
    commits = null;
    release(run);
  }

  private RewriteCommits commits() {
    if (commits == null) {
      commits =
          new RewriteCommits(
              plan.table(), plan.branch(), Objects.requireNonNull(plan.rewrite()), rightOfWay());
    }
    return commits;
  }

  private Report attempt(Task task, Run run) {
    try {
      return switch (task) {
        case REWRITE, CONVERT ->
            run.planningFailure() == null
                ? commits().finish().as(task)
                : new Report(task, Map.of(), List.of(run.planningFailure()));
        case EXPIRE -> SnapshotExpiry.run(plan.table(), Objects.requireNonNull(plan.expiry()));
        case ORPHANS ->
            OrphanRemoval.run(
                plan.table(), Objects.requireNonNull(plan.orphans()), run.pendingSinceMillis());
      };
    } catch (Throwable e) {
      warn("failed in " + task, e);
      return Report.failed(task, e);
    }
  }

  private void report(Report report, long millis) {
    LOG.info("Maintenance of table {} took {} ms: {}", plan.table(), millis, report);
    Objects.requireNonNull(taskMetrics.get(report.task())).record(report, millis);
    send(report);
  }

  /** No other run starts until this has gone through. */
  private void release(Run run) {
    while (!isStopping()) {
      try {
        lock().release(run);
        return;
      } catch (IOException e) {
        warn("could not reach the JobManager, and will try again", e);
        LockSupport.parkNanos(plan.pace().checkInterval().toNanos());
      }
    }
  }
}
