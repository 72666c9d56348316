package dev.frazil.flink.maintenance.internal.flow;

import java.io.IOException;
import org.apache.flink.api.common.functions.AggregateFunction;
import org.apache.flink.runtime.taskexecutor.GlobalAggregateManager;

/** A text that the JobManager keeps for all of a job's tasks. It starts empty. */
record SharedValue(GlobalAggregateManager manager, String name) {
  private static final String ONLY_READ = "";

  void set(String value) throws IOException {
    manager.updateGlobalAggregate(name, value, new Latest());
  }

  String get() throws IOException {
    return manager.updateGlobalAggregate(name, ONLY_READ, new Latest());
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
