package dev.frazil.e2e.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** A process that ends when the test's JVM does, however that dies. */
public final class Program implements AutoCloseable {
  // The shell's input ends with this JVM. The program takes the shell's place, and so its id.
  private static final String TETHER =
      """
      exec 3<&0 < "$1"; shift
      (read -r _ <&3; kill -9 $$) > /dev/null 2>&1 &
      exec "$@" 3<&-
      """;
  private static final int TIME_LIMIT_SECONDS = 240;

  private final Process process;
  private final Path output;

  private Program(Process process, Path output) {
    this.process = process;
    this.output = output;
  }

  public static Program start(Path folder, Map<String, String> environment, List<String> command)
      throws IOException {
    return start(folder, environment, command, "");
  }

  /** Starts a program in the folder, which also takes its output, and types the input. */
  static Program start(
      Path folder, Map<String, String> environment, List<String> command, String input)
      throws IOException {
    Path typed = Files.writeString(Files.createTempFile(folder, "program", ".in"), input);
    Path output = Files.createTempFile(folder, "program", ".out");
    List<String> tethered = new ArrayList<>(List.of("sh", "-c", TETHER, "sh", typed.toString()));
    tethered.addAll(command);
    ProcessBuilder builder =
        new ProcessBuilder(tethered)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile());
    builder.environment().keySet().removeIf(name -> name.matches("(HADOOP|FLINK|AWS)_.*"));
    builder.environment().put("AWS_EC2_METADATA_DISABLED", "true");
    builder.environment().putAll(environment);
    return new Program(builder.start(), output);
  }

  /** Returns the path that an environment variable names. {@code .ci/run} sets them all. */
  public static Path installed(String variable) {
    String path = System.getenv(variable);
    assertThat(path).as("%s, which CONTRIBUTING.md explains", variable).isNotBlank();
    return Path.of(path).toAbsolutePath();
  }

  public static int freePort() {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public long pid() {
    return process.pid();
  }

  public String output() throws IOException {
    return new String(Files.readAllBytes(output), StandardCharsets.UTF_8);
  }

  /** Waits for a good end, and returns the output. */
  public String finish() throws IOException, InterruptedException {
    try {
      if (!process.waitFor(TIME_LIMIT_SECONDS, TimeUnit.SECONDS) || process.exitValue() != 0) {
        throw new AssertionError("A program failed or hung:\n" + output());
      }
      return output();
    } finally {
      close();
    }
  }

  public void requireAlive() throws IOException {
    if (!process.isAlive()) {
      throw new IllegalStateException("A server has ended:\n" + output());
    }
  }

  /** Sends SIGKILL to the process id. */
  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
