package dev.frazil.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.e2e.cluster.FlinkCluster;
import dev.frazil.e2e.cluster.FlinkInstallation;
import dev.frazil.e2e.cluster.Program;
import dev.frazil.e2e.cluster.Resource;
import dev.frazil.testing.data.Reference;
import dev.frazil.testing.s3.S3Server;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.services.s3.S3Client;

/**
 * Looks for leaks under steady work. Its name keeps it out of CI; {@code e2e-tests/soak} runs it.
 */
class Soak {
  private static final Duration LENGTH =
      Duration.ofMinutes(Long.getLong("frazil.soak.minutes", 20));
  private static final long SAMPLES = Math.max(8, 2 * LENGTH.toMinutes());
  private static final Path REPORT = Build.ROOT.resolve("e2e-tests/target/soak.txt");

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path folder;

  private final Map<String, Map<Resource, List<Long>>> samples = new LinkedHashMap<>();

  @Test
  @Timeout(value = 7, unit = TimeUnit.DAYS)
  void nothingGrows() throws Exception {
    FlinkInstallation flink =
        Build.install(folder, List.of(Build.BUNDLE, Build.jarOf(S3Client.class)))
            .withSettings(Map.of("taskmanager.numberOfTaskSlots", "2"));
    try (FlinkCluster cluster = new FlinkCluster(flink, 2);
        S3Lake lake = S3Lake.start(folder);
        PrintStream report =
            new PrintStream(Files.newOutputStream(REPORT), true, StandardCharsets.UTF_8)) {
      cluster.awaitTaskManagers();
      List<String> jobs = startJobs(flink, lake);
      cluster.await("the first rows", () -> table(lake, "latest_copy").currentSnapshot() != null);

      long start = System.nanoTime();
      for (int i = 1; i <= SAMPLES; i++) {
        TimeUnit.NANOSECONDS.sleep(start + LENGTH.toNanos() / SAMPLES * i - System.nanoTime());
        for (Map.Entry<String, Program> process : cluster.processes().entrySet()) {
          Map<Resource, Long> sample = Resource.sample(process.getValue(), flink.temporaryFolder());
          report.printf(
              "%5d s %-13s %s%n", LENGTH.toSeconds() * i / SAMPLES, process.getKey(), sample);
          keep(process.getKey(), sample);
        }
        assertThat(jobs).flatMap(cluster::failures).isEmpty();
      }

      List<String> growing = summarize(report);
      requireWorkWasDone(lake, report);
      assertThat(growing).as("what grows").isEmpty();
    }
  }

  private static List<String> startJobs(FlinkInstallation flink, S3Lake lake) throws Exception {
    // The test's proxy keeps every request, so these jobs go round it.
    Map<String, String> options = lake.catalogOptions();
    options.put("s3.endpoint", S3Server.shared().endpoint().toString());
    String script = Files.readString(Build.ROOT.resolve("e2e-tests/src/test/resources/soak.sql"));
    List<String> jobs =
        FlinkCluster.jobsIn(
            flink.sql(Sql.createCatalog(options), script.strip().replaceFirst(";$", "")));
    assertThat(jobs).hasSize(2);
    return jobs;
  }

  private void keep(String process, Map<Resource, Long> sample) {
    Map<Resource, List<Long>> series =
        samples.computeIfAbsent(process, p -> new EnumMap<>(Resource.class));
    sample.forEach(
        (resource, value) -> series.computeIfAbsent(resource, r -> new ArrayList<>()).add(value));
  }

  private List<String> summarize(PrintStream report) {
    List<String> growing = new ArrayList<>();
    report.printf("%n%-30s %14s %14s%n", "Least values", "second quarter", "last quarter");
    samples.forEach(
        (process, series) ->
            series.forEach(
                (resource, values) -> {
                  Resource.Growth growth = resource.growthIn(values);
                  String name = process + " " + resource;
                  report.printf(
                      "%-30s %14d %14d%s%n",
                      name, growth.early(), growth.late(), growth.flat() ? "" : "  GROWS");
                  if (!growth.flat()) {
                    growing.add(name);
                  }
                }));
    return growing;
  }

  /** A cluster that does nothing is flat too. */
  private static void requireWorkWasDone(S3Lake lake, PrintStream report) {
    for (String name : List.of("events", "latest", "events_copy", "latest_copy")) {
      Table table = table(lake, name);
      List<String> operations = new ArrayList<>();
      table.snapshots().forEach(snapshot -> operations.add(snapshot.operation()));
      long commits = table.currentSnapshot().sequenceNumber();
      report.printf(
          "%s: %d commits, %d snapshots kept, %d rows%n",
          name, commits, operations.size(), Reference.read(table).size());
      assertThat(commits).as("commits to %s", name).isGreaterThan(LENGTH.toMinutes() * 4);
      if (LENGTH.toMinutes() >= 3) {
        assertThat(operations)
            .as("snapshots of %s", name)
            .contains("replace")
            .hasSizeLessThan((int) commits);
      }
    }
  }

  private static Table table(S3Lake lake, String name) {
    return lake.rest().backend().loadTable(TableIdentifier.of("db", name));
  }
}
