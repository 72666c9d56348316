package dev.frazil.io.internal.runtime;

/**
 * Lends the submitter's context class loader to a shared thread for one task, since storage clients
 * find a user's credential providers and file systems through it.
 */
final class CallerClassLoader {
  private CallerClassLoader() {}

  static Runnable around(Runnable task) {
    ClassLoader callers = Thread.currentThread().getContextClassLoader();
    return () -> {
      Thread thread = Thread.currentThread();
      ClassLoader own = thread.getContextClassLoader();
      thread.setContextClassLoader(callers);
      try {
        task.run();
      } finally {
        thread.setContextClassLoader(own);
      }
    };
  }
}
