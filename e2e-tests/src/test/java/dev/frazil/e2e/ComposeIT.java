package dev.frazil.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.e2e.cluster.FlinkCluster;
import dev.frazil.e2e.cluster.FlinkInstallation;
import dev.frazil.e2e.cluster.Program;
import dev.frazil.testing.Loopback;
import dev.frazil.testing.catalog.RestCatalogServer;
import java.io.IOException;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.tools.StorageTool;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** The stack of docker-compose.yml and its example, with the file's settings but no containers. */
class ComposeIT {
  private static final Path EXAMPLE = Build.ROOT.resolve("examples/compose");

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path folder;

  private final ComposeFile compose = new ComposeFile();

  ComposeIT() throws IOException {}

  @Test
  void everyServiceIsPinnedCheckedAndPrivate() {
    assertThat(compose.services())
        .containsOnlyKeys("jobmanager", "taskmanager", "store", "catalog", "kafka")
        .allSatisfy(
            (name, service) -> {
              assertThat(service.get("image")).asString().matches(".+:\\d+\\.\\d+.*");
              assertThat(service).containsKey("healthcheck").doesNotContainKey("network_mode");
              assertThat(compose.list(name, "ports")).allMatch(p -> p.startsWith("127.0.0.1:"));
            });
  }

  @Test
  @Tag("services")
  @SuppressWarnings("try")
  void theExampleMovesEventsFromKafkaIntoATable() throws Exception {
    FlinkInstallation flink = installFlink();
    try (Program store = startStore();
        FlinkCluster cluster = new FlinkCluster(flink, 1);
        AutoCloseable kafka = startKafka();
        RestCatalogServer catalog =
            RestCatalogServer.start(folder, compose.properties("catalog"))) {
      compose.bind("8181", URI.create(catalog.uri()).getPort());
      cluster.await("the store's health check", () -> isHealthy(store));
      cluster.awaitTaskManagers();

      flink.sqlClient("-i", script("catalog.sql"), "-f", script("ingest.sql"));
      Table events = catalog.backend().loadTable(TableIdentifier.of("web", "events"));
      cluster.await("all events", () -> rowCount(events) >= 9000);
      String report = flink.sqlClient("-i", script("catalog.sql"), "-f", script("report.sql"));

      assertThat(FlinkInstallation.rowsIn(report))
          .containsExactly("kind,events", "click,3000", "view,6000");
      assertThat(Ids.sortedIn(events)).isEqualTo(Ids.upTo(9000));
    }
  }

  private FlinkInstallation installFlink() throws IOException {
    Map<String, String> settings = new HashMap<>();
    for (String line : compose.environment("jobmanager").get("FLINK_PROPERTIES").split("\n", 0)) {
      String[] setting = line.split(": ", 2);
      settings.put(
          setting[0], setting[0].endsWith(".port") ? compose.localPort(setting[1]) : setting[1]);
    }
    settings.putAll(Loopback.FLINK_SETTINGS);
    try (Stream<Path> jars = Files.list(EXAMPLE.resolve("target/lib"))) {
      return Build.install(folder, jars.toList()).withSettings(settings);
    }
  }

  private Program startStore() throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Program.installed("FRAZIL_WEED").toString());
    command.addAll(compose.list("store", "command"));
    // Later flags win.
    command.addAll(List.of("-ip=127.0.0.1", "-ip.bind=127.0.0.1"));
    command.add("-dir=" + Files.createDirectory(folder.resolve("store")));
    for (String part : List.of("master", "volume", "filer", "s3")) {
      command.add("-%s.port=%d".formatted(part, Program.freePort()));
      command.add("-%s.port.grpc=%d".formatted(part, Program.freePort()));
    }
    command.add("-s3.port=" + compose.localPort("8333"));
    command.addAll(List.of("-s3.localSocket=s3.sock", "-filer.localSocket=filer.sock"));
    return Program.start(folder, compose.environment("store"), command);
  }

  private boolean isHealthy(Program store) throws IOException {
    store.requireAlive();
    List<?> check =
        (List<?>) ComposeFile.map(compose.services().get("store").get("healthcheck")).get("test");
    URI address = URI.create(compose.localized(check.get(check.size() - 1).toString()));
    try {
      return ((HttpURLConnection) address.toURL().openConnection()).getResponseCode() == 200;
    } catch (IOException notYet) {
      return false;
    }
  }

  private AutoCloseable startKafka() throws IOException {
    Properties settings = new Properties();
    settings.putAll(compose.properties("kafka"));
    settings.put("log.dirs", folder.resolve("kafka").toString());
    Path file = folder.resolve("kafka.properties");
    try (OutputStream out = Files.newOutputStream(file)) {
      settings.store(out, null);
    }
    String[] format = {"format", "-t", Uuid.randomUuid().toString(), "-c", file.toString()};
    assertThat(StorageTool.execute(format, System.out)).isZero();
    KafkaRaftServer broker = new KafkaRaftServer(KafkaConfig.fromProps(settings), Time.SYSTEM);
    broker.startup();
    return broker::shutdown;
  }

  private String script(String name) throws IOException {
    String text = compose.localized(Files.readString(EXAMPLE.resolve(name)));
    return Files.writeString(folder.resolve(name), text).toString();
  }

  private static long rowCount(Table table) {
    table.refresh();
    return table.currentSnapshot() == null
        ? 0
        : Long.parseLong(table.currentSnapshot().summary().get("total-records"));
  }
}
