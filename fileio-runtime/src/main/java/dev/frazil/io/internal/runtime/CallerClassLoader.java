package dev.frazil.io.internal.runtime;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the context class loader, through which storage clients find their own parts and a user's
 * credential providers and file systems.
 */
public final class CallerClassLoader {
  private static final ClassLoader OWN = CallerClassLoader.class.getClassLoader();

  private CallerClassLoader() {}

  /** Runs work on this thread, with a context class loader that can see Frazil's jar. */
  public static <T> T call(Supplier<T> work) {
    return with(choose(), work);
  }

  /** Lends the submitter's loader to a shared thread for one task. */
  static Runnable around(Runnable task) {
    ClassLoader callers = choose();
    return () ->
        with(
            callers,
            () -> {
              task.run();
              return task;
            });
  }

  /** Flink's SQL gateway plans with a parent of the loader that has the jars of ADD JAR. */
  private static @Nullable ClassLoader choose() {
    ClassLoader callers = Thread.currentThread().getContextClassLoader();
    for (ClassLoader above = OWN.getParent(); above != null; above = above.getParent()) {
      if (above == callers) {
        return OWN;
      }
    }
    return callers;
  }

  private static <T> T with(@Nullable ClassLoader loader, Supplier<T> work) {
    Thread thread = Thread.currentThread();
    ClassLoader before = thread.getContextClassLoader();
    thread.setContextClassLoader(loader);
    try {
      return work.get();
    } finally {
      thread.setContextClassLoader(before);
    }
  }
}
