package dev.frazil.flink.source.internal.enumerator;

import dev.frazil.flink.source.internal.planner.HistoryException;
import dev.frazil.flink.source.internal.planner.Page;
import dev.frazil.flink.source.internal.planner.Planner;
import dev.frazil.flink.source.internal.planner.Progress;
import dev.frazil.flink.source.internal.scan.DynamicFilter;
import dev.frazil.flink.source.internal.scan.ScanSpec;
import dev.frazil.flink.source.internal.split.Frontier;
import dev.frazil.flink.source.internal.split.LimitReached;
import dev.frazil.flink.source.internal.split.ScanSplit;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.apache.flink.annotation.VisibleForTesting;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.connector.source.SupportsHandleExecutionAttemptSourceEvent;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.ThreadSafeSimpleCounter;
import org.apache.flink.metrics.groups.SplitEnumeratorMetricGroup;
import org.apache.flink.table.connector.source.DynamicFilteringEvent;
import org.apache.flink.util.FlinkRuntimeException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Hands splits to the readers that ask, and plans more only while few are waiting, so that neither
 * its heap nor its state grows with the table.
 *
 * <p>A reader asks once for each split that it has room for. So one with {@link
 * ScanSplit#PER_READER} open requests is idle, and one with fewer wants to fetch ahead.
 */
public final class ScanEnumerator
    implements SplitEnumerator<ScanSplit, EnumeratorState>,
        SupportsHandleExecutionAttemptSourceEvent {
  private static final Logger LOG = LoggerFactory.getLogger(ScanEnumerator.class);
  private static final int ENOUGH_WAITING_TASKS = 1_000;

  private final SplitEnumeratorContext<ScanSplit> context;
  private final ScanSpec spec;
  private final @Nullable IllegalStateException refusal;
  private final @Nullable DynamicFilter dynamicFilter;
  private final SplitQueue unassigned;
  private final SplitGate gate;
  private final Map<Integer, Integer> openRequests = new LinkedHashMap<>();
  private final Set<Integer> dismissed = new HashSet<>();
  private final Counter skippedSnapshots = new ThreadSafeSimpleCounter();
  private @Nullable PlanningThread planning;
  private Progress progress;
  private boolean isPlanning;
  private boolean isCaughtUp;
  private long nextLookNanos = System.nanoTime();
  private int failuresInARow;
  private volatile long lastDiscoveryNanos = System.nanoTime();

  public ScanEnumerator(
      SplitEnumeratorContext<ScanSplit> context,
      ScanSpec spec,
      @Nullable DynamicFilter dynamicFilter,
      @Nullable EnumeratorState restored) {
    this.refusal = restored == null ? null : restored.refusalFor(spec.table());
    this.context = context;
    this.spec = spec;
    this.dynamicFilter = dynamicFilter;
    this.unassigned = new SplitQueue(spec.splitOrder());
    this.gate = new SplitGate(spec.splitOrder(), unassigned);
    this.progress = restored == null ? Progress.UNSTARTED : restored.progress();
    if (restored != null) {
      unassigned.putBack(restored.unassigned());
    }
  }

  @Override
  public void start() {
    checkRestored();
    SplitEnumeratorMetricGroup metrics = context.metricGroup();
    metrics.setUnassignedSplitsGauge(unassigned::size);
    metrics.<Long, Gauge<Long>>gauge("pendingRecords", unassigned::estimatedRows);
    metrics.counter("skippedSnapshots", skippedSnapshots);
    if (spec.isStreaming()) {
      metrics.<Long, Gauge<Long>>gauge(
          "elapsedSecondsSinceLastSplitDiscovery",
          () -> TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - lastDiscoveryNanos));
    }
    if (dynamicFilter == null) {
      startPlanning(spec);
    }
  }

  @Override
  public void handleSourceEvent(int subtask, SourceEvent event) {
    if (dynamicFilter != null && event instanceof DynamicFilteringEvent keys) {
      startPlanning(spec.narrowedBy(dynamicFilter.toExpression(keys.getData())));
    } else if (event instanceof LimitReached) {
      dismiss(subtask);
    }
  }

  @Override
  public void handleSourceEvent(int subtask, int attempt, SourceEvent event) {
    handleSourceEvent(subtask, event);
  }

  @Override
  public void handleSplitRequest(int subtask, @Nullable String host) {
    openRequests.merge(subtask, 1, Integer::sum);
    // A dynamic filter comes before the readers start, or it is not worth waiting for.
    startPlanning(spec);
  }

  @Override
  public void addSplitsBack(List<ScanSplit> splits, int subtask) {
    openRequests.remove(subtask);
    dismissed.remove(subtask);
    gate.reset(subtask);
    unassigned.putBack(splits);
    advance();
  }

  @Override
  public void addReader(int subtask) {
    // Readers ask for what they want.
  }

  @Override
  public EnumeratorState snapshotState(long checkpointId) {
    checkRestored();
    return new EnumeratorState(
        spec.table().toString(), spec.table().uuid(), progress, unassigned.toList());
  }

  @Override
  public void close() {
    if (planning != null) {
      planning.close();
    }
  }

  @VisibleForTesting
  boolean isPlanning() {
    return isPlanning;
  }

  private void checkRestored() {
    if (refusal != null) {
      throw refusal;
    }
  }

  private void startPlanning(ScanSpec scan) {
    checkRestored();
    if (planning == null) {
      Planner planner =
          new Planner(scan, progress, ScanSplit.PER_READER * context.currentParallelism());
      planning = new PlanningThread(planner, context::runInCoordinatorThread);
    }
    advance();
  }

  private void advance() {
    openRequests.keySet().retainAll(context.registeredReaders().keySet());
    gate.update(
        idleReaders().size() == context.currentParallelism(),
        isCaughtUp || progress.isDone() || hasEnoughWaiting(),
        progress.step());
    assign(ScanSplit.PER_READER, 0);
    // The last splits wait for whoever is idle first, rather than behind another split.
    assign(1, context.currentParallelism() - 1);
    if (spec.isStreaming()) {
      tellFrontier();
    }
    if (progress.isDone()) {
      if (unassigned.size() == 0) {
        List.copyOf(openRequests.keySet()).forEach(this::dismiss);
      }
    } else if (planning != null && !isPlanning && !hasEnoughWaiting()) {
      isPlanning = true;
      planning.plan(
          Duration.ofNanos(Math.max(0, nextLookNanos - System.nanoTime())),
          this::onPage,
          this::onFailure);
    }
  }

  private boolean hasEnoughWaiting() {
    return unassigned.tasks() >= ENOUGH_WAITING_TASKS
        && unassigned.size() >= context.currentParallelism();
  }

  private List<Integer> idleReaders() {
    return openRequests.entrySet().stream()
        .filter(reader -> reader.getValue() >= ScanSplit.PER_READER)
        .map(Map.Entry::getKey)
        .toList();
  }

  /** Keeps readers without work from holding the watermark back. The others go by their splits. */
  private void tellFrontier() {
    for (int subtask : idleReaders()) {
      if (gate.isNewsTo(subtask)) {
        context.sendEventToSourceReader(subtask, new Frontier(gate.frontier()));
      }
    }
  }

  /** Sends a reader its last event, after which it may end at any time. */
  private void dismiss(int subtask) {
    openRequests.remove(subtask);
    if (dismissed.add(subtask)) {
      context.signalNoMoreSplits(subtask);
    }
  }

  private void assign(int leastRequests, int splitsToKeep) {
    for (int subtask : List.copyOf(openRequests.keySet())) {
      int requests = openRequests.getOrDefault(subtask, 0);
      if (requests >= leastRequests && gate.available() > splitsToKeep) {
        // Removing it first sends the reader to the back of the line.
        openRequests.remove(subtask);
        if (requests > 1) {
          openRequests.put(subtask, requests - 1);
        }
        context.assignSplit(gate.take(subtask), subtask);
      }
    }
  }

  private void onPage(Page page) {
    progress = page.progress();
    page.splits().forEach(unassigned::add);
    skippedSnapshots.inc(page.skippedSnapshots());
    failuresInARow = 0;
    if (!page.splits().isEmpty()) {
      lastDiscoveryNanos = System.nanoTime();
    }
    planAgain(page.caughtUp());
  }

  private void onFailure(Throwable failure) {
    boolean mayPass =
        spec.isStreaming()
            && failure instanceof Exception
            && !(failure instanceof HistoryException);
    if (!mayPass || ++failuresInARow > spec.planning().allowedFailures()) {
      throw new FlinkRuntimeException(
          "Cannot plan the read of table %s: %s".formatted(spec.table(), failure.getMessage()),
          failure);
    }
    LOG.warn(
        "Planning the read of table {} failed {} times in a row",
        spec.table(),
        failuresInARow,
        failure);
    planAgain(true);
  }

  private void planAgain(boolean afterInterval) {
    isPlanning = false;
    isCaughtUp = afterInterval;
    nextLookNanos =
        System.nanoTime() + (afterInterval ? spec.planning().monitorInterval().toNanos() : 0);
    advance();
  }
}
