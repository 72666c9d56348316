package dev.frazil.benchmarks.driver.measure;

import java.time.Duration;
import java.util.function.DoubleSupplier;
import java.util.function.LongSupplier;

/**
 * How long a side repeats its job before it is timed. A JVM that is still compiling Flink's planner
 * gives the compiler one core, which on a small machine can double the time of a short job.
 *
 * @param least how long the job is repeated in any case; it runs at least once
 * @param settle how much longer it may go on while the compiler is busy
 */
public record WarmUp(Duration least, Duration settle) {
  private static final long WINDOW_NANOS = Duration.ofSeconds(5).toNanos();

  /** Compiling for more than this part of the time counts as busy. */
  private static final double BUSY = 0.2;

  /** Returns for which part of the time the compiler was busy towards the end. */
  double repeat(Runnable job, DoubleSupplier compileSeconds, LongSupplier nanoClock) {
    long start = nanoClock.getAsLong();
    long windowStart = start;
    double compiledBefore = compileSeconds.getAsDouble();
    double compiling = 1;
    long now;
    do {
      job.run();
      now = nanoClock.getAsLong();
      if (now - windowStart >= WINDOW_NANOS) {
        double compiled = compileSeconds.getAsDouble();
        compiling = (compiled - compiledBefore) * 1e9 / (now - windowStart);
        windowStart = now;
        compiledBefore = compiled;
      }
    } while (now - start < (compiling > BUSY ? least.plus(settle) : least).toNanos());
    return compiling;
  }
}
