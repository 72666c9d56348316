package dev.frazil.e2e;

import dev.frazil.testing.ChildJvm;
import dev.frazil.testing.Loopback;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A JVM with one Flink release on its class path, and whatever a test puts beside it. */
final class FlinkJvm {
  private final Path folder;
  private final List<Path> classPath;
  private final ChildJvm jvm;

  FlinkJvm(Path folder, String flinkRelease, List<Path> jars) throws IOException {
    this.folder = folder;
    this.classPath = new ArrayList<>(jars);
    classPath.addAll(Build.flink(flinkRelease));
    classPath.add(Build.jarOf(Loopback.class));
    this.jvm =
        new ChildJvm(folder)
            .options(
                "-Xmx1g",
                // What only a soft reference holds is no leak, so let it go at the first
                // collection.
                "-XX:SoftRefLRUPolicyMSPerMB=0",
                "--add-opens=java.base/java.util.concurrent=ALL-UNNAMED",
                "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn");
  }

  FlinkJvm options(String... more) {
    jvm.options(more);
    return this;
  }

  FlinkJvm on(Path javaHome) {
    jvm.javaHome(javaHome);
    return this;
  }

  /**
   * Runs a program to its end, and returns the lines it wrote to the file in its first argument.
   */
  List<String> run(Class<?> program, String... arguments) throws IOException, InterruptedException {
    Path report = folder.resolve("report.txt");
    jvm.classPath(Stream.concat(classPath.stream(), Stream.of(Build.jarOf(program))).toList())
        .run(
            program,
            Stream.concat(Stream.of(report.toString()), Stream.of(arguments))
                .toArray(String[]::new));
    return Files.readAllLines(report);
  }

  String log() throws IOException {
    return jvm.log();
  }
}
