package dev.frazil.flink.sink.testing;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.source.legacy.RichParallelSourceFunction;
import org.apache.flink.streaming.api.watermark.Watermark;

/**
 * An unbounded, replayable source of ascending ids that goes as far as the test allows. Each id is
 * also its row's event time. The ids run in lanes, which a rescale deals out anew.
 */
public final class Feed {
  public static final int LANES = 12;
  private static final Map<String, Feed> FEEDS = new ConcurrentHashMap<>();

  private final String name = UUID.randomUUID().toString();
  private final long first;
  private final AtomicLongArray nextByLane = new AtomicLongArray(LANES);
  private final AtomicBoolean failing = new AtomicBoolean();
  private final AtomicInteger attempt = new AtomicInteger();
  private final Map<Long, Map<Long, Long>> nextByCheckpointAndLane = new ConcurrentHashMap<>();
  private volatile long limit;

  public Feed(long first) {
    this.first = first;
    this.limit = first - 1;
    FEEDS.put(name, this);
  }

  public DataStream<Long> ids(StreamExecutionEnvironment environment) {
    return environment.addSource(new Source(name), Types.LONG).uid("feed");
  }

  /** Lets the ids up to this one out. */
  public void allow(long last) {
    limit = last;
  }

  /** Waits until the running attempt has sent the ids up to this one. */
  public void send(long last) {
    allow(last);
    Job.eventually()
        .until(() -> IntStream.range(0, LANES).allMatch(lane -> nextByLane.get(lane) > last));
  }

  /** Tells which ids had been sent before a checkpoint's barrier. */
  public LongPredicate sentBefore(long checkpoint) {
    Map<Long, Long> next = nextByCheckpointAndLane.get(checkpoint);
    return id -> id < next.get(id % LANES);
  }

  public int restarts() {
    return attempt.get();
  }

  /** Fails the job, and waits until it has come back. */
  public void crash() {
    int before = restarts();
    failing.set(true);
    Job.eventually().until(() -> restarts() > before);
  }

  private static final class Source extends RichParallelSourceFunction<Long>
      implements CheckpointedFunction {
    private static final long serialVersionUID = 1L;

    private final String name;
    private final List<Long> nextIds = new ArrayList<>();
    private transient ListState<Long> stored;
    private volatile boolean cancelled;

    Source(String name) {
      this.name = name;
    }

    @Override
    public void initializeState(FunctionInitializationContext context) throws Exception {
      Feed feed = FEEDS.get(name);
      stored =
          context
              .getOperatorStateStore()
              .getListState(new ListStateDescriptor<>("next", Types.LONG));
      stored.get().forEach(nextIds::add);
      if (!context.isRestored()) {
        int step = getRuntimeContext().getTaskInfo().getNumberOfParallelSubtasks();
        for (int i = getRuntimeContext().getTaskInfo().getIndexOfThisSubtask();
            i < LANES;
            i += step) {
          nextIds.add(feed.first + i);
        }
      }
      feed.attempt.accumulateAndGet(
          getRuntimeContext().getTaskInfo().getAttemptNumber(), Math::max);
    }

    @Override
    public void snapshotState(FunctionSnapshotContext context) throws Exception {
      stored.update(nextIds);
      Map<Long, Long> nextByLane =
          FEEDS
              .get(name)
              .nextByCheckpointAndLane
              .computeIfAbsent(context.getCheckpointId(), id -> new ConcurrentHashMap<>());
      nextIds.forEach(next -> nextByLane.put(next % LANES, next));
    }

    @Override
    public void run(SourceContext<Long> context) throws InterruptedException {
      Feed feed = FEEDS.get(name);
      while (!cancelled) {
        if (feed.failing.getAndSet(false)) {
          throw new IllegalStateException("The test fails this job");
        }
        if (!sendRound(feed, context)) {
          Thread.sleep(2);
        }
      }
    }

    private boolean sendRound(Feed feed, SourceContext<Long> context) {
      long limit = feed.limit;
      boolean sent = false;
      synchronized (context.getCheckpointLock()) {
        for (int i = 0; i < nextIds.size(); i++) {
          long id = nextIds.get(i);
          if (id <= limit) {
            context.collectWithTimestamp(id, id);
            nextIds.set(i, id + LANES);
            sent = true;
          }
        }
        if (!sent) {
          context.emitWatermark(new Watermark(limit));
          nextIds.forEach(next -> feed.nextByLane.set((int) (next % LANES), next));
        }
      }
      return sent;
    }

    @Override
    public void cancel() {
      cancelled = true;
    }

    @Override
    public void close() {
      nextIds.forEach(next -> FEEDS.get(name).nextByLane.set((int) (next % LANES), 0));
    }
  }
}
