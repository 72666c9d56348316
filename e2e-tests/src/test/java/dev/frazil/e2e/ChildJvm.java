package dev.frazil.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** A JVM with one Flink release on its class path, and whatever a test puts beside it. */
final class ChildJvm {
  private static final List<String> OPTIONS =
      List.of(
          "-Xmx1g",
          "-XX:+UseSerialGC",
          "-XX:TieredStopAtLevel=1",
          // What only a soft reference holds is no leak, so let it go at the first collection.
          "-XX:SoftRefLRUPolicyMSPerMB=0",
          "--add-opens=java.base/java.lang=ALL-UNNAMED",
          "--add-opens=java.base/java.nio=ALL-UNNAMED",
          "--add-opens=java.base/java.util=ALL-UNNAMED",
          "--add-opens=java.base/java.util.concurrent=ALL-UNNAMED",
          "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn");

  private final Path folder;
  private final List<Path> classPath;

  ChildJvm(Path folder, String flinkRelease, List<Path> jars) throws IOException {
    this.folder = folder;
    this.classPath = new ArrayList<>(jars);
    classPath.addAll(Build.flink(flinkRelease));
  }

  /**
   * Runs a program to its end, and returns the lines it wrote to the file in its first argument.
   */
  List<String> run(Class<?> program, String... arguments) throws IOException, InterruptedException {
    Path report = folder.resolve("report.txt");
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(OPTIONS);
    command.add("-Djava.io.tmpdir=" + Files.createDirectories(folder.resolve("tmp")));
    command.addAll(List.of("-cp", join(classPath) + File.pathSeparator + Build.jarOf(program)));
    command.addAll(List.of(program.getName(), report.toString()));
    command.addAll(List.of(arguments));
    Process process =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("child.log").toFile())
            .start();
    try {
      boolean succeeded = process.waitFor(280, TimeUnit.SECONDS) && process.exitValue() == 0;
      assertThat(succeeded).withFailMessage("The child JVM failed or hung:%n%s", log()).isTrue();
    } finally {
      process.destroyForcibly().waitFor();
    }
    return Files.readAllLines(report);
  }

  String log() throws IOException {
    return Files.readString(folder.resolve("child.log"));
  }

  static String join(List<Path> classPath) {
    return classPath.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator));
  }
}
