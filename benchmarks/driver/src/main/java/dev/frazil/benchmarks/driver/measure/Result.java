package dev.frazil.benchmarks.driver.measure;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a contest has shown. It is kept as JSON, and all reports are made from it. */
public record Result(String title, String subject, List<Line> lines, List<Comparison> comparisons) {
  /**
   * One contender's times, net of an empty job.
   *
   * @param figures the medians of its other figures, by their unit
   */
  public record Line(
      String name,
      int jobs,
      Spread wall,
      Spread cpu,
      double emptySeconds,
      Map<String, Double> figures) {

    static Line of(String name, Timings timings) {
      List<Sample> jobs = timings.jobs();
      Map<String, Double> figures = new LinkedHashMap<>();
      for (String unit : jobs.get(0).figures().keySet()) {
        figures.put(
            unit,
            Spread.of(jobs.stream().mapToDouble(job -> requireNonNull(job.figures().get(unit))))
                .median());
      }
      return new Line(
          name,
          jobs.size(),
          timings.net(Sample::wallSeconds),
          timings.net(Sample::cpuSeconds),
          timings.empty(Sample::wallSeconds).median(),
          figures);
    }
  }

  /**
   * One contender's times divided by another's.
   *
   * @param net false if a time is too near the empty job's for that to be taken off
   */
  public record Comparison(
      String dividend, String divisor, Spread wall, Spread cpu, boolean net, @Nullable Goal goal) {

    static Comparison of(
        String dividend, Timings above, String divisor, Timings below, @Nullable Goal goal) {
      boolean net = above.standsOutFromNoise() && below.standsOutFromNoise();
      Timings top = net ? above : above.gross();
      Timings bottom = net ? below : below.gross();
      return new Comparison(
          dividend,
          divisor,
          top.dividedBy(bottom, Sample::wallSeconds),
          top.dividedBy(bottom, Sample::cpuSeconds),
          net,
          goal);
    }
  }

  static Result of(String title, Contest contest, Map<Contender, Timings> timings) {
    List<Line> lines = new ArrayList<>();
    timings.forEach((contender, times) -> lines.add(Line.of(contender.name(), times)));
    return new Result(
        title,
        contest.subject(),
        lines,
        contest.ratios().stream()
            .map(
                ratio ->
                    Comparison.of(
                        ratio.dividend().name(),
                        requireNonNull(timings.get(ratio.dividend())),
                        ratio.divisor().name(),
                        requireNonNull(timings.get(ratio.divisor())),
                        ratio.goal()))
            .toList());
  }
}
