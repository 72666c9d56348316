package dev.frazil.examples.manual;

import dev.frazil.testing.catalog.RestCatalogServer;
import dev.frazil.testing.catalog.SqliteCatalogs;
import java.io.IOException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.runtime.checkpoint.CheckpointStatsSnapshot;
import org.apache.flink.runtime.executiongraph.AccessExecutionGraph;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.table.api.TableConfig;
import org.apache.flink.table.api.TableResult;
import org.apache.flink.table.api.internal.TableEnvironmentImpl;
import org.apache.flink.table.catalog.Catalog;
import org.apache.flink.table.catalog.CatalogManager;
import org.apache.flink.table.catalog.FunctionCatalog;
import org.apache.flink.table.delegation.Executor;
import org.apache.flink.table.delegation.ExecutorFactory;
import org.apache.flink.table.delegation.Planner;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.factories.PlannerFactoryUtil;
import org.apache.flink.table.module.ModuleManager;
import org.apache.flink.table.resource.ResourceManager;
import org.apache.flink.types.Row;
import org.apache.flink.util.CloseableIterator;
import org.awaitility.Awaitility;

/** The SQL session of one page. Like Flink's SQL client, it takes SET and may change its mode. */
final class Session implements AutoCloseable {
  private static final String MODE = "execution.runtime-mode";
  private static final Pattern SET = Pattern.compile("(?i)SET\\s+'(.+?)'\\s*=\\s*'(.*)'");
  private static final Pattern ELSEWHERE =
      Pattern.compile("(?i)://[^/]|'glue'|GlueCatalog|bootstrap\\.servers");
  private static final Pattern RESET = Pattern.compile("(?i)RESET\\s+'(.+)'");

  private final MiniCluster cluster;
  private final RestCatalogServer rest;
  private final Map<String, String> replacements = new LinkedHashMap<>();
  private final Map<String, String> settings =
      new HashMap<>(
          Map.of(MODE, "batch", "parallelism.default", "1", "restart-strategy.type", "none"));
  private TableEnvironmentImpl tables =
      TableEnvironmentImpl.create(Configuration.fromMap(settings));

  Session(MiniCluster cluster, Path folder) throws IOException {
    this.cluster = cluster;
    this.rest = RestCatalogServer.start(Files.createDirectory(folder.resolve("rest")));
    replace("/data/", Files.createDirectory(folder.resolve("data")) + "/");
    replace(Page.CATALOG_ADDRESS, rest.uri());
    tables.executeSql(
        SqliteCatalogs.properties(folder).entrySet().stream()
            .map(option -> "'%s' = '%s'".formatted(option.getKey(), option.getValue()))
            .collect(
                Collectors.joining(", ", "CREATE CATALOG manual WITH ('type' = 'iceberg', ", ")")));
    tables.useCatalog("manual");
    tables.executeSql("CREATE DATABASE IF NOT EXISTS `default`");
    tables.useDatabase("default");
  }

  /** Splits a block at the semicolons that end lines, but not inside a statement set. */
  static List<String> statements(String block) {
    List<String> statements = new ArrayList<>();
    String open = "";
    for (String piece : block.replaceAll("(?m)(^|\\s)-- .*", "").split("(?m);\\s*$", -1)) {
      open = (open + piece).strip();
      if (open.matches("(?is)EXECUTE\\s+STATEMENT\\s+SET.*(?<!\\sEND)")) {
        open += ";";
      } else if (!open.isEmpty()) {
        statements.add(open);
        open = "";
      }
    }
    return Stream.concat(statements.stream(), Stream.of(open).filter(s -> !s.isEmpty())).toList();
  }

  void replace(String literal, String value) {
    replacements.put(literal, value);
  }

  void parse(String statement) {
    if (!SET.matcher(statement).matches()) {
      tables.getParser().parse(statement);
    }
  }

  /** Runs a statement to its end, and returns its rows. */
  List<Row> run(String statement) throws Exception {
    List<Row> rows = new ArrayList<>();
    Optional<TableResult> result = start(statement);
    if (result.isPresent()) {
      try (CloseableIterator<Row> iterator = result.get().collect()) {
        iterator.forEachRemaining(rows::add);
      }
    }
    return rows;
  }

  /** Runs a statement's job, if it has one, until a checkpoint is complete. */
  void runBriefly(String statement) throws Exception {
    Optional<JobClient> client = start(statement).flatMap(TableResult::getJobClient);
    if (client.isEmpty()) {
      return;
    }
    JobID job = client.get().getJobID();
    Awaitility.await()
        .atMost(Duration.ofMinutes(2))
        .dontCatchUncaughtExceptions()
        .until(() -> hasCheckpointedOrEnded(cluster.getExecutionGraph(job).get()));
    if (cluster.getJobStatus(job).get().isTerminalState()) {
      client.get().getJobExecutionResult().get();
    } else {
      cluster.cancelJob(job).get();
      cluster.requestJobResult(job).get();
    }
  }

  private static boolean hasCheckpointedOrEnded(AccessExecutionGraph job) {
    CheckpointStatsSnapshot checkpoints = job.getCheckpointStatsSnapshot();
    return job.getState().isTerminalState()
        || (checkpoints != null && checkpoints.getCounts().getNumberOfCompletedCheckpoints() > 0);
  }

  private Optional<TableResult> start(String written) {
    String statement = written;
    for (Map.Entry<String, String> replacement : replacements.entrySet()) {
      statement = statement.replace(replacement.getKey(), replacement.getValue());
    }
    if (ELSEWHERE.matcher(statement.replace(rest.uri(), "")).find()) {
      throw new IllegalArgumentException(
          "This would reach a server that is not the test's. Use %s, or mark the block as parsed only."
              .formatted(Page.CATALOG_ADDRESS));
    }
    Matcher set = SET.matcher(statement);
    Matcher reset = RESET.matcher(statement);
    if (set.matches()) {
      settings.put(set.group(1), set.group(2));
    } else if (reset.matches()) {
      settings.remove(reset.group(1));
    } else {
      return Optional.of(tables.executeSql(statement));
    }
    applySettings();
    return Optional.empty();
  }

  /** A table environment cannot change its mode, so a new one takes over the old one's objects. */
  private void applySettings() {
    Configuration configuration = Configuration.fromMap(settings);
    boolean streaming = !"batch".equalsIgnoreCase(settings.get(MODE));
    if (streaming) {
      configuration.setString("execution.checkpointing.interval", "200 ms");
    }
    Executor executor =
        FactoryUtil.discoverFactory(
                getClass().getClassLoader(),
                ExecutorFactory.class,
                ExecutorFactory.DEFAULT_IDENTIFIER)
            .create(configuration);
    TableConfig config = TableConfig.getDefault();
    config.setRootConfiguration(executor.getConfiguration());
    config.addConfiguration(configuration);
    CatalogManager catalogs = tables.getCatalogManager();
    ModuleManager modules = new ModuleManager();
    ResourceManager resources =
        ResourceManager.createResourceManager(
            new URL[0], getClass().getClassLoader(), configuration);
    FunctionCatalog functions = new FunctionCatalog(config, resources, catalogs, modules);
    Planner planner =
        PlannerFactoryUtil.createPlanner(
            executor, config, resources.getUserClassLoader(), modules, catalogs, functions);
    tables =
        new TableEnvironmentImpl(
            catalogs, modules, resources, config, executor, functions, planner, streaming) {};
  }

  @Override
  public void close() {
    try (rest) {
      for (String name : tables.listCatalogs()) {
        tables.getCatalog(name).ifPresent(Catalog::close);
      }
    }
  }
}
