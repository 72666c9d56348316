package dev.frazil.flink.maintenance.internal.flow;

import dev.frazil.flink.internal.tables.OpenTable;
import dev.frazil.flink.maintenance.internal.plan.MaintenancePlan;
import dev.frazil.flink.maintenance.internal.plan.Task;
import dev.frazil.flink.maintenance.internal.rewrite.RewritePart;
import dev.frazil.flink.maintenance.internal.rewrite.RewritePlan;
import java.io.IOException;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import org.apache.flink.metrics.Counter;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;

/** Decides when a run starts, and plans its compaction. There is one subtask of it. */
// The transient fields are set by open.
@SuppressWarnings("NullAway.Init")
final class TriggerOperator extends BackgroundOperator<Long> {
  private static final long serialVersionUID = 1L;
  private static final long UNKNOWN = Long.MIN_VALUE;

  private transient NavigableMap<Long, Long> checkpointStarts;
  private transient volatile long pendingSinceMillis;
  private transient Map<Task, Counter> triggered;
  private transient Counter nothingToTrigger;
  private transient Counter throttled;
  private transient Counter rateLimited;
  private transient Counter errors;

  TriggerOperator(MaintenancePlan plan, Mode mode, String lockName) {
    super(plan, mode, lockName);
  }

  @Override
  public void open() throws Exception {
    super.open();
    checkpointStarts = new TreeMap<>();
    pendingSinceMillis = mode == Mode.BESIDE_INGEST ? UNKNOWN : Long.MAX_VALUE;
    triggered = new EnumMap<>(Task.class);
    plan.tasks().forEach(task -> triggered.put(task, taskMetrics(task).counter("triggered")));
    nothingToTrigger = tableMetrics().counter("nothingToTrigger");
    throttled = tableMetrics().counter("concurrentRunThrottled");
    rateLimited = tableMetrics().counter("rateLimiterTriggered");
    errors = tableMetrics().counter("error");
    if (mode != Mode.ONCE) {
      inBackground(this::watch);
    }
  }

  @Override
  public void snapshotState(StateSnapshotContext context) throws Exception {
    super.snapshotState(context);
    if (mode == Mode.BESIDE_INGEST) {
      checkpointStarts.put(context.getCheckpointId(), context.getCheckpointTimestamp());
    }
  }

  /** Whatever a committed checkpoint does not hold was written after that checkpoint began. */
  @Override
  public void processElement(StreamRecord<Long> committedCheckpoint) {
    NavigableMap<Long, Long> committed =
        checkpointStarts.headMap(committedCheckpoint.getValue(), true);
    if (!committed.isEmpty()) {
      pendingSinceMillis = committed.lastEntry().getValue();
      committed.clear();
    }
  }

  @Override
  public void finish() throws Exception {
    if (mode == Mode.ONCE) {
      inBackground(() -> start(Triggers.Due.of(plan.tasks(), true)));
    }
    super.finish();
  }

  private void watch() {
    Triggers triggers = new Triggers(plan.tasks(), plan.pace(), Instant.now());
    Run running = null;
    while (!isStopping()) {
      if (running == null && plan.pace().limitsRate()) {
        rateLimited.inc();
      }
      try {
        Thread.sleep(
            (running == null ? plan.pace().lookInterval() : plan.pace().checkInterval())
                .toMillis());
        if (running == null) {
          running = look(triggers);
        } else if (lock().isReleased(running)) {
          running = null;
        } else {
          throttled.inc();
        }
      } catch (InterruptedException e) {
        return;
      } catch (IOException | RuntimeException e) {
        errors.inc();
        warn("could not look for work, and will try again", e);
      }
    }
  }

  private @Nullable Run look(Triggers triggers) throws IOException {
    try (OpenTable open = plan.table().open()) {
      triggers.observe(open.table(), plan.branch());
    }
    Set<Task> candidates = plan.tasks();
    if (pendingSinceMillis == UNKNOWN) {
      // Until a checkpoint of its own is committed, the job may hold restored files of any age.
      candidates.remove(Task.ORPHANS);
    }
    Triggers.Due due = triggers.takeDue(candidates, Instant.now());
    if (due.tasks().isEmpty()) {
      nothingToTrigger.inc();
      return null;
    }
    return start(due);
  }

  private Run start(Triggers.Due due) {
    Set<Task> tasks = due.tasks();
    long startMillis = System.currentTimeMillis();
    tasks.stream().map(triggered::get).forEach(Counter::inc);
    List<RewritePart> parts = List.of();
    String failure = null;
    if (plan.rewrite() != null && tasks.stream().anyMatch(Task::rewrites)) {
      try (OpenTable open = plan.table().open()) {
        parts = RewritePlan.of(open, plan.branch(), plan.rewrite(), due.goal());
      } catch (Throwable e) {
        warn("could not plan a compaction", e);
        failure = e.toString();
      }
    }
    Run run =
        new Run(
            UUID.randomUUID().toString(),
            tasks,
            Math.max(1, parts.size()),
            startMillis,
            pendingSinceMillis,
            failure);
    if (parts.isEmpty()) {
      send(new Run.Work(run, null));
    }
    parts.forEach(part -> send(new Run.Work(run, part)));
    return run;
  }
}
