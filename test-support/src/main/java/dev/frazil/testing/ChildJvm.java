package dev.frazil.testing;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs a main class in a JVM of its own: by default on the test's class path, in 512 MB. */
public final class ChildJvm {
  private static final int TIME_LIMIT_SECONDS = 280;

  private final Path folder;
  private final List<String> options =
      new ArrayList<>(
          List.of(
              "-Xmx512m",
              "-XX:+ExitOnOutOfMemoryError",
              "-XX:+UseSerialGC",
              "-XX:TieredStopAtLevel=1",
              "--add-opens=java.base/java.lang=ALL-UNNAMED",
              "--add-opens=java.base/java.nio=ALL-UNNAMED",
              "--add-opens=java.base/java.util=ALL-UNNAMED",
              "-Dorg.slf4j.simpleLogger.defaultLogLevel=error"));
  private final List<Path> classPath =
      Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
          .map(Path::of)
          .collect(Collectors.toCollection(ArrayList::new));
  private Path javaHome = Path.of(System.getProperty("java.home"));

  /** The folder takes the child's log and temporary files. */
  public ChildJvm(Path folder) {
    this.folder = folder;
  }

  /** A later option overrides an earlier one, and so the defaults. */
  public ChildJvm options(String... more) {
    options.addAll(List.of(more));
    return this;
  }

  public ChildJvm javaHome(Path home) {
    javaHome = home;
    return this;
  }

  public ChildJvm classPath(List<Path> entries) {
    classPath.clear();
    classPath.addAll(entries);
    return this;
  }

  public ChildJvm withJarFirst(Path jar) {
    classPath.add(0, jar);
    return this;
  }

  public ChildJvm withoutHadoop() {
    classPath.removeIf(entry -> entry.getFileName().toString().startsWith("hadoop-"));
    return this;
  }

  /** Fails with the program's output, unless it ends well and in time. */
  public void run(Class<?> program, String... arguments) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(javaHome.resolve("bin/java").toString());
    command.addAll(options);
    command.add("-Djava.io.tmpdir=" + Files.createDirectories(folder.resolve("tmp")));
    command.addAll(List.of("-cp", join(classPath), program.getName()));
    command.addAll(List.of(arguments));
    Process process =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(logFile().toFile())
            .start();
    try {
      if (!process.waitFor(TIME_LIMIT_SECONDS, TimeUnit.SECONDS) || process.exitValue() != 0) {
        throw new AssertionError("%s failed or hung:%n%s".formatted(program.getName(), log()));
      }
    } finally {
      process.destroyForcibly().waitFor();
    }
  }

  public String log() throws IOException {
    return Files.readString(logFile());
  }

  private Path logFile() {
    return folder.resolve("child.log");
  }

  public static String join(List<Path> classPath) {
    return classPath.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator));
  }

  /** Ends the child with the work's outcome, since a cluster's threads would keep it alive. */
  public static void exitAfter(Work work) {
    int status = 1;
    try {
      work.run();
      status = 0;
    } catch (Throwable e) {
      e.printStackTrace(System.err);
    } finally {
      Runtime.getRuntime().halt(status);
    }
  }

  /** What a child does. */
  public interface Work {
    void run() throws Exception;
  }
}
