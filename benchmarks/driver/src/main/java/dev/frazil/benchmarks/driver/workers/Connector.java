package dev.frazil.benchmarks.driver.workers;

import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The jars that a Flink worker has beside Flink, as a user would put them in its lib folder. */
public enum Connector {
  FRAZIL("Frazil", "bundle/target", "frazil-flink-*.jar"),
  INCUMBENT("incumbent", "benchmarks/target/incumbent", "*.jar"),
  FLINK_PARQUET("flink-parquet", "benchmarks/target/flink-parquet", "*.jar");

  private final String label;
  private final String folder;
  private final String glob;

  Connector(String label, String folder, String glob) {
    this.label = label;
    this.folder = folder;
    this.glob = glob;
  }

  public String label() {
    return label;
  }

  public String classPath(Path root) throws IOException {
    List<String> entries = new ArrayList<>();
    try (DirectoryStream<Path> jars = Files.newDirectoryStream(root.resolve(folder), glob)) {
      jars.forEach(jar -> entries.add(jar.toString()));
    }
    if (entries.isEmpty() || (this == FRAZIL && entries.size() > 1)) {
      throw new IllegalStateException(
          "Found %s for %s/%s. Run \"mvn clean\", then the benchmark without --no-build."
              .formatted(entries, folder, glob));
    }
    Path worker = root.resolve("benchmarks/worker/target");
    entries.add(worker.resolve("classes").toString());
    entries.add(Files.readString(worker.resolve("class-path.txt")).strip());
    return String.join(File.pathSeparator, entries);
  }
}
