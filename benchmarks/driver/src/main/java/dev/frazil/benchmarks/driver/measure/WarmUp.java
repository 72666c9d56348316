package dev.frazil.benchmarks.driver.measure;

import dev.frazil.benchmarks.driver.workers.Worker.Work;
import java.time.Duration;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * How long a side repeats its job before it is timed. A JVM that is still compiling Flink's planner
 * gives the compiler one core, which on a small machine can double the time of a short job.
 *
 * @param least how long the job is repeated in any case; it runs at least once
 * @param settle how much longer it may go on while the compiler is busy
 */
public record WarmUp(Duration least, Duration settle) {
  private static final long WINDOW_NANOS = Duration.ofSeconds(5).toNanos();

  /** Compiling for more than this part of the worker's own time counts as busy. */
  private static final double BUSY = 0.2;

  /** Returns for which part of the time the compiler was busy towards the end. */
  double repeat(Runnable job, Supplier<Work> work, LongSupplier nanoClock) {
    long start = nanoClock.getAsLong();
    long windowStart = start;
    Work before = work.get();
    double compiling = 1;
    long now;
    do {
      job.run();
      now = nanoClock.getAsLong();
      if (now - windowStart >= WINDOW_NANOS) {
        Work after = work.get();
        compiling =
            (after.compileSeconds() - before.compileSeconds())
                / (after.seconds() - before.seconds());
        windowStart = now;
        before = after;
      }
    } while (now - start < (compiling > BUSY ? least.plus(settle) : least).toNanos());
    return compiling;
  }
}
