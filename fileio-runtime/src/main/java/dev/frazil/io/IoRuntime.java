package dev.frazil.io;

import dev.frazil.io.internal.routing.RoutedFileIO;
import dev.frazil.io.internal.runtime.Router;
import dev.frazil.io.internal.runtime.SharedThreads;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.iceberg.io.FileIO;

/**
 * The threads and the memory budget on which storage is reached. Once a runtime has ended, what was
 * bound to it goes on working on the calling thread.
 */
public final class IoRuntime implements AutoCloseable {
  private final Router router;
  private final Executor cpu;
  private final Runnable release;
  private final AtomicBoolean closed = new AtomicBoolean();

  private IoRuntime(Router router, Executor cpu, Runnable release) {
    this.router = router;
    this.cpu = cpu;
    this.release = release;
  }

  /**
   * Returns a handle on the runtime that all users of equal settings share. Its threads end when
   * the last handle is closed.
   */
  public static IoRuntime shared(IoSettings settings) {
    SharedThreads threads = SharedThreads.acquire(settings);
    return new IoRuntime(threads.router(), threads.cpu(), threads::release);
  }

  /**
   * Returns a runtime on the caller's executors, which it never shuts down. A storage call that
   * {@code io} rejects runs on the calling thread.
   */
  public static IoRuntime on(Executor io, Executor cpu, IoSettings settings) {
    Objects.requireNonNull(io, "io");
    Objects.requireNonNull(cpu, "cpu");
    Router router = new Router(io, settings);
    // On one executor, background work that waited for storage could take every thread.
    return new IoRuntime(router, cpu.equals(io) ? router : cpu, router::close);
  }

  /** Returns the executor of storage calls. A storage call made from one of its tasks stays put. */
  public Executor io() {
    return router;
  }

  /** Returns the executor of background work, which may wait for storage. */
  public Executor cpu() {
    return cpu;
  }

  public IoSettings settings() {
    return router.settings();
  }

  /**
   * Returns a FileIO with the abilities of the given one, whose calls run on {@link #io}. Closing
   * it closes the given one. A serialized copy is bound to no runtime.
   */
  public FileIO bind(FileIO io) {
    return RoutedFileIO.bind(io, router);
  }

  Router router() {
    return router;
  }

  @Override
  public void close() {
    if (closed.compareAndSet(false, true)) {
      release.run();
    }
  }
}
