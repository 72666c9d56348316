package dev.frazil.flink.source.internal.reader;

import dev.frazil.flink.source.internal.split.ScanSplit;
import java.util.concurrent.Future;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.base.source.reader.fetcher.SingleThreadFetcherManager;

/**
 * Keeps one fetcher thread until no more splits will come. Flink would end it whenever it is idle
 * and start another for the next split. While both wait for room in the queue, Flink 2.1 can wake
 * the wrong one, and the reader hangs.
 */
final class LastingFetcher extends SingleThreadFetcherManager<DecodedRows, ScanSplit> {
  private final Future<?> noMoreSplits;

  LastingFetcher(SplitDecoder decoder, Configuration configuration, Future<?> noMoreSplits) {
    super(() -> decoder, configuration);
    this.noMoreSplits = noMoreSplits;
  }

  @Override
  public boolean maybeShutdownFinishedFetchers() {
    return noMoreSplits.isDone() && super.maybeShutdownFinishedFetchers();
  }
}
