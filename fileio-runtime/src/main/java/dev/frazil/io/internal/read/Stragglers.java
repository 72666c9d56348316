package dev.frazil.io.internal.read;

import java.time.Duration;

/** Learns how long a reader's transfers take, to tell a straggler from a slow store. */
final class Stragglers {
  private static final int TIMES_USUAL = 4;

  /** A request's round trip takes about as long as receiving this many bytes. */
  private static final double ROUND_TRIP_BYTES = 1 << 20;

  private final long leastNanos;
  private double nanosPerByte;

  Stragglers(Duration leastDelay) {
    this.leastNanos = leastDelay.toNanos();
  }

  boolean enabled() {
    return leastNanos > 0;
  }

  void record(int bytes, long nanos) {
    double sample = nanos / (bytes + ROUND_TRIP_BYTES);
    nanosPerByte = nanosPerByte == 0 ? sample : 0.875 * nanosPerByte + 0.125 * sample;
  }

  /** Returns how long a transfer of this size may run before a second one is worth its cost. */
  long patienceNanos(int bytes) {
    if (nanosPerByte == 0) {
      // The first requests also wait for the client to load its classes and credentials.
      return TIMES_USUAL * leastNanos;
    }
    return Math.max(leastNanos, (long) (TIMES_USUAL * nanosPerByte * (bytes + ROUND_TRIP_BYTES)));
  }
}
