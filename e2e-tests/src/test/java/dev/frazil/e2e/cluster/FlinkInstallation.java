package dev.frazil.e2e.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.testing.Loopback;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.configuration.GlobalConfiguration;

/**
 * The Flink distribution that {@code FRAZIL_FLINK} names, with a lib folder and a configuration of
 * its own. Everything is started by the distribution's scripts, and listens on loopback only.
 */
public final class FlinkInstallation {
  /**
   * For a quick start, and so that a full collection leaves no dead space to be taken for a leak.
   */
  private static final String JVM_OPTIONS =
      "-XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:MarkSweepAlwaysCompactCount=1";

  private final Path distribution = Program.installed("FRAZIL_FLINK");
  private final Path folder;
  private final Map<String, String> settings = new HashMap<>(Loopback.FLINK_SETTINGS);
  private final Map<String, String> environment = new HashMap<>();

  /** The gateway's jar is used only if the distribution lacks it. */
  public FlinkInstallation(Path folder, Path sqlGateway) throws IOException {
    this.folder = folder;
    for (String name : List.of("conf", "lib", "log", "opt", "plugins", "pid")) {
      environment.put(
          "FLINK_%s_DIR".formatted(name.toUpperCase()),
          Files.createDirectories(folder.resolve(name)).toString());
    }
    link("lib", filesIn("lib"));
    link("opt", filesIn("opt"));
    link("conf", filesIn("conf").stream().filter(f -> !f.endsWith("config.yaml")).toList());
    if (filesIn("opt").stream().noneMatch(jar -> jar.toString().contains("flink-sql-gateway"))) {
      link("opt", List.of(sqlGateway));
    }
    Path temporary = Files.createDirectories(temporaryFolder());
    environment.put("JAVA_HOME", System.getProperty("java.home"));
    environment.put(
        "JAVA_TOOL_OPTIONS",
        "%s -Djava.io.tmpdir=%s -Duser.home=%s".formatted(JVM_OPTIONS, temporary, folder));
    String opens = "env.java.opts.all";
    settings.put(
        opens,
        GlobalConfiguration.loadConfiguration(distribution.resolve("conf").toString())
            .getString(opens, ""));
    settings.put("rest.port", Integer.toString(Program.freePort()));
    settings.put("jobmanager.rpc.port", Integer.toString(Program.freePort()));
    settings.put("sql-gateway.endpoint.rest.bind-address", "127.0.0.1");
    settings.put("jobmanager.memory.process.size", "1024m");
    settings.put("taskmanager.memory.process.size", "1728m");
    settings.put("sql-client.execution.result-mode", "tableau");
  }

  public FlinkInstallation withLib(List<Path> jars) throws IOException {
    link("lib", jars);
    return this;
  }

  public FlinkInstallation withSettings(Map<String, String> more) {
    settings.putAll(more);
    return this;
  }

  public FlinkInstallation withJava(Path home) {
    environment.put("JAVA_HOME", home.toString());
    return this;
  }

  public Path temporaryFolder() {
    return folder.resolve("tmp");
  }

  /** Runs {@code bin/flink}, and returns its output. */
  public String flink(String... arguments) throws IOException, InterruptedException {
    return start("", "flink", arguments).finish();
  }

  /** Stops a job, and returns the path of its savepoint. */
  public String stopWithSavepoint(String job) throws IOException, InterruptedException {
    return flink("stop", "-p", folder.resolve("savepoints").toString(), job)
        .replaceFirst("(?s).*Savepoint completed. Path: (\\S+).*", "$1");
  }

  /** Runs statements that must all succeed, and returns the SQL client's output. */
  public String sql(String... statements) throws IOException, InterruptedException {
    Path script = Files.createTempFile(folder, "script", ".sql");
    return sqlClient("-f", Files.writeString(script, script(statements)).toString());
  }

  /** Runs {@code bin/sql-client.sh}, whose exit code does not show a failed statement. */
  public String sqlClient(String... arguments) throws IOException, InterruptedException {
    String output = start("", "sql-client.sh", arguments).finish();
    assertThat(output).doesNotContain("[ERROR]");
    return output;
  }

  /** Types statements at the SQL client's prompt, and returns the errors that it shows. */
  public List<String> errorsAtPrompt(String... statements)
      throws IOException, InterruptedException {
    String output = start(script(statements) + "QUIT;\n", "sql-client.sh").finish();
    return Stream.of(output.replaceAll("\u001B\\[[0-9;]*m", "").split("\\[ERROR]"))
        .skip(1)
        .map(error -> error.split("Flink SQL>", -1)[0].strip())
        .toList();
  }

  /** Returns the rows of the tables that the SQL client printed, with commas between values. */
  public static List<String> rowsIn(String output) {
    return output
        .lines()
        .filter(line -> line.startsWith("| "))
        .map(line -> line.replaceAll("^\\| +| +\\|$", "").replaceAll(" +\\| +", ","))
        .toList();
  }

  String restAddress() {
    return "http://127.0.0.1:" + settings.get("rest.port");
  }

  Program start(String input, String script, String... arguments) throws IOException {
    Path config = folder.resolve("conf/config.yaml");
    if (!Files.exists(config)) {
      Files.write(
          config, settings.entrySet().stream().map(e -> e.getKey() + ": " + e.getValue()).toList());
    }
    List<String> command = new ArrayList<>();
    command.add(distribution.resolve("bin").resolve(script).toString());
    command.addAll(List.of(arguments));
    return Program.start(folder, environment, command, input);
  }

  private static String script(String... statements) {
    return Stream.of(statements).map(statement -> statement + ";\n").collect(Collectors.joining());
  }

  private List<Path> filesIn(String name) throws IOException {
    try (Stream<Path> files = Files.list(distribution.resolve(name))) {
      return files.toList();
    }
  }

  private void link(String name, List<Path> files) throws IOException {
    for (Path file : files) {
      Files.createSymbolicLink(folder.resolve(name).resolve(file.getFileName()), file);
    }
  }
}
