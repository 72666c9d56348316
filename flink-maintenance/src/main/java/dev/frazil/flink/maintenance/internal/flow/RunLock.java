package dev.frazil.flink.maintenance.internal.flow;

import java.io.IOException;
import org.apache.flink.api.common.functions.AggregateFunction;
import org.apache.flink.runtime.taskexecutor.GlobalAggregateManager;

/**
 * Tells the trigger, through the JobManager, which run the finisher has ended last. A failure
 * restarts both, so a run that is cut short holds nothing.
 */
record RunLock(GlobalAggregateManager manager, String name) {
  private static final String ONLY_READ = "";

  void release(Run run) throws IOException {
    manager.updateGlobalAggregate(name, run.id(), new Latest());
  }

  boolean isReleased(Run run) throws IOException {
    return run.id().equals(manager.updateGlobalAggregate(name, ONLY_READ, new Latest()));
  }

  private record Latest() implements AggregateFunction<String, String, String> {
    @Override
    public String createAccumulator() {
      return ONLY_READ;
    }

    @Override
    public String add(String id, String latest) {
      return id.equals(ONLY_READ) ? latest : id;
    }

    @Override
    public String getResult(String latest) {
      return latest;
    }

    @Override
    public String merge(String first, String second) {
      return add(second, first);
    }
  }
}
