package dev.frazil.benchmarks.driver.publish;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.frazil.benchmarks.driver.measure.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The last result of each workload, as JSON files in one folder. */
public record Results(Path folder) {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String BEGIN = "<!-- Written by benchmarks/run with its publish flag. -->\n";
  private static final String END = "<!-- End of what benchmarks/run writes. -->\n";

  public void save(String workload, Result result) throws IOException {
    JSON.writerWithDefaultPrettyPrinter().writeValue(file(workload).toFile(), result);
  }

  /** Makes sure that a run which fails does not leave an older result to be published. */
  public void forget(String workload) throws IOException {
    Files.deleteIfExists(file(workload));
  }

  /** Rewrites the tables and the chart in the docs, and returns the workloads with no result. */
  public List<String> publish(Collection<String> workloads, Path docs) throws IOException {
    Map<String, Result> results = new LinkedHashMap<>();
    for (String workload : workloads) {
      if (Files.exists(file(workload))) {
        results.put(workload, JSON.readValue(file(workload).toFile(), Result.class));
      }
    }
    Path page = docs.resolve("performance.md");
    String text = Files.readString(page);
    int begin = text.indexOf(BEGIN);
    int end = text.indexOf(END);
    if (begin < 0 || end < begin) {
      throw new IllegalStateException(
          page + " needs these lines around its tables:\n" + BEGIN + END);
    }
    Files.writeString(
        page,
        text.substring(0, begin) + BEGIN + "\n" + Tables.of(results) + "\n" + text.substring(end));
    Files.writeString(docs.resolve("speed.svg"), Chart.of(results.values()));
    return workloads.stream().filter(workload -> !results.containsKey(workload)).toList();
  }

  private Path file(String workload) {
    return folder.resolve(workload + ".json");
  }
}
