package dev.frazil.io.internal.request;

import dev.frazil.io.IoSettings;
import dev.frazil.io.internal.runtime.Counters;
import dev.frazil.io.internal.runtime.IoCall;
import dev.frazil.io.internal.runtime.Router;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.AccessDeniedException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BooleanSupplier;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.exceptions.RuntimeIOException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Counts requests and repeats those that fail. This is the one layer that retries. */
public record Requests(Router router, Counters counters) {
  private static final Logger LOG = LoggerFactory.getLogger(Requests.class);
  private static final int MOST_DOUBLINGS = 6;

  public IoSettings settings() {
    return router.settings();
  }

  /** Makes a call on an io thread while the caller waits. */
  public <T> T routed(IoCall<T> call) throws IOException {
    long start = System.nanoTime();
    try {
      return router.call(call);
    } finally {
      counters.waited(System.nanoTime() - start);
    }
  }

  /** Like {@link #routed}, with the exceptions of Iceberg's FileIO. */
  public <T> T routedUnchecked(IoCall<T> call) {
    try {
      return routed(call);
    } catch (FileNotFoundException e) {
      throw new NotFoundException(e, "%s", e.getMessage());
    } catch (IOException e) {
      throw new RuntimeIOException(e, "%s", e.getMessage());
    }
  }

  /** Makes one request that is safe to repeat on an io thread, while the caller waits. */
  public <T> T request(String verb, String location, IoCall<T> call) {
    return routedUnchecked(
        () -> retrying(verb, location, new Cancellation(), () -> true, () -> counted(call)));
  }

  /** Counts a call as one request. */
  public <T> T counted(IoCall<T> call) throws IOException {
    counters.requestStarted();
    long start = System.nanoTime();
    try {
      return call.call();
    } finally {
      counters.requestFinished(System.nanoTime() - start);
    }
  }

  /**
   * Makes an attempt on this thread until it succeeds or repeating it is of no use. Storage faults
   * come out as an IOException that names the location; other runtime exceptions keep their type.
   */
  <T> T retrying(
      String verb,
      String location,
      Cancellation cancellation,
      BooleanSupplier repeatable,
      IoCall<T> attempt)
      throws IOException {
    for (int tries = 1; ; tries++) {
      cancellation.check();
      try {
        return attempt.call();
      } catch (IOException | RuntimeException e) {
        Failure failure = Failure.of(e);
        if (failure != Failure.TRANSIENT
            || tries > settings().retries()
            || !repeatable.getAsBoolean()
            || !cancellation.pause(backoffNanos(tries))) {
          if (failure == Failure.PERMANENT && e instanceof RuntimeException unchecked) {
            throw unchecked;
          }
          throw describe(failure, verb, location, tries, e);
        }
        LOG.debug("Try {} to {} {} failed", tries, verb, location, e);
        counters.retried();
      }
    }
  }

  /** Returns any failure of a request as an IOException that names the location. */
  public static IOException asIoException(String verb, String location, Throwable failure) {
    if (failure instanceof IOException e && String.valueOf(e.getMessage()).contains(location)) {
      return e;
    }
    return new IOException("Cannot %s %s: %s".formatted(verb, location, failure), failure);
  }

  /** Returns whether a request that failed in this way would fail again, however much later. */
  public static boolean willRecur(Exception failure) {
    return Failure.of(failure) != Failure.TRANSIENT && !Thread.currentThread().isInterrupted();
  }

  private long backoffNanos(int tries) {
    long most = settings().retryBackoff().toNanos() << Math.min(tries - 1, MOST_DOUBLINGS);
    // Jitter keeps requests that failed together from coming back together.
    return most - ThreadLocalRandom.current().nextLong(most / 2 + 1);
  }

  private static IOException describe(
      Failure failure, String verb, String location, int tries, Exception cause) {
    String what = "Cannot " + verb + " " + location;
    IOException described =
        switch (failure) {
          case NOT_FOUND ->
              new FileNotFoundException(
                  verb.equals("write") ? what + ": " + cause : what + ": it does not exist.");
          case DENIED ->
              new AccessDeniedException(
                  what
                      + ": access denied. Check the credentials and their permissions. The store said: "
                      + Remedies.reason(cause));
          case TRANSIENT ->
              new IOException(
                  tries == 1
                      ? "%s: %s".formatted(what, cause)
                      : "%s: gave up after %d tries: %s".formatted(what, tries, cause));
          case PAST_END, REFUSED, PERMANENT ->
              cause instanceof InterruptedIOException
                  ? new InterruptedIOException(what + ": interrupted.")
                  : new IOException("%s: %s".formatted(what, cause));
        };
    if (failure == Failure.DENIED) {
      return Remedies.inPlaceOf(cause, described);
    }
    described.initCause(cause);
    return described;
  }
}
