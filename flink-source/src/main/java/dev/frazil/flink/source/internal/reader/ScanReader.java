package dev.frazil.flink.source.internal.reader;

import dev.frazil.flink.source.internal.scan.ScanSpec;
import dev.frazil.flink.source.internal.split.Frontier;
import dev.frazil.flink.source.internal.split.LimitReached;
import dev.frazil.flink.source.internal.split.ScanSplit;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.connector.base.source.reader.SingleThreadMultiplexSourceReaderBase;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.table.data.RowData;

/** One subtask of the source: asks for splits, has them decoded, and emits their rows. */
public final class ScanReader<T>
    extends SingleThreadMultiplexSourceReaderBase<DecodedRows, T, ScanSplit, SplitProgress> {
  private final SplitDecoder decoder;
  private final SliceEmitter emitter;
  private final ReaderMetrics metrics;
  private final ReaderWatermark watermark;
  private final long limit;
  private final CompletableFuture<Void> noMoreSplits;
  private int openRequests;
  private boolean isAtLimit;

  private ScanReader(
      SourceReaderContext context,
      ScanSpec spec,
      SplitDecoder decoder,
      SliceEmitter emitter,
      ReaderMetrics metrics,
      CompletableFuture<Void> noMoreSplits,
      BiFunction<SourceOutput<T>, ScanSplit, SourceOutput<RowData>> asRows) {
    super(
        new LastingFetcher(decoder, context.getConfiguration(), noMoreSplits),
        (rows, output, progress) ->
            emitter.emitRecord(rows, asRows.apply(output, progress.whole()), progress),
        context.getConfiguration(),
        context);
    this.noMoreSplits = noMoreSplits;
    this.decoder = decoder;
    this.emitter = emitter;
    this.metrics = metrics;
    this.watermark = new ReaderWatermark(spec.splitOrder());
    this.limit = spec.rows().limit();
  }

  public static SourceReader<RowData, ScanSplit> open(SourceReaderContext context, ScanSpec spec) {
    return emitting(context, spec, (output, split) -> output);
  }

  public static <T> SourceReader<T, ScanSplit> open(
      SourceReaderContext context, ScanSpec spec, RowMapping<T> mapping) {
    RowMapping.Mapper<T> mapper = mapping.open(context.getUserCodeClassLoader().asClassLoader());
    return emitting(
        context,
        spec,
        (output, split) -> new MappedOutput<>(output, mapper, split.changeOrInserts()));
  }

  private static <T> SourceReader<T, ScanSplit> emitting(
      SourceReaderContext context,
      ScanSpec spec,
      BiFunction<SourceOutput<T>, ScanSplit, SourceOutput<RowData>> asRows) {
    CheckpointRules.check(context, spec);
    ReaderMetrics metrics = new ReaderMetrics(context.metricGroup(), spec.table().toString());
    SliceEmitter emitter =
        new SliceEmitter(context.metricGroup().getIOMetricGroup().getNumRecordsInCounter());
    return new ScanReader<>(
        context,
        spec,
        SplitDecoder.open(spec, metrics),
        emitter,
        metrics,
        new CompletableFuture<>(),
        asRows);
  }

  @Override
  public void start() {
    requestSplits();
  }

  @Override
  public InputStatus pollNext(ReaderOutput<T> output) throws Exception {
    watermark.emitTo(output);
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
    splits.forEach(watermark::hold);
    super.addSplits(splits);
  }

  @Override
  public void handleSourceEvents(SourceEvent event) {
    if (event instanceof Frontier frontier) {
      watermark.moveFrontier(frontier.rank());
      splitFetcherManager.getQueue().notifyAvailable();
    }
  }

  @Override
  protected void onSplitFinished(Map<String, SplitProgress> finished) {
    finished.keySet().forEach(watermark::release);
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
