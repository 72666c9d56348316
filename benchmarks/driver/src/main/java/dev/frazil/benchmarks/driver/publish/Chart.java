package dev.frazil.benchmarks.driver.publish;

import dev.frazil.benchmarks.driver.measure.Result;
import dev.frazil.benchmarks.driver.workers.Connector;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;

/** An SVG chart with a bar for each workload that compares Frazil with the incumbent. */
final class Chart {
  private static final int WIDTH = 800;
  private static final int TOP = 64;
  private static final int ROW = 30;
  private static final int LEFT = 340;
  private static final int LONGEST_BAR = 390;

  private record Bar(String title, double ratio) {}

  private Chart() {}

  static String of(Collection<Result> results) {
    List<Bar> bars = new ArrayList<>();
    for (Result result : results) {
      result.comparisons().stream()
          .filter(ratio -> ratio.dividend().equals(Connector.INCUMBENT.label()))
          .forEach(ratio -> bars.add(new Bar(result.title(), ratio.wall().median())));
    }
    double scale = LONGEST_BAR / Math.max(1, bars.stream().mapToDouble(Bar::ratio).max().orElse(1));
    int bottom = TOP + ROW * bars.size();
    StringBuilder svg = new StringBuilder();
    add(
        svg,
        "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' role='img'"
            + " font-family='Helvetica, Arial, sans-serif' font-size='14' fill='#1f2328'>",
        WIDTH,
        bottom + ROW + 6);
    // A background of its own keeps it readable on dark pages.
    add(svg, "<rect width='100%%' height='100%%' rx='6' fill='#fff'/>");
    add(
        svg,
        "<text x='16' y='28' font-size='17' font-weight='bold'>How many times as fast Frazil is as Iceberg's own Flink connector</text>");
    add(
        svg,
        "<text x='16' y='48' fill='#59636e'>Flink SQL on the same files, at parallelism 2. Medians of wall time.</text>");
    for (int i = 0; i < bars.size(); i++) {
      Bar bar = bars.get(i);
      int y = TOP + ROW * i;
      double length = bar.ratio() * scale;
      String title = bar.title().replace("&", "&amp;").replace("<", "&lt;");
      add(svg, "<text x='%d' y='%d' text-anchor='end'>%s</text>", LEFT - 10, y + 19, title);
      add(
          svg,
          "<rect x='%d' y='%d' width='%.1f' height='20' fill='#1f77b4'/>",
          LEFT,
          y + 4,
          length);
      add(
          svg,
          "<text x='%.1f' y='%d' font-weight='bold'>%.1f×</text>",
          LEFT + length + 6,
          y + 19,
          bar.ratio());
    }
    add(
        svg,
        "<path d='M%.1f %dV%d' stroke='#1f2328' stroke-dasharray='3 3'/>",
        LEFT + scale,
        TOP,
        bottom + 6);
    add(
        svg,
        "<text x='%.1f' y='%d' text-anchor='middle' fill='#59636e'>1×: Iceberg's connector</text>",
        LEFT + scale,
        bottom + 22);
    return svg.append("</svg>\n").toString();
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private static void add(StringBuilder svg, String format, Object... values) {
    svg.append(String.format(Locale.ROOT, format, values)).append('\n');
  }
}
