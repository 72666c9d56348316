package dev.frazil.io.internal.runtime;

import dev.frazil.io.IoStats;
import java.util.Arrays;

/** The writable side of {@link IoStats}. */
public final class Counters implements IoStats {
  private static final int RECENT = 256;

  private final long[] recentMicros = new long[RECENT];
  private long started;
  private long finished;
  private long retries;
  private long bytesRead;
  private long bytesWritten;
  private long waitNanos;
  private long latencyNanos;

  public synchronized void requestStarted() {
    started++;
  }

  public synchronized void requestFinished(long nanos) {
    recentMicros[(int) (finished++ % RECENT)] = nanos / 1000;
    latencyNanos += nanos;
  }

  public synchronized void retried() {
    retries++;
  }

  public synchronized void read(long bytes) {
    bytesRead += bytes;
  }

  public synchronized void wrote(long bytes) {
    bytesWritten += bytes;
  }

  public synchronized void waited(long nanos) {
    waitNanos += nanos;
  }

  @Override
  public synchronized long requests() {
    return started;
  }

  @Override
  public synchronized long bytesRead() {
    return bytesRead;
  }

  @Override
  public synchronized long bytesWritten() {
    return bytesWritten;
  }

  @Override
  public synchronized long retries() {
    return retries;
  }

  @Override
  public synchronized int requestsInFlight() {
    return (int) (started - finished);
  }

  @Override
  public synchronized long waitNanos() {
    return waitNanos;
  }

  @Override
  public synchronized long latencyNanos() {
    return latencyNanos;
  }

  @Override
  public synchronized long[] recentLatenciesMicros() {
    return Arrays.copyOf(recentMicros, (int) Math.min(finished, RECENT));
  }
}
