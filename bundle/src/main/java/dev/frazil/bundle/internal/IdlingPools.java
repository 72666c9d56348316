package dev.frazil.bundle.internal;

import java.security.AccessController;
import java.security.PrivilegedAction;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Makes Iceberg's static thread pools let go of a job's class loader. Not for use by other code.
 *
 * <p>Iceberg builds those pools through Guava's "exiting" executors, which register a shutdown hook
 * and keep their threads for ever. Either pins the class loader, and a single commit is enough to
 * create them. In the bundle this class takes the place of Guava's {@code
 * MoreExecutors.Application}, whose method names it therefore has: there is no hook, and idle
 * threads end.
 */
public final class IdlingPools {
  private static final long IDLE_SECONDS = 2;

  public ExecutorService getExitingExecutorService(ThreadPoolExecutor pool) {
    endWhenIdle(pool);
    return Executors.unconfigurableExecutorService(pool);
  }

  public ExecutorService getExitingExecutorService(
      ThreadPoolExecutor pool, long unusedTimeout, TimeUnit unusedUnit) {
    return getExitingExecutorService(pool);
  }

  public ScheduledExecutorService getExitingScheduledExecutorService(
      ScheduledThreadPoolExecutor pool) {
    endWhenIdle(pool);
    // The last thread stays while a task is queued, be it a cancelled one.
    pool.setRemoveOnCancelPolicy(true);
    return Executors.unconfigurableScheduledExecutorService(pool);
  }

  public ScheduledExecutorService getExitingScheduledExecutorService(
      ScheduledThreadPoolExecutor pool, long unusedTimeout, TimeUnit unusedUnit) {
    return getExitingScheduledExecutorService(pool);
  }

  private static void endWhenIdle(ThreadPoolExecutor pool) {
    ThreadFactory naming = pool.getThreadFactory();
    pool.setThreadFactory(task -> detachedThread(naming, task));
    pool.setKeepAliveTime(IDLE_SECONDS, TimeUnit.SECONDS);
    pool.allowCoreThreadTimeOut(true);
  }

  /** A pool serves many jobs, so its threads must not inherit from the one that starts them. */
  @SuppressWarnings("removal")
  private static Thread detachedThread(ThreadFactory naming, Runnable task) {
    PrivilegedAction<Thread> create = () -> naming.newThread(task);
    Thread thread = AccessController.doPrivileged(create);
    thread.setContextClassLoader(IdlingPools.class.getClassLoader());
    thread.setDaemon(true);
    return thread;
  }
}
