package dev.frazil.benchmarks.driver.publish;

import static java.util.stream.Collectors.joining;

import dev.frazil.benchmarks.driver.measure.Goal;
import dev.frazil.benchmarks.driver.measure.Result;
import dev.frazil.benchmarks.driver.measure.Sample;
import dev.frazil.benchmarks.driver.measure.Spread;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/** Results as Markdown: a table of ratios, and one of what each side cost. */
public final class Tables {
  private static final MathContext FIGURE_DIGITS = new MathContext(4);

  private Tables() {}

  /** Takes the results by the names of their workloads. */
  public static String of(Map<String, Result> results) {
    StringBuilder text =
        head("Workload", "Times compared", "Ratio (least to greatest)", "CPU ratio", "Goal");
    results.values().forEach(result -> ratios(result, text));
    if (text.indexOf("†") >= 0) {
      text.append("\n† With the empty job included, since a time is too near it to take it off.\n");
    }
    text.append('\n')
        .append(
            head(
                "Name and data",
                "Side",
                "Jobs",
                "Wall s",
                "CPU s",
                "Bytes allocated per row",
                "Also"));
    results.forEach((name, result) -> costs(name, result, text));
    return text.toString();
  }

  private static void ratios(Result result, StringBuilder text) {
    String title = result.title();
    for (Result.Comparison ratio : result.comparisons()) {
      Goal goal = ratio.goal();
      text.append(
          row(
              title,
              ratio.dividend() + " / " + ratio.divisor(),
              ratio.wall() + (ratio.net() ? "" : " †"),
              twoPlaces(ratio.cpu()),
              goal == null
                  ? ""
                  : goal + (goal.heldBy(ratio.wall().median()) ? ": met" : ": **missed**")));
      title = "";
    }
  }

  private static void costs(String name, Result result, StringBuilder text) {
    String subject = "`" + name + "`: " + result.subject();
    for (Result.Line line : result.lines()) {
      Map<String, Double> figures = new LinkedHashMap<>(line.figures());
      Double bytes = figures.remove(Sample.BYTES_PER_ROW);
      text.append(
          row(
              subject,
              line.name(),
              Integer.toString(line.jobs()),
              twoPlaces(line.wall()),
              twoPlaces(line.cpu()),
              bytes == null ? "" : Long.toString(Math.round(bytes)),
              figures.entrySet().stream()
                  .map(figure -> rounded(figure.getValue()) + " " + figure.getKey())
                  .collect(joining(", "))));
      subject = "";
    }
  }

  private static String twoPlaces(Spread spread) {
    return String.format(Locale.ROOT, "%.2f", spread.median());
  }

  private static String rounded(double figure) {
    return new BigDecimal(figure, FIGURE_DIGITS).stripTrailingZeros().toPlainString();
  }

  private static StringBuilder head(String... titles) {
    return new StringBuilder(row(titles)).append("| --- ".repeat(titles.length)).append("|\n");
  }

  private static String row(String... cells) {
    return "| " + String.join(" | ", cells) + " |\n";
  }
}
