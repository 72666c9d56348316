package dev.frazil.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.e2e.child.RunFailingSql;
import dev.frazil.e2e.cluster.Program;
import dev.frazil.testing.catalog.RestCatalogServer;
import dev.frazil.testing.catalog.SqliteCatalogs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.services.s3.S3Client;

/**
 * What a user reads after a mistake in the set-up. Flink's SQL client shows only the last cause of
 * a failure, so that is where the remedy has to be.
 */
class SetUpMistakesIT {
  private static final String WRONG_SECRET = "not-the-secret";
  private static final String READ = "SELECT * FROM lake.db.t";

  @TempDir Path folder;

  @Test
  @Tag("services")
  void aMissingJarIsNamed() throws Exception {
    try (S3Lake lake = S3Lake.start(folder)) {
      Ids.fill(lake.createTable("t"), 1, 1);

      List<String> errors =
          Build.install(folder, List.of(Build.BUNDLE))
              .errorsAtPrompt(
                  Sql.createCatalog(SqliteCatalogs.properties(folder)),
                  Sql.createCatalog(Map.of("catalog-type", "hadoop", "warehouse", folder + "/w")),
                  Sql.createCatalog(lake.catalogOptions()),
                  READ);

      assertThat(errors)
          .satisfiesExactly(
              error -> assertExplained(error, "Add the database's driver jar"),
              error -> assertExplained(error, "Add hadoop-client-api and hadoop-client-runtime"),
              error -> assertExplained(error, "Add iceberg-aws-bundle"));
    }
  }

  @Test
  @Tag("services")
  void wrongCredentialsAndACatalogThatIsDownAreToldApart() throws Exception {
    try (S3Lake lake = S3Lake.start(folder);
        RestCatalogServer guarded =
            RestCatalogServer.start(Files.createDirectory(folder.resolve("guarded")))
                .requireTokens(Duration.ofHours(1))) {
      Ids.fill(lake.createTable("t"), 1, 1);
      String nobody = "http://127.0.0.1:" + Program.freePort();
      Map<String, String> anonymous = Map.of("catalog-type", "rest", "uri", guarded.uri());

      List<String> errors =
          Build.install(folder, List.of(Build.BUNDLE, Build.jarOf(S3Client.class)))
              .errorsAtPrompt(
                  createCatalog(anonymous, "uri", nobody),
                  createCatalog(anonymous, "token", WRONG_SECRET),
                  createCatalog(guarded.properties(), "credential", "client:" + WRONG_SECRET),
                  createCatalog(lake.catalogOptions(), "s3.secret-access-key", WRONG_SECRET),
                  "SET 'execution.runtime-mode' = 'batch'",
                  "SELECT COUNT(*) FROM lake.db.t");

      assertThat(errors)
          .noneMatch(error -> error.contains(WRONG_SECRET))
          .satisfiesExactly(
              error -> assertExplained(error, "Check that it is running"),
              error -> assertExplained(error, "Check its credential or token"),
              error -> assertExplained(error, "Check its credential or token"),
              error -> assertExplained(error, "Check the credentials and their permissions"));
    }
  }

  @Test
  @Tag("services")
  void theManualExplainsWhatFlinkSaysBesideIcebergsOwnConnector() throws Exception {
    List<String> errors =
        Build.install(folder, List.of(Build.BUNDLE, Build.fetched("iceberg-flink-runtime-2.1")))
            .errorsAtPrompt(Sql.createCatalog(SqliteCatalogs.properties(folder)));

    assertThat(errors)
        .satisfiesExactly(
            error -> assertExplained(error, "Multiple factories for identifier 'iceberg'"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"1.20", "2.0"})
  void anOlderFlinkIsRefused(String release) throws Exception {
    String catalog = Sql.createCatalog(SqliteCatalogs.properties(folder));

    List<String> report =
        new FlinkJvm(folder, release, List.of(Build.BUNDLE))
            .run(
                RunFailingSql.class,
                Files.writeString(folder.resolve("works.sql"), "SHOW CATALOGS").toString(),
                Files.writeString(folder.resolve("fails.sql"), catalog).toString());

    String error = report.get(report.size() - 1);
    assertThat(error).contains("this is Flink " + release);
    assertExplained(error, "Frazil runs on Flink 2.1 to 2.3");
  }

  private static String createCatalog(Map<String, String> options, String key, String value) {
    Map<String, String> changed = new HashMap<>(options);
    changed.put(key, value);
    return Sql.createCatalog(changed);
  }

  private static void assertExplained(String error, String text) throws IOException {
    assertThat(error).contains(text);
    assertThat(Files.readString(Build.ROOT.resolve("docs/operating.md"))).contains(text);
  }
}
