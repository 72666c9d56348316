package dev.frazil.io;

import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The limits of an {@link IoRuntime}. Immutable; the defaults need no tuning. */
public final class IoSettings implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final IoSettings DEFAULTS = builder().build();

  private final int ioThreads;
  private final int cpuThreads;
  private final long readerBudgetBytes;
  private final long writerBudgetBytes;
  private final long jvmBudgetBytes;
  private final int requestBytes;
  private final int requestsInFlight;
  private final int retries;
  private final Duration retryBackoff;
  private final Duration stragglerDelay;

  private IoSettings(Builder builder) {
    this.ioThreads = builder.ioThreads;
    this.cpuThreads = builder.cpuThreads;
    this.readerBudgetBytes = builder.readerBudgetBytes;
    this.writerBudgetBytes = builder.writerBudgetBytes;
    this.jvmBudgetBytes = builder.jvmBudgetBytes;
    this.requestBytes = builder.requestBytes;
    this.requestsInFlight = builder.requestsInFlight;
    this.retries = builder.retries;
    this.retryBackoff = builder.retryBackoff;
    this.stragglerDelay = builder.stragglerDelay;
  }

  public static IoSettings defaults() {
    return DEFAULTS;
  }

  public static Builder builder() {
    return new Builder();
  }

  public Builder toBuilder() {
    return builder()
        .ioThreads(ioThreads)
        .cpuThreads(cpuThreads)
        .readerBudgetBytes(readerBudgetBytes)
        .writerBudgetBytes(writerBudgetBytes)
        .jvmBudgetBytes(jvmBudgetBytes)
        .requestBytes(requestBytes)
        .requestsInFlight(requestsInFlight)
        .retries(retries)
        .retryBackoff(retryBackoff)
        .stragglerDelay(stragglerDelay);
  }

  /** Returns the most threads that wait for storage. They start on demand. */
  public int ioThreads() {
    return ioThreads;
  }

  /** Returns the most threads for background work; 0 means one per core, and at least two. */
  public int cpuThreads() {
    return cpuThreads;
  }

  /** Returns the bytes that one reader may have asked for and not yet given back. */
  public long readerBudgetBytes() {
    return readerBudgetBytes;
  }

  /** Returns the bytes that one writer may have on their way to storage. */
  public long writerBudgetBytes() {
    return writerBudgetBytes;
  }

  /** Returns the bytes of all readers and writers together; 0 means a quarter of the heap. */
  public long jvmBudgetBytes() {
    return jvmBudgetBytes;
  }

  /** Returns the most bytes that one read request asks for. */
  public int requestBytes() {
    return requestBytes;
  }

  /** Returns the most requests that one reader or writer runs side by side. */
  public int requestsInFlight() {
    return requestsInFlight;
  }

  /** Returns how often a request is repeated after a failure that may pass. */
  public int retries() {
    return retries;
  }

  /** Returns the pause before the first retry. It doubles with each, up to 64 times this. */
  public Duration retryBackoff() {
    return retryBackoff;
  }

  /** Returns the least wait before a slow read is sent a second time; zero means never. */
  public Duration stragglerDelay() {
    return stragglerDelay;
  }

  private List<Object> values() {
    return List.of(
        ioThreads,
        cpuThreads,
        readerBudgetBytes,
        writerBudgetBytes,
        jvmBudgetBytes,
        requestBytes,
        requestsInFlight,
        retries,
        retryBackoff,
        stragglerDelay);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof IoSettings settings && values().equals(settings.values());
  }

  @Override
  public int hashCode() {
    return values().hashCode();
  }

  @Override
  public String toString() {
    return ("IoSettings{ioThreads=%s, cpuThreads=%s, readerBudgetBytes=%s, writerBudgetBytes=%s,"
            + " jvmBudgetBytes=%s, requestBytes=%s, requestsInFlight=%s, retries=%s,"
            + " retryBackoff=%s, stragglerDelay=%s}")
        .formatted(values().toArray());
  }

  /** Starts from the defaults. Each setter refuses a value out of range. */
  public static final class Builder {
    private static final Duration LONGEST_WAIT = Duration.ofHours(1);

    private int ioThreads = 64;
    private int cpuThreads;
    private long readerBudgetBytes = 64L << 20;
    private long writerBudgetBytes = 64L << 20;
    private long jvmBudgetBytes;
    private int requestBytes = 8 << 20;
    private int requestsInFlight = 32;
    private int retries = 8;
    private Duration retryBackoff = Duration.ofMillis(25);
    private Duration stragglerDelay = Duration.ofSeconds(1);

    private Builder() {}

    public Builder ioThreads(int threads) {
      requireAtLeast(1, threads, "ioThreads");
      this.ioThreads = threads;
      return this;
    }

    public Builder cpuThreads(int threads) {
      requireAtLeast(0, threads, "cpuThreads");
      this.cpuThreads = threads;
      return this;
    }

    public Builder readerBudgetBytes(long bytes) {
      requireAtLeast(1, bytes, "readerBudgetBytes");
      this.readerBudgetBytes = bytes;
      return this;
    }

    public Builder writerBudgetBytes(long bytes) {
      requireAtLeast(1, bytes, "writerBudgetBytes");
      this.writerBudgetBytes = bytes;
      return this;
    }

    public Builder jvmBudgetBytes(long bytes) {
      requireAtLeast(0, bytes, "jvmBudgetBytes");
      this.jvmBudgetBytes = bytes;
      return this;
    }

    public Builder requestBytes(int bytes) {
      requireAtLeast(1, bytes, "requestBytes");
      this.requestBytes = bytes;
      return this;
    }

    public Builder requestsInFlight(int requests) {
      requireAtLeast(1, requests, "requestsInFlight");
      this.requestsInFlight = requests;
      return this;
    }

    public Builder retries(int count) {
      requireAtLeast(0, count, "retries");
      this.retries = count;
      return this;
    }

    public Builder retryBackoff(Duration pause) {
      requireWait(pause, "retryBackoff");
      this.retryBackoff = pause;
      return this;
    }

    public Builder stragglerDelay(Duration delay) {
      requireWait(delay, "stragglerDelay");
      this.stragglerDelay = delay;
      return this;
    }

    public IoSettings build() {
      return new IoSettings(this);
    }

    private static void requireAtLeast(long least, long value, String name) {
      if (value < least) {
        throw new IllegalArgumentException(
            "The IO setting %s must be at least %d, but is %d.".formatted(name, least, value));
      }
    }

    private static void requireWait(Duration value, String name) {
      if (value.isNegative() || value.compareTo(LONGEST_WAIT) > 0) {
        throw new IllegalArgumentException(
            "The IO setting %s must lie between zero and one hour, but is %s."
                .formatted(name, value));
      }
    }
  }
}
