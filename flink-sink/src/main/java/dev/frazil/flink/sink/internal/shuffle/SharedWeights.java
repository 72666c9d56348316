package dev.frazil.flink.sink.internal.shuffle;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.api.common.functions.AggregateFunction;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.runtime.taskexecutor.GlobalAggregateManager;
import org.jspecify.annotations.Nullable;

/**
 * Pools the subtasks' statistics on the JobManager, where they outlast a failover. Messages hold
 * only Flink's and the JDK's classes, since RPC does not see the job's.
 */
record SharedWeights(GlobalAggregateManager manager, String name, int maxKeys) {
  private static final int READER = -1;

  /** Replaces what this subtask reported before. */
  void report(int subtask, KeyWeights weights) throws IOException {
    manager.updateGlobalAggregate(
        name, Tuple2.of(subtask, weights.toBytes()), new Pooling(maxKeys));
  }

  KeyWeights fetch() throws IOException {
    return KeyWeights.fromBytes(
        manager.updateGlobalAggregate(name, Tuple2.of(READER, new byte[0]), new Pooling(maxKeys)));
  }

  private static final class Pool {
    private final Map<Integer, KeyWeights> reports = new HashMap<>();
    private byte @Nullable [] merged;
    private boolean isBeingRead;
  }

  private record Pooling(int maxKeys)
      implements AggregateFunction<Tuple2<Integer, byte[]>, Pool, byte[]> {
    @Override
    public Pool createAccumulator() {
      return new Pool();
    }

    @Override
    public Pool add(Tuple2<Integer, byte[]> message, Pool pool) {
      pool.isBeingRead = message.f0 == READER;
      if (!pool.isBeingRead) {
        pool.reports.put(message.f0, KeyWeights.fromBytes(message.f1));
        pool.merged = null;
      }
      return pool;
    }

    /** Merges once for all readers, and not for each report. */
    @Override
    public byte[] getResult(Pool pool) {
      if (!pool.isBeingRead) {
        return new byte[0];
      }
      if (pool.merged == null) {
        pool.merged = KeyWeights.merge(pool.reports.values(), maxKeys).toBytes();
      }
      return pool.merged;
    }

    @Override
    public Pool merge(Pool first, Pool second) {
      first.reports.putAll(second.reports);
      first.merged = null;
      return first;
    }
  }
}
