package dev.frazil.benchmarks.driver.publish;

import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.benchmarks.driver.measure.Goal;
import dev.frazil.benchmarks.driver.measure.Result;
import dev.frazil.benchmarks.driver.measure.Sample;
import dev.frazil.benchmarks.driver.measure.Spread;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ResultsTest {
  @TempDir Path docs;
  private Path page;
  private Results results;

  @BeforeEach
  void copyTheManualsPage() throws IOException {
    page = Files.copy(Path.of("../../docs/performance.md"), docs.resolve("performance.md"));
    results = new Results(docs);
  }

  @Test
  void savedResultsReplaceTheTablesAndKeepTheText() throws Exception {
    results.save("first", result("Rows & <files>", 7.25));
    results.save("second", result("Slow", 5.5));
    results.publish(List.of("first", "second"), docs);
    String once = Files.readString(page);

    assertThat(results.publish(List.of("first", "absent", "second"), docs))
        .containsExactly("absent");
    assertThat(page).hasContent(once);
    assertThat(once)
        .contains("| incumbent / Frazil | 7.25 (1.00 to 9.00) | 7.25 | at least 6: met |")
        .contains(
            "| Slow | incumbent / Frazil | 5.50 (1.00 to 9.00) | 5.50 | at least 6: **missed** |")
        .contains("| `second`: some rows | Frazil | 3 | 1.50 | 1.50 | 131 | 1006 requests |")
        .contains("## Method");
    assertThat(
            DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(docs.resolve("speed.svg").toFile())
                .getDocumentElement()
                .getTextContent())
        .containsSubsequence("Rows & <files>", "7.3×", "Slow", "5.5×");
  }

  @Test
  void aForgottenResultIsNotPublished() throws IOException {
    results.save("first", result("Outdated", 7));
    results.forget("first");

    assertThat(results.publish(List.of("first"), docs)).containsExactly("first");
    assertThat(Files.readString(page)).doesNotContain("Outdated");
  }

  private static Result result(String title, double ratio) {
    Spread seconds = new Spread(1.5, 1, 2);
    Spread spread = new Spread(ratio, 1, 9);
    Map<String, Double> figures = Map.of(Sample.BYTES_PER_ROW, 130.6, "requests", 1006.0);
    return new Result(
        title,
        "some rows",
        List.of(new Result.Line("Frazil", 3, seconds, seconds, 0.1, figures)),
        List.of(
            new Result.Comparison("incumbent", "Frazil", spread, spread, true, Goal.atLeast(6))));
  }
}
