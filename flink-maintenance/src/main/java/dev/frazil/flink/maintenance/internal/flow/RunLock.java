package dev.frazil.flink.maintenance.internal.flow;

import java.io.IOException;
import org.apache.flink.runtime.taskexecutor.GlobalAggregateManager;

/**
 * Tells the trigger, through the JobManager, which run the finisher has ended last. A failure
 * restarts both, so a run that is cut short holds nothing.
 */
record RunLock(GlobalAggregateManager manager, String name) {
  void release(Run run) throws IOException {
    new SharedValue(manager, name).set(run.id());
  }

  boolean isReleased(Run run) throws IOException {
    return run.id().equals(new SharedValue(manager, name).get());
  }

  /** Returns where the finisher asks the {@link CommitterGate} for a turn. */
  SharedValue gate() {
    return new SharedValue(manager, name + "-gate");
  }
}
