package dev.frazil.flink.source.internal.enumerator;

import dev.frazil.flink.source.internal.planner.Page;
import dev.frazil.flink.source.internal.planner.Planner;
import java.io.Closeable;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.flink.util.concurrent.ExecutorThreadFactory;
import org.jspecify.annotations.Nullable;

/** Runs a planner off the coordinator's thread, which must never wait for storage. */
final class PlanningThread implements Closeable {
  private static final long CLOSE_SECONDS = 10;

  private final Planner planner;
  private final Executor coordinator;
  private final ScheduledThreadPoolExecutor thread =
      new ScheduledThreadPoolExecutor(1, new ExecutorThreadFactory("frazil-enumerator"));
  private @Nullable Future<?> step;

  PlanningThread(Planner planner, Executor coordinator) {
    this.planner = planner;
    this.coordinator = coordinator;
    // Else a cancelled wait for the monitor interval would keep the thread alive until it is over.
    thread.setRemoveOnCancelPolicy(true);
    // Flink closes a job's class loader without waiting for the enumerator to close, and a class
    // that is first needed then can no longer be loaded.
    if (Planner.class.getClassLoader() != ClassLoader.getSystemClassLoader()) {
      thread.execute(planner::rehearseClose);
    }
  }

  /** Plans one page, and calls back on the coordinator's thread. */
  synchronized void plan(Duration delay, Consumer<Page> onPage, Consumer<Throwable> onFailure) {
    if (!thread.isShutdown()) {
      step =
          thread.schedule(
              () -> coordinator.execute(outcome(onPage, onFailure)),
              delay.toMillis(),
              TimeUnit.MILLISECONDS);
    }
  }

  private Runnable outcome(Consumer<Page> onPage, Consumer<Throwable> onFailure) {
    try {
      Page page = planner.nextPage();
      return () -> onPage.accept(page);
    } catch (Throwable failure) {
      // The interrupt by close is no reason to fail a job.
      return thread.isShutdown() ? () -> {} : () -> onFailure.accept(failure);
    }
  }

  @Override
  public void close() {
    synchronized (this) {
      if (!thread.isShutdown()) {
        thread.execute(planner::close);
        thread.shutdown();
      }
      if (step != null) {
        step.cancel(true);
      }
    }
    try {
      thread.awaitTermination(CLOSE_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
