package dev.frazil.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.e2e.child.CycleJobs;
import dev.frazil.testing.ChildJvm;
import dev.frazil.testing.catalog.SqliteCatalogs;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.sqlite.JDBC;
import software.amazon.awssdk.services.s3.S3Client;

/** A session cluster runs jobs for months, so nothing of a job may outlive it. */
class JobCleanUpIT {
  private static final Path JOB = Build.jarOf(CycleJobs.class);
  private static final Path DRIVER = Build.jarOf(JDBC.class);

  @TempDir Path folder;

  @Test
  void nothingIsLeftWhenEachJobBringsTheConnector() throws Exception {
    runOnSqlite(new Jobs(30, List.of(DRIVER), List.of(JOB, Build.BUNDLE)));
  }

  @Test
  void nothingIsLeftWhenTheClusterHasTheConnector() throws Exception {
    runOnSqlite(new Jobs(30, List.of(DRIVER, Build.BUNDLE), List.of(JOB)));
  }

  @Test
  @Tag("services")
  void nothingIsLeftOfRestAndS3Clients() throws Exception {
    Jobs jobs = new Jobs(3, List.of(), List.of(JOB, Build.BUNDLE, Build.jarOf(S3Client.class)));
    try (S3Lake lake = S3Lake.start(folder)) {
      assertNothingIsLeft(jobs, lake.rest().backend(), lake.catalogOptions());
    }
  }

  private void runOnSqlite(Jobs jobs) throws Exception {
    try (JdbcCatalog catalog = SqliteCatalogs.open(Sql.CATALOG, folder)) {
      assertNothingIsLeft(jobs, catalog, SqliteCatalogs.properties(folder));
    }
  }

  private void assertNothingIsLeft(Jobs jobs, Catalog catalog, Map<String, String> catalogOptions)
      throws Exception {
    Ids.fill(catalog.createTable(TableIdentifier.of("db", "source"), Ids.SCHEMA), 10, 20_000);
    Table target = catalog.createTable(TableIdentifier.of("db", "target"), Ids.SCHEMA);
    Properties options = new Properties();
    options.putAll(catalogOptions);
    Path optionsFile = folder.resolve("catalog.properties");
    try (Writer writer = Files.newBufferedWriter(optionsFile)) {
      options.store(writer, null);
    }
    FlinkJvm cluster = new FlinkJvm(folder, "2.1", jobs.clusterJars());

    List<String> left =
        cluster.run(
            CycleJobs.class,
            Integer.toString(jobs.count()),
            ChildJvm.join(jobs.jobJars()),
            optionsFile.toString());

    assertThat(left).isEmpty();
    assertThat(cluster.log())
        .doesNotContain("closed classloader", "NoClassDefFoundError", "Unclosed");
    target.refresh();
    assertThat(target.snapshots()).hasSizeGreaterThanOrEqualTo(jobs.count());
  }

  private record Jobs(int count, List<Path> clusterJars, List<Path> jobJars) {}
}
