package dev.frazil.benchmarks.driver.planning;

import dev.frazil.benchmarks.checksum.Checksum;
import dev.frazil.flink.source.internal.split.ScanSplit;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.apache.flink.api.connector.source.ReaderInfo;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.connector.source.SplitsAssignment;
import org.apache.flink.metrics.groups.SplitEnumeratorMetricGroup;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;

/**
 * Stands in for Flink's coordinator, with readers that finish a split as soon as they get it.
 * Splits are serialized as Flink would do it, but are not sent anywhere.
 */
final class InstantReaders implements SplitEnumeratorContext<ScanSplit> {
  private final Source<?, ScanSplit, ?> source;
  private final Map<Integer, ReaderInfo> readers = new HashMap<>();
  private final BlockingQueue<Consumer<SplitEnumerator<ScanSplit, ?>>> mail =
      new LinkedBlockingQueue<>();
  private int dismissed;
  private long files;
  private long splits;

  InstantReaders(Source<?, ScanSplit, ?> source, int count) {
    this.source = source;
    for (int subtask = 0; subtask < count; subtask++) {
      readers.put(subtask, new ReaderInfo(subtask, "localhost"));
    }
  }

  /** Returns the counts of files and of splits. */
  Checksum takeAllSplits() throws Exception {
    try (SplitEnumerator<ScanSplit, ?> enumerator = source.createEnumerator(this)) {
      enumerator.start();
      for (int held = 0; held < ScanSplit.PER_READER; held++) {
        readers.keySet().forEach(this::requestSplit);
      }
      while (dismissed < readers.size()) {
        mail.take().accept(enumerator);
      }
    }
    return new Checksum(files, splits);
  }

  private void requestSplit(int subtask) {
    mail.add(enumerator -> enumerator.handleSplitRequest(subtask, null));
  }

  @Override
  public void assignSplits(SplitsAssignment<ScanSplit> assignment) {
    assignment.assignment().forEach((subtask, list) -> list.forEach(split -> take(subtask, split)));
  }

  private void take(int subtask, ScanSplit split) {
    try {
      source.getSplitSerializer().serialize(split);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    files += split.tasks().size();
    splits++;
    requestSplit(subtask);
  }

  @Override
  public void signalNoMoreSplits(int subtask) {
    dismissed++;
  }

  @Override
  public void runInCoordinatorThread(Runnable action) {
    mail.add(enumerator -> action.run());
  }

  @Override
  public int currentParallelism() {
    return readers.size();
  }

  /** Flink, too, builds this map anew for each call. */
  @Override
  public Map<Integer, ReaderInfo> registeredReaders() {
    return new HashMap<>(readers);
  }

  @Override
  public SplitEnumeratorMetricGroup metricGroup() {
    return UnregisteredMetricsGroup.createSplitEnumeratorMetricGroup();
  }

  @Override
  public void sendEventToSourceReader(int subtask, SourceEvent event) {
    throw unused();
  }

  @Override
  public <T> void callAsync(Callable<T> call, BiConsumer<T, Throwable> handler) {
    throw unused();
  }

  @Override
  public <T> void callAsync(
      Callable<T> call, BiConsumer<T, Throwable> handler, long delay, long period) {
    throw unused();
  }

  private static UnsupportedOperationException unused() {
    return new UnsupportedOperationException("A bounded read is not known to need this");
  }
}
