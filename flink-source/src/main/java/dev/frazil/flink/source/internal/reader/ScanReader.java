package dev.frazil.flink.source.internal.reader;

import dev.frazil.flink.source.internal.scan.ScanSpec;
import dev.frazil.flink.source.internal.split.LimitReached;
import dev.frazil.flink.source.internal.split.ScanSplit;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.connector.base.source.reader.SingleThreadMultiplexSourceReaderBase;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.table.data.RowData;

/** One subtask of the source: asks for splits, has them decoded, and emits their rows. */
public final class ScanReader
    extends SingleThreadMultiplexSourceReaderBase<DecodedRows, RowData, ScanSplit, SplitProgress> {
  private final SplitDecoder decoder;
  private final SliceEmitter emitter;
  private final ReaderMetrics metrics;
  private final long limit;
  private final CompletableFuture<Void> noMoreSplits = new CompletableFuture<>();
  private int openRequests;
  private boolean isAtLimit;

  private ScanReader(
      SourceReaderContext context,
      SplitDecoder decoder,
      SliceEmitter emitter,
      ReaderMetrics metrics,
      long limit) {
    super(() -> decoder, emitter, context.getConfiguration(), context);
    this.decoder = decoder;
    this.emitter = emitter;
    this.metrics = metrics;
    this.limit = limit;
  }

  public static SourceReader<RowData, ScanSplit> open(SourceReaderContext context, ScanSpec spec) {
    ReaderMetrics metrics = new ReaderMetrics(context.metricGroup(), spec.table().toString());
    SliceEmitter emitter =
        new SliceEmitter(context.metricGroup().getIOMetricGroup().getNumRecordsInCounter());
    return new ScanReader(
        context, SplitDecoder.open(spec, metrics), emitter, metrics, spec.rows().limit());
  }

  @Override
  public void start() {
    requestSplits();
  }

  @Override
  public InputStatus pollNext(ReaderOutput<RowData> output) throws Exception {
    if (emitter.emittedRows() < limit) {
      return super.pollNext(output);
    }
    if (noMoreSplits.isDone()) {
      return InputStatus.END_OF_INPUT;
    }
    if (!isAtLimit) {
      isAtLimit = true;
      context.sendSourceEventToCoordinator(new LimitReached());
    }
    return InputStatus.NOTHING_AVAILABLE;
  }

  @Override
  public CompletableFuture<Void> isAvailable() {
    return isAtLimit ? noMoreSplits : super.isAvailable();
  }

  @Override
  public void notifyNoMoreSplits() {
    super.notifyNoMoreSplits();
    noMoreSplits.complete(null);
  }

  @Override
  public void addSplits(List<ScanSplit> splits) {
    openRequests = Math.max(0, openRequests - splits.size());
    splits.forEach(metrics::assigned);
    super.addSplits(splits);
  }

  @Override
  protected void onSplitFinished(Map<String, SplitProgress> finished) {
    finished.values().forEach(progress -> metrics.finished(progress.whole()));
    requestSplits();
  }

  private void requestSplits() {
    for (;
        getNumberOfCurrentlyAssignedSplits() + openRequests < ScanSplit.PER_READER;
        openRequests++) {
      context.sendSplitRequest();
    }
  }

  @Override
  protected SplitProgress initializedState(ScanSplit split) {
    return new SplitProgress(split);
  }

  @Override
  protected ScanSplit toSplitType(String splitId, SplitProgress progress) {
    return progress.rest();
  }

  @Override
  public void close() throws Exception {
    decoder.cancel();
    try {
      super.close();
    } finally {
      decoder.release();
    }
  }
}
