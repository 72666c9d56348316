package dev.frazil.e2e;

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

  /** Returns the jars of a Flink release, such as 2.1. */
  static List<Path> flink(String release) throws IOException {
    Path list = ROOT.resolve("e2e-tests/flink-versions/" + release + "/target/classpath.txt");
    return Stream.of(Files.readString(list).strip().split(File.pathSeparator))
        .map(Path::of)
        .toList();
  }

  static Path jarOf(Class<?> type) {
    try {
      return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }
}
