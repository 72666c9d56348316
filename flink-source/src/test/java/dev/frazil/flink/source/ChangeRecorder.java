package dev.frazil.flink.source;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.state.CheckpointListener;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;

/** Keeps what it gets in state, so that a failure takes back what a checkpoint does not hold. */
final class ChangeRecorder extends RichMapFunction<String, String>
    implements CheckpointedFunction, CheckpointListener {
  private static final long serialVersionUID = 1L;
  private static final AtomicInteger CLOCK = new AtomicInteger();
  private static final AtomicInteger UNTIL_FAILURE = new AtomicInteger();
  private static final AtomicInteger FAILURES = new AtomicInteger();
  private static final AtomicInteger FAILURES_BEFORE_CHECKPOINT = new AtomicInteger();
  private static final Map<Integer, String> COMMITTED =
      Collections.synchronizedMap(new TreeMap<>());

  private final List<Tuple2<Integer, String>> records = new ArrayList<>();
  private final Map<Long, Integer> countAtCheckpoint = new HashMap<>();
  private transient ListState<Tuple2<Integer, String>> state;
  private int failuresBeforeStart;

  static void attach(DataStream<String> stream) {
    stream.map(new ChangeRecorder()).uid("recorder").sinkTo(new DiscardingSink<>()).uid("sink");
  }

  static void reset() {
    COMMITTED.clear();
    UNTIL_FAILURE.set(-1);
  }

  /** Returns what completed checkpoints hold, in the order of arrival. */
  static List<String> committed() {
    synchronized (COMMITTED) {
      return List.copyOf(COMMITTED.values());
    }
  }

  static void failAfter(int records) {
    UNTIL_FAILURE.set(records);
  }

  static boolean hasCheckpointedSinceFailure() {
    return FAILURES_BEFORE_CHECKPOINT.get() == FAILURES.get();
  }

  static boolean hasFailed() {
    return UNTIL_FAILURE.get() <= 0;
  }

  @Override
  public String map(String record) {
    if (UNTIL_FAILURE.decrementAndGet() == 0) {
      FAILURES.incrementAndGet();
      throw new IllegalStateException(Jobs.ON_PURPOSE);
    }
    records.add(Tuple2.of(CLOCK.incrementAndGet(), record));
    return record;
  }

  @Override
  public void initializeState(FunctionInitializationContext context) throws Exception {
    state =
        context
            .getOperatorStateStore()
            .getListState(
                new ListStateDescriptor<>("records", Types.TUPLE(Types.INT, Types.STRING)));
    failuresBeforeStart = FAILURES.get();
    state.get().forEach(records::add);
  }

  @Override
  public void snapshotState(FunctionSnapshotContext context) throws Exception {
    state.update(records);
    countAtCheckpoint.put(context.getCheckpointId(), records.size());
  }

  @Override
  public void notifyCheckpointComplete(long checkpointId) {
    FAILURES_BEFORE_CHECKPOINT.accumulateAndGet(failuresBeforeStart, Math::max);
    records
        .subList(0, countAtCheckpoint.getOrDefault(checkpointId, 0))
        .forEach(record -> COMMITTED.put(record.f0, record.f1));
  }
}
