package dev.frazil.flink.internal.options;

import static org.apache.flink.configuration.ConfigOptions.key;

import dev.frazil.io.IoSettings;
import java.time.Duration;
import org.apache.flink.configuration.MemorySize;

/** The options of the IO runtime. A catalog's options may hold them too, below the job's. */
public final class IoOptions {
  private static final IoSettings DEFAULTS = IoSettings.defaults();

  public static final Option<Integer> IO_THREADS =
      count(
          "frazil.io.threads", DEFAULTS.ioThreads(), "Most threads per JVM that wait for storage.");

  public static final Option<Integer> REQUESTS_IN_FLIGHT =
      count(
          "frazil.io.requests-in-flight",
          DEFAULTS.requestsInFlight(),
          "Most requests that one reader or writer has under way.");

  public static final Option<MemorySize> REQUEST_SIZE =
      size(
          "frazil.io.request-size",
          DEFAULTS.requestBytes(),
          "Size up to which neighbouring ranges are merged into one request.");

  public static final Option<MemorySize> READER_BUDGET =
      size(
          "frazil.io.reader-budget",
          DEFAULTS.readerBudgetBytes(),
          "Bytes that one reader fetches ahead of decoding.");

  public static final Option<MemorySize> WRITER_BUDGET =
      size(
          "frazil.io.writer-budget",
          DEFAULTS.writerBudgetBytes(),
          "Encoded bytes that one writer may have waiting for upload.");

  public static final Option<MemorySize> JVM_BUDGET =
      size(
          "frazil.io.jvm-budget",
          DEFAULTS.jvmBudgetBytes(),
          "The same for all readers and writers of a JVM together. Zero means a quarter of the heap.");

  public static final Option<Integer> RETRIES =
      count("frazil.io.retries", DEFAULTS.retries(), "Further tries of a failed request.");

  public static final Option<Duration> RETRY_BACKOFF =
      time(
          "frazil.io.retry-backoff",
          DEFAULTS.retryBackoff(),
          "Wait before the first retry. It grows with each one.");

  public static final Option<Duration> STRAGGLER_DELAY =
      time(
          "frazil.io.straggler-delay",
          DEFAULTS.stragglerDelay(),
          "Least wait before a slow read is requested a second time. Zero turns that off.");

  public static final Option<Integer> PLANNING_THREADS =
      count(
          "table.exec.iceberg.worker-pool-size",
          8,
          "Threads that read manifests, for planning and for commits.");

  private IoOptions() {}

  public static IoSettings settings(Options options) {
    options.bounded(PLANNING_THREADS, 1, Integer.MAX_VALUE);
    return IoSettings.builder()
        .ioThreads((int) options.bounded(IO_THREADS, 1, Integer.MAX_VALUE))
        .requestsInFlight((int) options.bounded(REQUESTS_IN_FLIGHT, 1, Integer.MAX_VALUE))
        .requestBytes((int) options.bounded(REQUEST_SIZE, 1, Integer.MAX_VALUE))
        .readerBudgetBytes(options.bounded(READER_BUDGET, 1, Long.MAX_VALUE))
        .writerBudgetBytes(options.bounded(WRITER_BUDGET, 1, Long.MAX_VALUE))
        .jvmBudgetBytes(options.bounded(JVM_BUDGET, 0, Long.MAX_VALUE))
        .retries((int) options.bounded(RETRIES, 0, Integer.MAX_VALUE))
        .retryBackoff(options.get(RETRY_BACKOFF))
        .stragglerDelay(options.get(STRAGGLER_DELAY))
        .build();
  }

  private static Option<Integer> count(String key, int byDefault, String meaning) {
    return Option.everywhere(key(key).intType().defaultValue(byDefault).withDescription(meaning));
  }

  private static Option<MemorySize> size(String key, long byDefault, String meaning) {
    return Option.everywhere(
        key(key).memoryType().defaultValue(new MemorySize(byDefault)).withDescription(meaning));
  }

  private static Option<Duration> time(String key, Duration byDefault, String meaning) {
    return Option.everywhere(
        key(key).durationType().defaultValue(byDefault).withDescription(meaning));
  }
}
