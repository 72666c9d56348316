package dev.frazil.e2e.cluster;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** What a long-running JVM could leak. It is read from {@code /proc}, and so needs Linux. */
public enum Resource {
  LIVE_HEAP_KB(6 * 1024),
  THREADS(12),
  CONNECTIONS(8),
  OPEN_FILES(8),
  TEMPORARY_FILES(8),
  TEMPORARY_KB(4 * 1024);

  /** Pools and caches come and go by this much. */
  private final long leeway;

  Resource(long leeway) {
    this.leeway = leeway;
  }

  /** Collects the process's garbage, and measures what is left. */
  public static Map<Resource, Long> sample(Program jvm, Path temporaryFolder)
      throws IOException, InterruptedException {
    Map<Resource, Long> sample = new EnumMap<>(Resource.class);
    String pid = Long.toString(jvm.pid());
    String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
    String histogram =
        Program.start(
                temporaryFolder.getParent(), Map.of(), List.of(jcmd, pid, "GC.class_histogram"))
            .finish();
    sample.put(
        LIVE_HEAP_KB,
        Long.parseLong(histogram.substring(histogram.lastIndexOf(' ')).strip()) / 1024);
    sample.put(THREADS, below(new File("/proc/" + pid + "/task")).count());
    List<String> open = below(new File("/proc/" + pid + "/fd")).map(Resource::target).toList();
    sample.put(CONNECTIONS, open.stream().filter(name -> name.startsWith("socket:")).count());
    sample.put(OPEN_FILES, open.stream().filter(name -> name.startsWith("/")).count());
    List<File> files = tree(temporaryFolder.toFile()).toList();
    sample.put(TEMPORARY_FILES, (long) files.size());
    sample.put(TEMPORARY_KB, files.stream().mapToLong(File::length).sum() / 1024);
    return sample;
  }

  /**
   * Compares the run's second quarter with its last. The first is for warming up. A leak raises the
   * least value, which a burst of work does not.
   */
  public Growth growthIn(List<Long> samples) {
    int quarter = Math.max(1, samples.size() / 4);
    long early = Collections.min(samples.subList(quarter, 2 * quarter));
    long late = Collections.min(samples.subList(samples.size() - quarter, samples.size()));
    return new Growth(early, late, late - early <= leeway);
  }

  public record Growth(long early, long late, boolean flat) {}

  // Unlike Files.walk, these bear files that vanish meanwhile.
  private static Stream<File> below(File folder) {
    return Stream.of(Objects.requireNonNullElse(folder.listFiles(), new File[0]));
  }

  private static Stream<File> tree(File folder) {
    return below(folder).flatMap(file -> Stream.concat(Stream.of(file), tree(file)));
  }

  private static String target(File descriptor) {
    try {
      return Files.readSymbolicLink(descriptor.toPath()).toString();
    } catch (IOException closedMeanwhile) {
      return "";
    }
  }
}
