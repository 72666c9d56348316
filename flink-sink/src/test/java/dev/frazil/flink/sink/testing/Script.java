package dev.frazil.flink.sink.testing;

import dev.frazil.flink.internal.types.FlinkTypes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.java.typeutils.runtime.ValueSerializer;
import org.apache.flink.core.memory.DataOutputView;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.source.legacy.RichSourceFunction;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.types.IntValue;

/**
 * An unbounded, replayable source of the changes to {@link Accounts} that a test sends, in order.
 */
public final class Script {
  private static final Map<String, Script> SCRIPTS = new ConcurrentHashMap<>();
  private static volatile BooleanSupplier abortsWhen;

  private final String name = UUID.randomUUID().toString();
  private final List<String> changes = Collections.synchronizedList(new ArrayList<>());
  private final AtomicInteger sent = new AtomicInteger();
  private volatile boolean failing;
  private volatile int attempt;

  public Script() {
    SCRIPTS.put(name, this);
  }

  public DataStream<RowData> rows(StreamExecutionEnvironment environment) {
    return environment
        .addSource(new Source(name), InternalTypeInfo.of(FlinkTypes.toFlink(Accounts.SCHEMA)))
        .uid("script");
  }

  public void send(String... more) {
    send(List.of(more));
  }

  /** Waits until the running attempt has sent these changes too. */
  public void send(List<String> more) {
    changes.addAll(more);
    Job.eventually().until(() -> sent.get() == changes.size());
  }

  /** Fails the job, and waits until it has come back and replayed. */
  public void crash() {
    int before = attempt;
    failing = true;
    Job.eventually().until(() -> attempt > before);
    send();
  }

  public int restarts() {
    return attempt;
  }

  /** Has the next checkpoint fail, and not the job, once the condition holds. */
  public void abortNextCheckpoint(BooleanSupplier when) {
    abortsWhen = when;
  }

  /** It is written in the asynchronous part of a checkpoint, after the barrier has gone on. */
  public static final class Offset extends IntValue {
    private static final long serialVersionUID = 1L;

    @Override
    public void write(DataOutputView out) throws IOException {
      BooleanSupplier when = abortsWhen;
      if (when != null) {
        Job.eventually().until(when::getAsBoolean);
        abortsWhen = null;
        throw new IOException("The test aborts this checkpoint");
      }
      super.write(out);
    }
  }

  private static final class Source extends RichSourceFunction<RowData>
      implements CheckpointedFunction {
    private static final long serialVersionUID = 1L;
    private final String name;
    private transient ListState<Offset> stored;
    private int next;
    private volatile boolean cancelled;

    Source(String name) {
      this.name = name;
    }

    @Override
    public void initializeState(FunctionInitializationContext context) throws Exception {
      stored =
          context
              .getOperatorStateStore()
              .getListState(new ListStateDescriptor<>("next", new ValueSerializer<>(Offset.class)));
      stored.get().forEach(offset -> next = offset.getValue());
      SCRIPTS.get(name).attempt = getRuntimeContext().getTaskInfo().getAttemptNumber();
    }

    @Override
    public void snapshotState(FunctionSnapshotContext context) throws Exception {
      Offset offset = new Offset();
      offset.setValue(next);
      stored.update(List.of(offset));
    }

    @Override
    public void run(SourceContext<RowData> context) throws InterruptedException {
      Script script = SCRIPTS.get(name);
      while (!cancelled) {
        if (script.failing) {
          script.failing = false;
          throw new IllegalStateException("The test fails this job");
        }
        synchronized (context.getCheckpointLock()) {
          while (next < script.changes.size()) {
            context.collect(Accounts.change(script.changes.get(next++)));
          }
          script.sent.set(next);
        }
        Thread.sleep(2);
      }
    }

    @Override
    public void cancel() {
      cancelled = true;
    }

    @Override
    public void close() {
      SCRIPTS.get(name).sent.set(-1);
    }
  }
}
