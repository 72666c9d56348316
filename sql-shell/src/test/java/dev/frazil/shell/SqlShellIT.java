package dev.frazil.shell;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs {@code bin/sql} in a copy of the built project, with a Maven that only leaves a trace. */
class SqlShellIT {
  private static final Path BUILT = Path.of("..").toAbsolutePath().normalize();
  private static final String LIBRARIES = "sql-shell/target/libraries.txt";

  @TempDir Path folder;
  private Path project;

  private record Run(int exitCode, String output, String errors) {}

  @BeforeEach
  void copyProject() throws IOException {
    project = folder.resolve("it's 100% a project");
    List<Path> files = new ArrayList<>();
    Stream.of(
            "pom.xml",
            "bin/sql",
            "examples/quickstart.sql",
            "sql-shell/conf/config.yaml",
            LIBRARIES)
        .map(BUILT::resolve)
        .forEach(files::add);
    for (String module : List.of("bundle", "sql-shell")) {
      try (Stream<Path> built = Files.list(BUILT.resolve(module).resolve("target"))) {
        built
            .filter(file -> file.getFileName().toString().matches("frazil-.*\\.jar"))
            .forEach(files::add);
      }
    }
    for (Path file : files) {
      Path copy = project.resolve(BUILT.relativize(file));
      Files.createDirectories(copy.getParent());
      Files.copy(file, copy, StandardCopyOption.COPY_ATTRIBUTES);
    }
    Path maven = Files.createDirectory(folder.resolve("tools")).resolve("mvn");
    Files.writeString(maven, "#!/bin/sh\necho \"mvn $*\"\nexit 7\n");
    Files.setPosixFilePermissions(maven, PosixFilePermissions.fromString("rwx------"));
  }

  @Test
  void quickstartWorksTwiceAndQuietly() throws Exception {
    for (int orders : List.of(50_000, 100_000)) {
      Run run = sql("-f", project.resolve("examples/quickstart.sql").toString());

      assertThat(run.errors()).isEmpty();
      assertThat(run.output())
          .containsPattern("total \\| +" + orders + " \\|")
          .contains("europe")
          .doesNotContain("WARN", "ERROR");
      assertThat(run.exitCode()).isZero();
    }
    assertThat(project.resolve(".frazil/warehouse/shop/orders/data/region=asia"))
        .isNotEmptyDirectory();
  }

  @Test
  void failedJobStopsTheScriptAndFailsTheCommand() throws Exception {
    Run run = script("SELECT CAST(s AS INT) FROM (VALUES ('1'), ('x')) AS t (s);\nSELECT 'never';");

    assertThat(run.exitCode()).isEqualTo(1);
    assertThat(run.output()).contains("[ERROR]").doesNotContain("never");
    assertThat(run.errors()).contains("sql.log");
  }

  @Test
  void rowsThatLookLikeErrorsDoNotFailTheCommand() throws Exception {
    Run run = script("SELECT UPPER('[error] é') -- no semicolon\n/* it's the end */");

    assertThat(run.output()).contains("[ERROR] É");
    assertThat(run.exitCode()).isZero();
  }

  @Test
  void joinOnAPartitionColumnRunsWithoutScala() throws Exception {
    Run run =
        script(
            """
            SET 'execution.runtime-mode' = 'batch';
            CREATE TABLE facts (id INT, shop INT) PARTITIONED BY (shop);
            CREATE TABLE shops AS SELECT * FROM (VALUES (1, 'big'), (2, 'small')) AS v (shop, kind);
            INSERT INTO facts VALUES (4711, 1), (4712, 2);
            SELECT id FROM facts f JOIN shops s ON f.shop = s.shop WHERE s.kind = 'big';
            """);

    assertThat(run.output()).contains("| 4711 |", "1 row in set");
    assertThat(run.exitCode()).isZero();
  }

  @Test
  void unfinishedScriptFailsTheCommand() throws Exception {
    assertThat(script("EXECUTE STATEMENT SET BEGIN\nINSERT INTO t VALUES (1);").exitCode())
        .isEqualTo(1);
    assertThat(script("SELECT 'open;").errors()).contains("ends inside a quote");
    assertThat(sql("-f", "missing.sql").exitCode()).isEqualTo(2);
  }

  @Test
  void changedSourceStartsABuild() throws Exception {
    Path source =
        Files.createDirectories(project.resolve("flink-sql/src/main/java")).resolve("New.java");
    Files.setLastModifiedTime(
        Files.createFile(source), FileTime.from(Instant.now().plusSeconds(5)));

    Run run = sql("-f", "missing.sql");

    assertThat(run.errors()).contains("-pl sql-shell -am package");
    assertThat(run.exitCode()).isEqualTo(7);
  }

  @Test
  void classPathHasNoHadoop() throws IOException {
    List<String> jars =
        new ArrayList<>(List.of(Files.readString(project.resolve(LIBRARIES)).strip().split(":")));
    try (Stream<Path> bundle = Files.list(project.resolve("bundle/target"))) {
      bundle.map(Path::toString).forEach(jars::add);
    }
    assertThat(jars).noneMatch(jar -> Path.of(jar).getFileName().toString().startsWith("iceberg-"));
    for (String path : jars) {
      try (JarFile jar = new JarFile(path)) {
        assertThat(jar.stream().filter(entry -> entry.getName().startsWith("org/apache/hadoop/")))
            .as(path)
            .isEmpty();
      }
    }
  }

  private Run script(String text) throws Exception {
    Files.writeString(folder.resolve("my script.sql"), text);
    return sql("-f", "my script.sql");
  }

  private Run sql(String... arguments) throws Exception {
    List<String> command = new ArrayList<>(List.of(project.resolve("bin/sql").toString()));
    command.addAll(List.of(arguments));
    Path output = folder.resolve("output");
    Path errors = folder.resolve("errors");
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectOutput(output.toFile())
            .redirectError(errors.toFile());
    builder
        .environment()
        .keySet()
        .removeIf(name -> name.startsWith("FRAZIL_") || name.endsWith("JAVA_TOOL_OPTIONS"));
    builder.environment().put("JAVA_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
    builder.environment().put("PATH", folder.resolve("tools") + ":" + System.getenv("PATH"));
    Process process = builder.start();
    try {
      process.getOutputStream().close();
      assertThat(process.waitFor(2, TimeUnit.MINUTES)).as("bin/sql has ended").isTrue();
    } finally {
      process.destroyForcibly();
    }
    return new Run(process.exitValue(), Files.readString(output), Files.readString(errors));
  }
}
