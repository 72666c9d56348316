package dev.frazil.benchmarks.driver;

import dev.frazil.benchmarks.driver.measure.Contest;
import dev.frazil.benchmarks.driver.measure.Profile;
import dev.frazil.benchmarks.driver.measure.Rounds;
import dev.frazil.benchmarks.driver.workers.Connector;
import dev.frazil.benchmarks.driver.workloads.Bench;
import dev.frazil.benchmarks.driver.workloads.Workload;
import dev.frazil.benchmarks.driver.workloads.Workloads;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What {@code benchmarks/run} starts. */
@Command(
    name = "benchmarks/run",
    sortOptions = false,
    description = "Times Frazil beside its peers, and fails if any of them gives wrong rows.")
public final class Main implements Callable<Integer> {
  private static final long MIN_ROWS = 10_000;

  @Parameters(
      paramLabel = "WORKLOAD",
      completionCandidates = Names.class,
      description = "Any of ${COMPLETION-CANDIDATES}. Default: all.")
  List<String> names = new ArrayList<>();

  @Option(names = "--rows", paramLabel = "N", description = "Default: the workload's own size.")
  @Nullable Long rows;

  @Option(names = "--rounds", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
  int rounds = 5;

  @Option(
      names = "--warm-up",
      paramLabel = "SECONDS",
      description = "For each worker. Default: ${DEFAULT-VALUE}.")
  int warmUpSeconds = 20;

  @Option(names = "--profile", description = "After the rounds, profile Frazil's side with JFR.")
  boolean profile;

  @Option(names = "--no-incumbent", description = "Leave out the incumbent's turns, to save time.")
  boolean noIncumbent;

  // The script acts on this one.
  @Option(names = "--no-build", description = "Use the jars of the last run.")
  boolean noBuild;

  @Option(names = "--help", usageHelp = true, description = "Show this text.")
  boolean help;

  public static void main(String[] args) {
    System.exit(new CommandLine(new Main()).execute(args));
  }

  @Override
  public Integer call() throws Exception {
    Map<String, Workload> workloads = Workloads.byName();
    for (String name : names) {
      if (!workloads.containsKey(name)) {
        return refuse("There is no workload '" + name + "'. Choose from " + workloads.keySet());
      }
    }
    if (rounds < 1 || warmUpSeconds < 0 || (rows != null && rows < MIN_ROWS)) {
      return refuse("The least values are --rounds 1, --warm-up 0 and --rows " + MIN_ROWS);
    }
    System.out.printf(
        "Java %s, %d cores, %d rounds. Figures are medians (least to greatest).%n",
        Runtime.version(), Runtime.getRuntime().availableProcessors(), rounds);
    for (String name : names.isEmpty() ? workloads.keySet() : names) {
      run(name, Objects.requireNonNull(workloads.get(name)));
    }
    return ExitCode.OK;
  }

  private void run(String name, Workload workload) throws Exception {
    System.err.println("Preparing " + name + "...");
    try (Bench bench = new Bench(Path.of(System.getProperty("frazil.root", "")), name)) {
      Contest contest = workload.prepare(bench, rows == null ? workload.defaultRows() : rows);
      if (noIncumbent) {
        contest = contest.without(Connector.INCUMBENT.label());
      }
      String figures = new Rounds(rounds, Duration.ofSeconds(warmUpSeconds)).measure(contest);
      String report = "%s: %s; checksums agree%n%s".formatted(name, contest.subject(), figures);
      if (profile) {
        report += Profile.take(contest.contenders().get(0), bench.results(), name);
      }
      System.out.println(report);
      Files.writeString(bench.results().resolve(name + ".txt"), report);
    }
  }

  private static int refuse(String message) {
    System.err.println(message);
    return ExitCode.USAGE;
  }

  static final class Names implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Workloads.byName().keySet().iterator();
    }
  }
}
