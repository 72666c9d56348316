package dev.frazil.flink.sink.internal.write;

import dev.frazil.io.IoStats;

/** Keeps a writer's IO counters rising when a reload of the table gives it a new scope. */
final class SuccessiveIoStats implements IoStats {
  private IoStats current;
  private long requests;
  private long bytesRead;
  private long bytesWritten;
  private long retries;
  private long waitNanos;
  private long latencyNanos;

  SuccessiveIoStats(IoStats first) {
    this.current = first;
  }

  synchronized void continueWith(IoStats next) {
    requests = requests();
    bytesRead = bytesRead();
    bytesWritten = bytesWritten();
    retries = retries();
    waitNanos = waitNanos();
    latencyNanos = latencyNanos();
    current = next;
  }

  @Override
  public synchronized long requests() {
    return requests + current.requests();
  }

  @Override
  public synchronized long bytesRead() {
    return bytesRead + current.bytesRead();
  }

  @Override
  public synchronized long bytesWritten() {
    return bytesWritten + current.bytesWritten();
  }

  @Override
  public synchronized long retries() {
    return retries + current.retries();
  }

  @Override
  public synchronized long waitNanos() {
    return waitNanos + current.waitNanos();
  }

  @Override
  public synchronized long latencyNanos() {
    return latencyNanos + current.latencyNanos();
  }

  @Override
  public synchronized int requestsInFlight() {
    return current.requestsInFlight();
  }

  @Override
  public synchronized long[] recentLatenciesMicros() {
    return current.recentLatenciesMicros();
  }
}
