package dev.frazil.io.internal.request;

import java.util.Objects;

/**
 * Flink's SQL client shows only the last cause of a failure. So an error that says what to do has
 * no cause: it quotes what went wrong, and keeps that as a suppressed exception.
 */
public final class Remedies {
  private static final int MOST_CAUSES = 16;

  private Remedies() {}

  /** Returns the remedy, with the last cause of the failure attached for the log. */
  public static <E extends Exception> E inPlaceOf(Throwable failure, E remedy) {
    remedy.addSuppressed(lastCause(failure));
    return remedy;
  }

  public static String reason(Throwable failure) {
    Throwable last = lastCause(failure);
    return Objects.requireNonNullElse(last.getMessage(), last.toString());
  }

  private static Throwable lastCause(Throwable failure) {
    Throwable last = failure;
    for (int depth = 0; depth < MOST_CAUSES; depth++) {
      Throwable cause = last.getCause();
      if (cause == null) {
        break;
      }
      last = cause;
    }
    return last;
  }
}
