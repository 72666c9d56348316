package dev.frazil.e2e;

import dev.frazil.e2e.cluster.FlinkInstallation;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Where the build has put things. */
final class Build {
  static final Path ROOT = Path.of(System.getProperty("frazil.root")).normalize();
  static final Path BUNDLE =
      ROOT.resolve("bundle/target/frazil-flink-" + System.getProperty("frazil.version") + ".jar");

  private Build() {}

  /** Returns a jar that is fetched for the tests but kept off their class path. */
  static Path fetched(String artifact) {
    return ROOT.resolve("e2e-tests/target/jars/" + artifact + ".jar");
  }

  /** Returns the jars of a Flink release, such as 2.1. */
  static List<Path> flink(String release) throws IOException {
    return listed("e2e-tests/flink-versions/" + release);
  }

  /** Returns the jars that a module lists for a JVM of their own. */
  static List<Path> listed(String module) throws IOException {
    Path list = ROOT.resolve(module + "/target/classpath.txt");
    return Stream.of(Files.readString(list).strip().split(File.pathSeparator))
        .map(Path::of)
        .toList();
  }

  /** Returns a real Flink with these jars in its lib folder. */
  static FlinkInstallation install(Path folder, List<Path> lib) throws IOException {
    return new FlinkInstallation(folder.resolve("flink"), fetched("flink-sql-gateway"))
        .withLib(lib);
  }

  static Path jarOf(Class<?> type) {
    try {
      return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }
}
