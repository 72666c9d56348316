package dev.frazil.flink.source.internal.changelog;

import dev.frazil.flink.source.internal.reader.RowMapping;
import dev.frazil.flink.source.internal.split.Change;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple3;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.runtime.state.VoidNamespace;
import org.apache.flink.runtime.state.VoidNamespaceSerializer;
import org.apache.flink.runtime.state.heap.HeapKeyedStateBackend;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.InternalTimer;
import org.apache.flink.streaming.api.operators.InternalTimerService;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.operators.Triggerable;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.util.RowDataUtil;
import org.apache.flink.types.Row;

/**
 * Emits each key's net changes, step by step. Its watermarks are no times: each is the last step of
 * which all rows have arrived. A row that nothing can cancel passes at once if its step is the
 * next. Others are counted in keyed state, where a removed and an added copy cancel, until their
 * step is complete.
 */
@SuppressWarnings("NullAway.Init")
final class NettingOperator<T> extends AbstractStreamOperator<T>
    implements OneInputStreamOperator<RowChange, T>, Triggerable<Integer, VoidNamespace> {
  private static final long serialVersionUID = 1L;
  private static final long NO_STEP = -1;

  private final String table;
  private final ChangeLayout layout;
  private final RowMapping<T> mapping;

  /** From a step and a row to how many copies the step added, or removed if negative. */
  private transient MapState<Row, Long> balances;

  /** For each subtask the last complete step, the last one held, and the layout of held rows. */
  private transient ListState<Tuple3<Long, Long, String>> steps;

  private transient InternalTimerService<VoidNamespace> stepEnds;
  private transient RowMapping.Mapper<T> mapper;
  private transient BinaryRows rows;
  private transient NetChanges net;
  private transient HeldMemory memory;
  private transient long completeStep;
  private transient long heldStep;

  NettingOperator(String table, ChangeLayout layout, RowMapping<T> mapping) {
    this.mapping = mapping;
    this.table = table;
    this.layout = layout;
  }

  @Override
  public void initializeState(StateInitializationContext context) throws Exception {
    super.initializeState(context);
    balances = context.getKeyedStateStore().getMapState(balancesDescriptor());
    steps =
        context
            .getOperatorStateStore()
            .getUnionListState(
                new ListStateDescriptor<>(
                    "steps-v1", Types.TUPLE(Types.LONG, Types.LONG, Types.STRING)));
    completeStep = NO_STEP;
    heldStep = NO_STEP;
    // Checkpoints are aligned here, so all subtasks had the same complete step.
    for (Tuple3<Long, Long, String> stored : steps.get()) {
      completeStep = stored.f0;
      heldStep = Math.max(heldStep, stored.f1);
      if (stored.f1 > stored.f0 && !stored.f2.equals(layout.fingerprint())) {
        throw new IllegalStateException(
            ("Cannot restore the changelog of table %s with other columns or another key: the state was taken in the middle"
                    + " of a snapshot. Restore it as it was, and take a savepoint when the job has caught up.")
                .formatted(table));
      }
    }
  }

  @Override
  public void open() throws Exception {
    super.open();
    stepEnds = getInternalTimerService("step-ends-v1", VoidNamespaceSerializer.INSTANCE, this);
    mapper = mapping.open(getUserCodeClassloader());
    rows = new BinaryRows(layout);
    net = new NetChanges(rows);
    boolean isOnHeap = getKeyedStateBackend() instanceof HeapKeyedStateBackend;
    memory = new HeldMemory(table, isOnHeap ? Runtime.getRuntime().maxMemory() / 2 : null);
    getKeyedStateBackend()
        .applyToAllKeys(
            VoidNamespace.INSTANCE,
            VoidNamespaceSerializer.INSTANCE,
            balancesDescriptor(),
            (bucket, restored) -> restored.keys().forEach(entry -> memory.take(rowOf(entry))));
    getMetricGroup().<Long, Gauge<Long>>gauge("heldRows", this::heldRows);
  }

  long heldRows() {
    return memory.rows();
  }

  private static MapStateDescriptor<Row, Long> balancesDescriptor() {
    return new MapStateDescriptor<>(
        "balances-v1", Types.ROW(Types.LONG, Types.PRIMITIVE_ARRAY(Types.BYTE)), Types.LONG);
  }

  private static byte[] rowOf(Row entry) {
    return Objects.requireNonNull(entry.getFieldAs(1));
  }

  @Override
  public void processElement(StreamRecord<RowChange> element) throws Exception {
    Change change = element.getValue().change();
    byte[] row = element.getValue().row();
    if (change.step() <= completeStep) {
      throw new IllegalStateException(
          "The changelog of table %s got rows of a snapshot that it has already emitted. If only a part of its state was restored, give the source a new uid."
              .formatted(table));
    }
    if (!change.netted() && change.step() == completeStep + 1) {
      emit(rows.output(row, change.kind()), change);
    } else {
      hold(change, row);
    }
  }

  private void hold(Change change, byte[] row) throws Exception {
    Row entry = Row.of(change.step(), row);
    Long before = balances.get(entry);
    long balance = (before == null ? 0 : before) + (change.removes() ? -1 : 1);
    heldStep = Math.max(heldStep, change.step());
    if (balance == 0) {
      balances.remove(entry);
      memory.release(row);
      return;
    }
    balances.put(entry, balance);
    if (before == null) {
      memory.take(row);
      stepEnds.registerEventTimeTimer(VoidNamespace.INSTANCE, change.step());
    }
  }

  @Override
  public void processWatermark(Watermark mark) throws Exception {
    if (mark.getTimestamp() == Long.MAX_VALUE) {
      // A job that is drained ends in the middle of a step, whose half would be false changes.
      output.emitWatermark(mark);
    } else if (mark.getTimestamp() > completeStep) {
      getTimeServiceManager().orElseThrow().advanceWatermark(mark);
      completeStep = mark.getTimestamp();
    }
  }

  @Override
  public void onEventTime(InternalTimer<Integer, VoidNamespace> stepEnd) throws Exception {
    boolean holdsLaterSteps = false;
    for (Iterator<Map.Entry<Row, Long>> held = balances.iterator(); held.hasNext(); ) {
      Map.Entry<Row, Long> entry = held.next();
      if (entry.getKey().<Long>getFieldAs(0) == stepEnd.getTimestamp()) {
        byte[] row = rowOf(entry.getKey());
        net.add(row, entry.getValue());
        memory.release(row);
        held.remove();
      } else {
        holdsLaterSteps = true;
      }
    }
    if (!holdsLaterSteps) {
      // On the heap an emptied map would stay.
      balances.clear();
    }
    net.drainTo(
        row -> emit(row, new Change(stepEnd.getTimestamp(), RowDataUtil.isRetractMsg(row), true)));
  }

  @Override
  public void onProcessingTime(InternalTimer<Integer, VoidNamespace> timer) {
    // No such timer is set.
  }

  private void emit(RowData row, Change change) {
    output.collect(new StreamRecord<>(mapper.map(row, change)));
  }

  @Override
  public void snapshotState(StateSnapshotContext context) throws Exception {
    super.snapshotState(context);
    steps.update(List.of(Tuple3.of(completeStep, heldStep, layout.fingerprint())));
  }

  @Override
  public void close() throws Exception {
    if (memory != null) {
      memory.close();
    }
    super.close();
  }
}
