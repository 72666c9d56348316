package dev.frazil.flink.sink.internal.shuffle;

import java.io.IOException;
import java.util.SplittableRandom;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;

/**
 * Tags each row with its position among the {@link KeyRanges}. Subtasks report what they saw at a
 * barrier and take the new ranges when that checkpoint completes, so they all take the same.
 */
// The transient fields are set by open.
@SuppressWarnings("NullAway.Init")
final class RangeRouter extends AbstractStreamOperator<Tuple2<Double, RowData>>
    implements OneInputStreamOperator<RowData, Tuple2<Double, RowData>> {
  private static final long serialVersionUID = 1L;
  private static final long FIRST_EXCHANGE_ROWS = 4096;
  private static final int EXCHANGE_GROWTH = 8;

  private final RowType input;
  private final Distribution.Range range;
  private final int writers;

  private transient SplittableRandom random;
  private transient SortKeys keys;
  private transient KeySampler sampler;
  private transient SharedWeights shared;
  private transient KeyRanges ranges;

  /** Until the first checkpoint, which in batch never comes, rows set the pace. */
  private transient long nextExchangeRows;

  /** Takes the number of writers, which is negative if the scheduler will choose it. */
  RangeRouter(RowType input, Distribution.Range range, int writers) {
    this.input = input;
    this.range = range;
    this.writers = writers;
  }

  @Override
  public void open() throws Exception {
    super.open();
    random = new SplittableRandom();
    keys = new SortKeys(input, range.order());
    sampler = new KeySampler(range.statistics(), random);
    shared =
        new SharedWeights(
            getRuntimeContext().getGlobalAggregateManager(),
            "frazil-key-weights-" + getOperatorID().toHexString(),
            KeySampler.maxKeys(range.statistics()));
    nextExchangeRows = FIRST_EXCHANGE_ROWS;
    fetch();
  }

  @Override
  public void processElement(StreamRecord<RowData> element) throws IOException {
    String key = keys.of(element.getValue());
    sampler.add(key);
    if (sampler.rows() == nextExchangeRows) {
      nextExchangeRows *= EXCHANGE_GROWTH;
      report();
      fetch();
    }
    output.collect(element.replace(Tuple2.of(ranges.position(key, random), element.getValue())));
  }

  @Override
  public void prepareSnapshotPreBarrier(long checkpoint) throws Exception {
    super.prepareSnapshotPreBarrier(checkpoint);
    if (sampler.rows() > 0) {
      nextExchangeRows = Long.MAX_VALUE;
      report();
      sampler = new KeySampler(range.statistics(), random);
    }
  }

  @Override
  public void notifyCheckpointComplete(long checkpoint) throws Exception {
    super.notifyCheckpointComplete(checkpoint);
    fetch();
  }

  private void report() throws IOException {
    shared.report(getRuntimeContext().getTaskInfo().getIndexOfThisSubtask(), sampler.weights());
  }

  private void fetch() throws IOException {
    int shares =
        writers > 0 ? writers : getRuntimeContext().getTaskInfo().getNumberOfParallelSubtasks();
    ranges = new KeyRanges(shared.fetch(), range.baseWeightPercent() / 100 / shares);
  }
}
