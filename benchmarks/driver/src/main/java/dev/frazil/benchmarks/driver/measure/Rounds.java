package dev.frazil.benchmarks.driver.measure;

import dev.frazil.benchmarks.driver.workers.Side;
import dev.frazil.benchmarks.driver.workers.Worker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * Warms the sides up, then lets the contenders take turns.
 *
 * @param allowance a contender whose timed jobs have taken this long sits out the remaining rounds
 */
public record Rounds(int count, WarmUp warmUp, Duration allowance) {
  private static final int FIRST_EMPTY_JOBS = 3;

  public Result measure(String title, Contest contest) {
    Map<Contender, Timings> timings = new LinkedHashMap<>();
    Set<Side> warm = new HashSet<>();
    for (Contender contender : contest.contenders()) {
      timings.put(contender, new Timings(new ArrayList<>(), new ArrayList<>()));
      if (warm.add(contender.side())) {
        warm(contender);
      }
    }
    for (Side side : warm) {
      side.worker().takeTurns();
      side.emptyJob();
    }
    for (int round = 1; round <= count; round++) {
      System.err.print("  round " + round + ":");
      timings.forEach(this::takeTurn);
      System.err.println();
    }
    return Result.of(title, contest, timings);
  }

  private void warm(Contender contender) {
    // The first job of any kind loads Flink's planner, and does not count.
    contender.side().emptyJob();
    Worker worker = contender.side().worker();
    if (!contender.side().compilesAsItRuns()) {
      contender.warmUp().run();
      return;
    }
    long start = System.nanoTime();
    double compiling = warmUp.repeat(contender.warmUp(), worker::work, System::nanoTime);
    System.err.printf(
        Locale.ROOT,
        "  warm-up: %s took %d s, and last compiled %.0f%% of the time%n",
        worker.name(),
        Duration.ofNanos(System.nanoTime() - start).toSeconds(),
        100 * compiling);
  }

  private void takeTurn(Contender contender, Timings timings) {
    if (timings.totalSeconds() >= allowance.toSeconds()) {
      return;
    }
    for (int left = timings.jobs().isEmpty() ? FIRST_EMPTY_JOBS : 1; left > 0; left--) {
      timings.emptyJobs().add(Sample.of(contender.side().emptyJob()));
    }
    Sample sample = contender.job().run();
    timings.jobs().add(sample);
    System.err.printf(Locale.ROOT, "  %s %.2f s", contender.name(), sample.wallSeconds());
  }
}
