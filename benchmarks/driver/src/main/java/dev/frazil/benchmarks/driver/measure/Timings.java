package dev.frazil.benchmarks.driver.measure;

import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/**
 * One contender's jobs, one for each round that it took part in, and the empty jobs that ran
 * between them.
 */
record Timings(List<Sample> jobs, List<Sample> emptyJobs) {
  /** A net time must be this many times the empty job's noise for a ratio to mean something. */
  private static final int SIGNAL_TO_NOISE = 10;

  Spread empty(ToDoubleFunction<Sample> measure) {
    return Spread.of(emptyJobs.stream().mapToDouble(measure));
  }

  Spread net(ToDoubleFunction<Sample> measure) {
    return Spread.of(IntStream.range(0, jobs.size()).mapToDouble(round -> net(measure, round)));
  }

  /**
   * Divides round by round, so that a slow spell of the machine falls on both sides alike. A side's
   * median stands in for the rounds that it sat out.
   */
  Spread dividedBy(Timings other, ToDoubleFunction<Sample> measure) {
    return Spread.of(
        IntStream.range(0, Math.max(jobs.size(), other.jobs.size()))
            .mapToDouble(round -> net(measure, round) / other.net(measure, round)));
  }

  /** Returns the same jobs with nothing taken off. */
  Timings gross() {
    return new Timings(jobs, List.of(new Sample(0, 0, Map.of())));
  }

  double totalSeconds() {
    return jobs.stream().mapToDouble(Sample::wallSeconds).sum();
  }

  /** Tells whether each job took longer than an empty one, and far longer than that one varies. */
  boolean standsOutFromNoise() {
    double typical = empty(Sample::wallSeconds).median();
    double noise = empty(job -> Math.abs(job.wallSeconds() - typical)).median();
    return net(Sample::wallSeconds).min() > Math.max(typical, SIGNAL_TO_NOISE * noise);
  }

  private double net(ToDoubleFunction<Sample> measure, int round) {
    return round < jobs.size()
        ? measure.applyAsDouble(jobs.get(round)) - empty(measure).median()
        : net(measure).median();
  }
}
