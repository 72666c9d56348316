package dev.frazil.io.internal.runtime;

import dev.frazil.io.IoSettings;
import java.security.AccessController;
import java.security.PrivilegedAction;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** The thread pools of one set of settings, counted by reference. */
public final class SharedThreads {
  private static final Map<IoSettings, SharedThreads> LIVE = new HashMap<>();
  private static final AtomicInteger IO_THREADS = new AtomicInteger();
  private static final AtomicInteger CPU_THREADS = new AtomicInteger();
  private static final int IDLE_SECONDS = 60;

  private final ThreadPoolExecutor io;
  private final ThreadPoolExecutor cpu;
  private final Router router;
  private int users;

  private SharedThreads(IoSettings settings) {
    int cpuThreads =
        settings.cpuThreads() > 0
            ? settings.cpuThreads()
            : Math.max(2, Runtime.getRuntime().availableProcessors());
    this.io = newPool(settings.ioThreads(), "frazil-io-", IO_THREADS);
    this.cpu = newPool(cpuThreads, "frazil-cpu-", CPU_THREADS);
    this.router = new Router(io, settings);
  }

  public static SharedThreads acquire(IoSettings settings) {
    synchronized (LIVE) {
      SharedThreads threads = LIVE.computeIfAbsent(settings, SharedThreads::new);
      threads.users++;
      return threads;
    }
  }

  public Router router() {
    return router;
  }

  public Executor cpu() {
    return task -> cpu.execute(CallerClassLoader.around(task));
  }

  public void release() {
    synchronized (LIVE) {
      if (--users > 0) {
        return;
      }
      LIVE.remove(router.settings());
    }
    router.close();
    // Queued tasks still run, as someone may be waiting for them.
    io.shutdown();
    cpu.shutdown();
  }

  private static ThreadPoolExecutor newPool(int threads, String prefix, AtomicInteger numbers) {
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(
            threads,
            threads,
            IDLE_SECONDS,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            task -> newThread(task, prefix + numbers.incrementAndGet()));
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }

  /**
   * A new thread would inherit three references to the class loader of the job that happens to
   * start it: its access control context, its thread locals and its context class loader.
   */
  @SuppressWarnings("removal")
  private static Thread newThread(Runnable task, String name) {
    PrivilegedAction<Thread> create = () -> new Thread(null, task, name, 0, false);
    Thread thread = AccessController.doPrivileged(create);
    thread.setContextClassLoader(SharedThreads.class.getClassLoader());
    thread.setDaemon(true);
    return thread;
  }
}
