package dev.frazil.io;

/** The live counters of one {@link IoScope}. Any thread may read them. */
public interface IoStats {
  /** Returns the requests started, retries included. Storing a file counts as one. */
  long requests();

  long bytesRead();

  long bytesWritten();

  /** Returns the requests that repeated a failed or a slow one. */
  long retries();

  int requestsInFlight();

  /** Returns the time that callers have waited for storage. */
  long waitNanos();

  /** Returns the summed duration of all finished requests. */
  long latencyNanos();

  /** Returns the durations of the last few hundred requests, in no order. */
  long[] recentLatenciesMicros();
}
