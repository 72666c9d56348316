package dev.frazil.flink.sql.comparison;

import dev.frazil.testing.ChildJvm;
import dev.frazil.testing.Loopback;
import dev.frazil.testing.catalog.RestCatalogServer;
import java.io.IOException;
import java.io.Writer;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.api.common.typeutils.base.VoidSerializer;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.testutils.MiniClusterResourceConfiguration;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.catalog.Catalog;
import org.apache.flink.table.catalog.CatalogDatabase;
import org.apache.flink.table.catalog.ObjectPath;
import org.apache.flink.table.types.logical.RawType;
import org.apache.flink.test.util.MiniClusterWithClientResource;
import org.apache.flink.types.Row;
import org.apache.flink.util.CloseableIterator;

/**
 * Runs the scripts on whichever Iceberg connector the class path has. Each starts in a new batch
 * session, in the database {@code lake.db}. Beside SQL, it takes:
 *
 * <ul>
 *   <li>{@code SESSION mode}, for a new session in batch or streaming mode;
 *   <li>{@code SET key = value};
 *   <li>{@code COLUMNS table}, for what {@code DESCRIBE} gives, in order and without comments;
 *   <li>{@code DATABASE name}, for its comment and properties;
 *   <li>{@code LET name = query}, whose first value stands for {@code ${name}} from then on;
 *   <li>{@code OPTION table key}, for an option of a table in the current database;
 *   <li>{@code FILES folder}, for the number of data files in it.
 * </ul>
 */
public final class Side implements AutoCloseable {
  static final String ERROR = "error: ";
  static final String OUTCOMES = "outcomes.properties";
  static final String READ_BACK = "read back ";
  private static final String SESSION = "SESSION ";

  private final Path home;
  private final Map<String, String> variables = new HashMap<>();
  private final MiniClusterWithClientResource cluster;
  private final Properties outcomes = new Properties();

  Side(Path home, String restUri) throws Exception {
    this.home = home;
    variables.putAll(Map.of("home", home.toString(), "rest", restUri, "lake", lake(home)));
    variables.put("token", token(restUri));
    variables.put("raw", new RawType<>(Void.class, VoidSerializer.INSTANCE).asSerializableString());
    Configuration settings = Configuration.fromMap(Loopback.FLINK_SETTINGS);
    settings.setString("taskmanager.memory.managed.size", "512m");
    cluster =
        new MiniClusterWithClientResource(
            new MiniClusterResourceConfiguration.Builder()
                .setConfiguration(settings)
                .setNumberSlotsPerTaskManager(4)
                .build());
    cluster.before();
  }

  /** Takes this side's folder, its REST catalog's address and the other side's folder. */
  public static void main(String[] arguments) {
    ChildJvm.exitAfter(
        () -> {
          Side side = new Side(Path.of(arguments[0]), arguments[1]);
          side.run(Step.readAll());
          side.readBack(Path.of(arguments[2]));
          try (Writer file = Files.newBufferedWriter(side.home.resolve(OUTCOMES))) {
            side.outcomes.store(file, null);
          }
        });
  }

  Properties outcomes() {
    return outcomes;
  }

  void run(List<Step> steps) {
    for (String script : steps.stream().map(Step::script).distinct().toList()) {
      TableEnvironment session = session(home, "batch");
      for (Step step : steps.stream().filter(each -> each.script().equals(script)).toList()) {
        if (step.sql().startsWith(SESSION)) {
          close(session);
          session = session(home, step.sql().substring(SESSION.length()));
          outcomes.put(step.id(), "");
        } else {
          outcomes.put(step.id(), outcome(session, step.sql()));
        }
      }
      close(session);
    }
  }

  /** Reads every table and view that the other side has left in {@code lake.db}. */
  void readBack(Path other) {
    TableEnvironment session = session(other, "batch");
    for (String table : session.listTables()) {
      outcomes.put(READ_BACK + table, outcome(session, "SELECT * FROM `" + table + "`"));
    }
    close(session);
  }

  private static String token(String restUri) throws IOException, InterruptedException {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(restUri + "/v1/oauth/tokens"))
            .header("Content-Type", "application/x-www-form-urlencoded")
            .POST(
                HttpRequest.BodyPublishers.ofString(
                    "client_secret=" + RestCatalogServer.CLIENT_SECRET))
            .build();
    String reply =
        HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString()).body();
    return reply.replaceFirst("(?s).*\"access_token\":\"([^\"]+).*", "$1");
  }

  private static String lake(Path home) {
    return """
        'catalog-impl'='org.apache.iceberg.jdbc.JdbcCatalog', 'jdbc.schema-version'='V1',
        'uri'='jdbc:sqlite:%1$s/catalog.db?busy_timeout=30000&synchronous=off',
        'warehouse'='file://%1$s/warehouse'"""
        .formatted(home);
  }

  private static TableEnvironment session(Path home, String mode) {
    TableEnvironment session =
        TableEnvironment.create(
            Configuration.fromMap(
                Map.of(
                    "execution.runtime-mode", mode,
                    "parallelism.default", "1",
                    "restart-strategy.type", "none",
                    "table.dml-sync", "true",
                    "table.local-time-zone", "UTC",
                    "execution.batch.adaptive.auto-parallelism.enabled", "false")));
    session.executeSql("CREATE CATALOG lake WITH ('type'='iceberg', " + lake(home) + ")");
    session.executeSql("USE lake.db");
    return session;
  }

  private static void close(TableEnvironment session) {
    for (String name : session.listCatalogs()) {
      session.getCatalog(name).ifPresent(Catalog::close);
    }
  }

  private String outcome(TableEnvironment session, String script) {
    String sql = script;
    for (Map.Entry<String, String> variable : variables.entrySet()) {
      sql = sql.replace("${" + variable.getKey() + "}", variable.getValue());
    }
    String outcome;
    try {
      outcome = execute(session, sql);
    } catch (Exception | LinkageError e) {
      outcome = ERROR;
      for (Throwable cause = e; cause != null; cause = cause.getCause()) {
        outcome += cause.getClass().getSimpleName() + " " + cause.getMessage() + " ";
      }
    }
    return outcome.replace(home.toString(), "${home}").replaceAll("\\s+", " ");
  }

  private String execute(TableEnvironment session, String sql) throws Exception {
    String[] words = sql.split(" ", 4);
    Catalog catalog = session.getCatalog(session.getCurrentCatalog()).orElseThrow();
    switch (words[0]) {
      case "SET" -> session.getConfig().set(words[1], words[3]);
      case "LET" ->
          variables.put(words[1], String.valueOf(rows(session, words[3]).get(0).getField(0)));
      case "OPTION" -> {
        ObjectPath table = new ObjectPath(session.getCurrentDatabase(), words[1]);
        return "[" + catalog.getTable(table).getOptions().get(words[2]) + "]";
      }
      case "COLUMNS" -> {
        return rows(session, "DESCRIBE " + words[1]).stream()
            .map(column -> Row.project(column, new int[] {0, 1, 2, 3}).toString())
            .collect(Collectors.joining(" "));
      }
      case "DATABASE" -> {
        CatalogDatabase database = catalog.getDatabase(words[1]);
        return database.getComment() + " " + new TreeMap<>(database.getProperties());
      }
      case "FILES" -> {
        return "[" + dataFiles(Path.of(words[1])) + "]";
      }
      default -> {
        return rows(session, sql).stream()
            .map(Row::toString)
            .sorted()
            .collect(Collectors.joining(" "));
      }
    }
    return "";
  }

  private static List<Row> rows(TableEnvironment session, String sql) throws Exception {
    List<Row> rows = new ArrayList<>();
    try (CloseableIterator<Row> result = session.executeSql(sql).collect()) {
      result.forEachRemaining(rows::add);
    }
    return rows;
  }

  private static long dataFiles(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files.filter(file -> file.toString().endsWith(".parquet")).count();
    }
  }

  @Override
  public void close() {
    cluster.after();
  }
}
