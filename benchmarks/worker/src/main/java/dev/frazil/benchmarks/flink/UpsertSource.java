package dev.frazil.benchmarks.flink;

import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import org.apache.flink.streaming.api.functions.source.legacy.RichParallelSourceFunction;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;

/** Sends the stretches of events that the worker asks for, and idles in between. */
// The newer interface would need an enumerator and splits, for a source that has neither.
@SuppressWarnings("deprecation")
final class UpsertSource extends RichParallelSourceFunction<RowData> {
  private static final long serialVersionUID = 1L;
  private static final List<BlockingQueue<Stretch>> ASKED =
      Stream.<BlockingQueue<Stretch>>generate(LinkedBlockingQueue::new)
          .limit(FlinkWorker.PARALLELISM)
          .toList();

  private volatile boolean cancelled;

  private record Stretch(UpsertEvents events, long from, long to, CountDownLatch sent) {}

  /** Returns a latch that opens when the running job's source has sent the events. */
  static CountDownLatch send(UpsertEvents events, long from, long to) {
    Stretch stretch = new Stretch(events, from, to, new CountDownLatch(ASKED.size()));
    ASKED.forEach(lane -> lane.add(stretch));
    return stretch.sent();
  }

  @Override
  public void run(SourceContext<RowData> context) throws InterruptedException {
    int lane = getRuntimeContext().getTaskInfo().getIndexOfThisSubtask();
    while (!cancelled) {
      Stretch stretch = ASKED.get(lane).take();
      long first = stretch.from() + Math.floorMod(lane - stretch.from(), ASKED.size());
      synchronized (context.getCheckpointLock()) {
        for (long event = first; event < stretch.to(); event += ASKED.size()) {
          context.collect(
              GenericRowData.of(
                  stretch.events().id(event),
                  event,
                  UpsertEvents.amount(event),
                  StringData.fromBytes(UpsertEvents.note(event))));
        }
      }
      stretch.sent().countDown();
    }
  }

  @Override
  public void cancel() {
    cancelled = true;
  }
}
