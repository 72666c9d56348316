package dev.frazil.benchmarks.driver.measure;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Map;

/** Puts a contest's timings into words. */
final class Report {
  private static final MathContext FIGURE_DIGITS = new MathContext(4);

  private Report() {}

  static String of(Contest contest, Map<Contender, Timings> timings) {
    StringBuilder text = new StringBuilder();
    text.append(line("", "net wall s", "net CPU s", "empty job s", ""));
    timings.forEach(
        (contender, times) ->
            text.append(
                line(
                    contender.name(),
                    times.net(Sample::wallSeconds),
                    times.net(Sample::cpuSeconds),
                    times.empty(Sample::wallSeconds),
                    figures(times.jobs()))));
    for (Contest.Ratio ratio : contest.ratios()) {
      text.append(
          "  %s / %s: %s%n"
              .formatted(
                  ratio.dividend().name(),
                  ratio.divisor().name(),
                  ratio(
                      requireNonNull(timings.get(ratio.dividend())),
                      requireNonNull(timings.get(ratio.divisor())))));
    }
    return text.toString();
  }

  static String ratio(Timings dividend, Timings divisor) {
    if (!dividend.standsOutFromNoise() || !divisor.standsOutFromNoise()) {
      return "no ratio, since a time is too near the empty job's. Raise --rows.";
    }
    return "wall %s, CPU %s"
        .formatted(
            dividend.dividedBy(divisor, Sample::wallSeconds),
            dividend.dividedBy(divisor, Sample::cpuSeconds));
  }

  private static String figures(List<Sample> jobs) {
    return jobs.get(0).figures().keySet().stream()
        .map(unit -> median(jobs, unit) + " " + unit)
        .collect(joining(", "));
  }

  private static String median(List<Sample> jobs, String unit) {
    Spread spread =
        Spread.of(jobs.stream().mapToDouble(job -> requireNonNull(job.figures().get(unit))));
    return new BigDecimal(spread.median(), FIGURE_DIGITS).stripTrailingZeros().toPlainString();
  }

  private static String line(Object... cells) {
    return "  %-16s %-24s %-24s %-21s %s".formatted(cells).stripTrailing() + System.lineSeparator();
  }
}
