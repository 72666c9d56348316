package dev.frazil.benchmarks.driver.workloads;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The list of workloads. */
public final class Workloads {
  /**
   * A workload as the reports know it.
   *
   * @param title short enough for the chart
   */
  public record Entry(String name, String title, Workload workload) {}

  private static final List<Entry> ALL =
      List.of(
          new Entry("scan", "Scan of all columns", LocalScans::allColumns),
          new Entry(
              "scan-streaming", "Scan in streaming mode, object reuse off", LocalScans::streaming),
          new Entry("filter", "All columns under the filter of TPC-H Q6", LocalScans::filtered),
          new Entry("nested", "Nested events: struct, list, map", LocalScans::nested),
          new Entry("small-files", "Small files, local", LocalScans::smallFiles),
          new Entry("s3-small-files", "Small files on S3, 30 ms per request", new S3SmallFiles()),
          new Entry(
              "deletion-vectors",
              "5% of rows deleted by deletion vectors",
              LocalScans::deletionVectors),
          new Entry("write", "Write with zstd", new Write()),
          new Entry("s3-checkpoint", "Checkpoint of 100 partitions on S3", new S3Checkpoint()),
          new Entry("upsert-ingest", "Upserts of random keys", new UpsertIngest()),
          new Entry(
              "upsert-checkpoint", "Upsert checkpoint, ten times the keys", new UpsertCheckpoint()),
          new Entry("upsert-scan", "Scan after 100 upsert checkpoints", new UpsertScan()),
          new Entry("arrow", "Arrow scan with no Flink", new ArrowScans()),
          new Entry("s3-large-files", "Large files on S3, 30 ms per request", new S3LargeFiles()),
          new Entry("more-rows", "Ten times the rows", Growth::moreRows),
          new Entry("more-files", "Ten times the files", Growth::moreFiles),
          new Entry("one-file", "One large file", Growth::oneFile),
          new Entry("planning", "Planning with readers that take no time", Rates::planning),
          new Entry("commit", "One commit of many files", Rates::commit));

  /** Names of workloads that have become part of another. */
  private static final Map<String, String> ALIASES =
      Map.of("scan-floor", "scan", "arrow-threads", "arrow");

  private Workloads() {}

  public static List<String> names() {
    return ALL.stream().map(Entry::name).toList();
  }

  public static Optional<Entry> find(String name) {
    return ALL.stream()
        .filter(entry -> entry.name().equals(ALIASES.getOrDefault(name, name)))
        .findFirst();
  }
}
