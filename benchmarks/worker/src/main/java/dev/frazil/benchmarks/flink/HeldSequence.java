package dev.frazil.benchmarks.flink;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.lib.NumberSequenceSource;
import org.apache.flink.api.connector.source.lib.util.IteratorSourceReader;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.util.NumberSequenceIterator;

/** Numbers from 0 on. While a hold is in place, the job stays idle after the last of them. */
final class HeldSequence extends NumberSequenceSource {
  private static final long serialVersionUID = 1L;

  private static volatile Hold hold =
      new Hold(new CountDownLatch(0), CompletableFuture.completedFuture(null));

  /**
   * Keeps a job running.
   *
   * @param idle counts the readers that still emit
   * @param released lets them end
   */
  record Hold(CountDownLatch idle, CompletableFuture<Void> released) {}

  HeldSequence(long count) {
    super(0, count - 1);
  }

  /** Holds the readers of the next job. */
  static Hold hold(int readers) {
    Hold next = new Hold(new CountDownLatch(readers), new CompletableFuture<>());
    hold = next;
    return next;
  }

  @Override
  public SourceReader<Long, NumberSequenceSplit> createReader(SourceReaderContext context) {
    return new Reader(context, hold);
  }

  private static final class Reader
      extends IteratorSourceReader<Long, NumberSequenceIterator, NumberSequenceSplit> {
    private final Hold hold;
    private boolean idle;

    Reader(SourceReaderContext context, Hold hold) {
      super(context);
      this.hold = hold;
    }

    @Override
    public InputStatus pollNext(ReaderOutput<Long> output) {
      if (!idle) {
        InputStatus status = super.pollNext(output);
        if (status != InputStatus.END_OF_INPUT) {
          return status;
        }
        idle = true;
        hold.idle().countDown();
      }
      return hold.released().isDone() ? InputStatus.END_OF_INPUT : InputStatus.NOTHING_AVAILABLE;
    }

    @Override
    public CompletableFuture<Void> isAvailable() {
      return idle ? hold.released() : super.isAvailable();
    }
  }
}
