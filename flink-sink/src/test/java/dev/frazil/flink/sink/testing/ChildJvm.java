package dev.frazil.flink.sink.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.util.function.ThrowingRunnable;

/** Runs part of a test in a JVM of its own, with a heap of 512 MB. */
public final class ChildJvm {
  private ChildJvm() {}

  /** Puts the jars before the tests' class path, and the folder before the arguments. */
  public static void run(Class<?> main, List<String> jars, Path folder, String... arguments)
      throws Exception {
    List<String> classPath = new ArrayList<>(jars);
    classPath.add(System.getProperty("java.class.path"));
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx512m",
                "-XX:+ExitOnOutOfMemoryError",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "--add-opens=java.base/java.lang=ALL-UNNAMED",
                "--add-opens=java.base/java.nio=ALL-UNNAMED",
                "--add-opens=java.base/java.util=ALL-UNNAMED",
                "-Dorg.slf4j.simpleLogger.defaultLogLevel=error",
                "-Djava.io.tmpdir=" + folder,
                "-cp",
                String.join(File.pathSeparator, classPath),
                main.getName(),
                folder.toString()));
    command.addAll(List.of(arguments));
    Path log = folder.resolve("child.log");
    Process child =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile()).start();
    try {
      int status = child.waitFor();
      assertThat(status).as("%s", Files.readString(log)).isZero();
    } finally {
      child.destroyForcibly();
    }
  }

  /** Ends the child with the work's outcome, since a cluster's threads would keep it alive. */
  public static void exitAfter(ThrowingRunnable<Exception> work) {
    int status = 1;
    try {
      work.run();
      status = 0;
    } catch (Throwable e) {
      e.printStackTrace();
    } finally {
      Runtime.getRuntime().halt(status);
    }
  }
}
