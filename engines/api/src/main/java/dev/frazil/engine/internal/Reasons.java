package dev.frazil.engine.internal;

/** The text of a failure, for a message that says more about where it happened. */
public final class Reasons {
  private Reasons() {}

  public static String of(Throwable failure) {
    String message = failure.getMessage();
    return message == null ? failure.toString() : message;
  }

  /** Leaves out the opening with which an engine names the file, since the caller names it. */
  public static String of(Throwable failure, String location) {
    String reason = of(failure);
    String opening = "Cannot read " + location + ": ";
    return reason.startsWith(opening) ? reason.substring(opening.length()) : reason;
  }
}
