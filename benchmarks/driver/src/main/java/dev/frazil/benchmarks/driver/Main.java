package dev.frazil.benchmarks.driver;

import dev.frazil.benchmarks.driver.measure.Contest;
import dev.frazil.benchmarks.driver.measure.Profile;
import dev.frazil.benchmarks.driver.measure.Result;
import dev.frazil.benchmarks.driver.measure.Rounds;
import dev.frazil.benchmarks.driver.measure.WarmUp;
import dev.frazil.benchmarks.driver.publish.Results;
import dev.frazil.benchmarks.driver.publish.Tables;
import dev.frazil.benchmarks.driver.workers.Connector;
import dev.frazil.benchmarks.driver.workloads.Bench;
import dev.frazil.benchmarks.driver.workloads.SharedScanners;
import dev.frazil.benchmarks.driver.workloads.Workload;
import dev.frazil.benchmarks.driver.workloads.Workloads;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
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
  private static final List<String> MAIN_WORKLOADS = List.of("scan", "write", "arrow");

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
  int warmUpSeconds = 8;

  @Option(
      names = "--settle",
      paramLabel = "SECONDS",
      description =
          "The warm-up goes on for up to this long while the JIT is busy. Default: ${DEFAULT-VALUE}.")
  int settleSeconds = 60;

  @Option(
      names = "--allowance",
      paramLabel = "SECONDS",
      description =
          "A side whose timed jobs have taken this long sits out the rest. Default: ${DEFAULT-VALUE}.")
  int allowanceSeconds = 12;

  @Option(
      names = "--tables",
      paramLabel = "FOLDER",
      description = "Where tables are cached. Default: benchmarks/target/tables.")
  @Nullable Path tables;

  @Option(names = "--profile", description = "After the rounds, profile Frazil's side with JFR.")
  boolean profile;

  @Option(names = "--no-incumbent", description = "Leave out the incumbent's turns, to save time.")
  boolean noIncumbent;

  @Option(
      names = "--no-references",
      description = "Leave out Flink's floor, flink-parquet and DuckDB.")
  boolean noReferences;

  @Option(
      names = "--brief",
      description =
          "Save time: references only in scan, write and arrow, and shared JVMs for plain scans.")
  boolean brief;

  @Option(
      names = "--publish",
      description = "Then write each workload's last result to docs/performance.md and its chart.")
  boolean publish;

  @Option(names = "--no-run", description = "Measure nothing, for use with --publish.")
  boolean noRun;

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
    for (String name : names) {
      if (Workloads.find(name).isEmpty()) {
        return refuse("There is no workload '" + name + "'. Choose from " + Workloads.names());
      }
    }
    if (rounds < 1
        || warmUpSeconds < 0
        || settleSeconds < 0
        || allowanceSeconds < 1
        || (rows != null && rows < MIN_ROWS)) {
      return refuse(
          "The least values are --rounds 1, --warm-up 0, --settle 0, --allowance 1 and --rows "
              + MIN_ROWS);
    }
    Path root = Path.of(System.getProperty("frazil.root", "")).toAbsolutePath();
    Path cache =
        tables == null ? root.resolve("benchmarks/target/tables") : tables.toAbsolutePath();
    Bench.Setup setup = new Bench.Setup(root, cache, !noIncumbent, !noReferences);
    List<String> failed;
    try (SharedScanners scanners = new SharedScanners()) {
      failed = noRun ? List.of() : runAll(setup, scanners);
    }
    if (publish) {
      List<String> missing =
          new Results(setup.results()).publish(Workloads.names(), root.resolve("docs"));
      System.out.println(
          "Published" + (missing.isEmpty() ? "." : ", with no result for " + missing));
    }
    if (!failed.isEmpty()) {
      System.err.println("Failed: " + failed);
    }
    return failed.isEmpty() ? ExitCode.OK : ExitCode.SOFTWARE;
  }

  /** Goes on after a failure, and returns the workloads that had one. */
  @SuppressWarnings("CatchAndPrintStackTrace")
  private List<String> runAll(Bench.Setup setup, SharedScanners scanners) {
    System.out.printf(
        "Java %s, %d cores. Figures are medians.%n",
        Runtime.version(), Runtime.getRuntime().availableProcessors());
    List<String> failed = new ArrayList<>();
    for (String name : names.isEmpty() ? Workloads.names() : names) {
      long start = System.nanoTime();
      System.err.println("Preparing " + name + "...");
      try {
        run(setup, scanners, Workloads.find(name).orElseThrow());
      } catch (Exception e) {
        e.printStackTrace();
        failed.add(name);
      }
      System.err.printf(
          "%s took %d s%n%n", name, Duration.ofNanos(System.nanoTime() - start).toSeconds());
    }
    return failed;
  }

  private void run(Bench.Setup setup, SharedScanners scanners, Workloads.Entry entry)
      throws Exception {
    Results results = new Results(setup.results());
    results.forget(entry.name());
    Workload workload = entry.workload();
    boolean lean = brief && !MAIN_WORKLOADS.contains(entry.name());
    try (Bench bench =
        new Bench(
            lean ? setup.withoutReferences() : setup, entry.name(), brief ? scanners : null)) {
      Contest contest = workload.prepare(bench, rows == null ? workload.defaultRows() : rows);
      if (noIncumbent) {
        contest = contest.without(Connector.INCUMBENT.label());
      }
      Result result =
          new Rounds(
                  rounds * workload.roundsFactor(),
                  new WarmUp(
                      Duration.ofSeconds(warmUpSeconds).multipliedBy(workload.warmUpFactor()),
                      Duration.ofSeconds(settleSeconds).multipliedBy(workload.warmUpFactor())),
                  Duration.ofSeconds(allowanceSeconds).multipliedBy(workload.roundsFactor()))
              .measure(entry.title(), contest);
      results.save(entry.name(), result);
      System.out.print(Tables.of(Map.of(entry.name(), result)));
      if (profile) {
        System.out.print(Profile.take(contest.contenders().get(0), setup.results(), entry.name()));
      }
    }
  }

  private static int refuse(String message) {
    System.err.println(message);
    return ExitCode.USAGE;
  }

  static final class Names implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Workloads.names().iterator();
    }
  }
}
