package dev.frazil.io.internal.runtime;

import dev.frazil.io.IoSettings;
import java.io.IOException;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/** Sends storage calls to a runtime's io executor, and owns the memory that its users share. */
public final class Router implements Executor {
  // Holds a JDK type and is removed after each task, so that it pins nothing on a user's thread.
  private static final ThreadLocal<Boolean> ON_IO_THREAD = new ThreadLocal<>();
  private static final Map<String, Router> PUBLISHED = new ConcurrentHashMap<>();
  private static final long MOST_POOLED_BYTES = 128L << 20;

  private final IoSettings settings;
  private final Budget jvmBudget;
  private final Budget jvmCopies;
  private final BufferPool buffers;
  private volatile @Nullable Executor io;
  private @Nullable String id;

  /** Without an executor, every call runs on the calling thread. */
  public Router(@Nullable Executor io, IoSettings settings) {
    long jvmBytes =
        settings.jvmBudgetBytes() > 0
            ? settings.jvmBudgetBytes()
            : Runtime.getRuntime().maxMemory() / 4;
    this.io = io;
    this.settings = settings;
    this.jvmBudget = new Budget(jvmBytes, null);
    this.jvmCopies = new Budget(jvmBytes / 2, null);
    this.buffers = new BufferPool(Math.min(jvmBytes / 2, MOST_POOLED_BYTES), System::nanoTime);
  }

  public static Router inPlace() {
    return new Router(null, IoSettings.defaults());
  }

  public static boolean onIoThread() {
    return ON_IO_THREAD.get() != null;
  }

  /** Returns the router that {@link #publish} named, or one that works in place if it has ended. */
  public static Router published(String id) {
    Router router = PUBLISHED.get(id);
    return router != null ? router : inPlace();
  }

  /** Returns a name under which a FileIO that is built from text properties finds this router. */
  public synchronized String publish() {
    if (id == null) {
      id = UUID.randomUUID().toString();
      if (io != null) {
        PUBLISHED.put(id, this);
      }
    }
    return id;
  }

  public IoSettings settings() {
    return settings;
  }

  public BufferPool buffers() {
    return buffers;
  }

  /** Returns a budget that also draws on the one that all users of the runtime share. */
  public Budget newBudget(long bytes) {
    return new Budget(bytes, jvmBudget);
  }

  /** Copies may take half of each budget, so that the rest keeps uploads flowing. */
  public CopyBudget copiesWithin(Budget writerBudget) {
    return new CopyBudget(new Budget(writerBudget.limit() / 2, jvmCopies), writerBudget);
  }

  @Override
  public void execute(Runnable task) {
    Executor executor = io;
    if (executor == null) {
      task.run();
      return;
    }
    Runnable marked = CallerClassLoader.around(() -> runMarked(task));
    try {
      executor.execute(marked);
    } catch (RejectedExecutionException e) {
      task.run();
    }
  }

  /** Runs a call on an io thread, and waits for it. */
  public <T> T call(IoCall<T> call) throws IOException {
    if (io == null || onIoThread()) {
      return call.call();
    }
    HandedCall<T> handed = new HandedCall<>(call);
    return handed.runOn(this);
  }

  private static void runMarked(Runnable task) {
    if (onIoThread()) {
      task.run();
      return;
    }
    ON_IO_THREAD.set(true);
    try {
      task.run();
    } finally {
      ON_IO_THREAD.remove();
    }
  }

  public synchronized void close() {
    io = null;
    buffers.close();
    if (id != null) {
      PUBLISHED.remove(id);
    }
  }
}
