package dev.frazil.flink.maintenance.internal.flow;

import dev.frazil.flink.maintenance.internal.plan.MaintenancePlan;
import dev.frazil.flink.maintenance.internal.plan.Task;
import java.io.Serializable;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.concurrent.ExecutorThreadFactory;

/**
 * An operator whose work runs on a thread of its own, so that no checkpoint waits for it. It has no
 * state: work that a failure cuts short is planned again.
 */
// The transient fields are set by open.
@SuppressWarnings("NullAway.Init")
abstract class BackgroundOperator<T> extends AbstractStreamOperator<byte[]>
    implements OneInputStreamOperator<T, byte[]> {
  private static final long serialVersionUID = 1L;
  private static final long EMIT_INTERVAL_MILLIS = 50;
  private static final long CLOSE_SECONDS = 10;

  final MaintenancePlan plan;
  final Mode mode;
  private final String lockName;
  private transient ExecutorService worker;
  private transient Queue<byte[]> outbox;

  BackgroundOperator(MaintenancePlan plan, Mode mode, String lockName) {
    this.plan = plan;
    this.mode = mode;
    this.lockName = lockName;
  }

  @Override
  public void open() throws Exception {
    super.open();
    worker = Executors.newSingleThreadExecutor(new ExecutorThreadFactory("frazil-maintenance"));
    outbox = new ConcurrentLinkedQueue<>();
    getProcessingTimeService()
        .scheduleWithFixedDelay(time -> emitWaiting(), EMIT_INTERVAL_MILLIS, EMIT_INTERVAL_MILLIS);
  }

  /** Queues work that must catch its own failures. */
  final void inBackground(Runnable work) {
    // Not execute: there an error would reach Flink's handler, which ends the process.
    worker.submit(
        () -> {
          try {
            work.run();
          } catch (Throwable e) {
            warn("stopped", e);
          }
        });
  }

  /** Sends a message on, from any thread. */
  final void send(Serializable message) {
    outbox.add(Messages.encode(message));
  }

  final boolean isStopping() {
    return mode == Mode.ONCE ? Thread.currentThread().isInterrupted() : worker.isShutdown();
  }

  final void warn(String what, Throwable cause) {
    if (!isStopping()) {
      LOG.warn("Maintenance of table {} {}", plan.table(), what, cause);
    }
  }

  final RunLock lock() {
    return new RunLock(getRuntimeContext().getGlobalAggregateManager(), lockName);
  }

  final MetricGroup tableMetrics() {
    return getMetricGroup().addGroup("maintenance").addGroup("tableName", plan.table().toString());
  }

  final MetricGroup taskMetrics(Task task) {
    return tableMetrics()
        .addGroup("taskName", task.toString())
        .addGroup("taskIndex", String.valueOf(task.index()));
  }

  private void emitWaiting() {
    for (byte[] message = outbox.poll(); message != null; message = outbox.poll()) {
      output.collect(new StreamRecord<>(message));
    }
  }

  /** A job that is being stopped does not wait for maintenance. */
  @Override
  public void finish() throws Exception {
    if (mode == Mode.ONCE) {
      worker.shutdown();
      worker.awaitTermination(Long.MAX_VALUE, TimeUnit.SECONDS);
      emitWaiting();
    } else {
      worker.shutdownNow();
    }
    super.finish();
  }

  @Override
  public void close() throws Exception {
    try {
      if (worker != null) {
        worker.shutdownNow();
        worker.awaitTermination(CLOSE_SECONDS, TimeUnit.SECONDS);
      }
    } finally {
      super.close();
    }
  }
}
