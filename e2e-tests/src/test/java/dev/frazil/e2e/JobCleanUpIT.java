package dev.frazil.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.e2e.child.CycleJobs;
import dev.frazil.testing.catalog.SqliteCatalogs;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.sqlite.JDBC;

/** A session cluster runs jobs for months, so nothing of a job may outlive it. */
class JobCleanUpIT {
  private static final int JOBS = 30;
  private static final Path JOB = Build.jarOf(CycleJobs.class);
  private static final Path DRIVER = Build.jarOf(JDBC.class);

  @TempDir Path folder;

  @Test
  void nothingIsLeftWhenEachJobBringsTheConnector() throws Exception {
    assertNothingIsLeft(List.of(DRIVER), List.of(JOB, Build.BUNDLE));
  }

  @Test
  void nothingIsLeftWhenTheClusterHasTheConnector() throws Exception {
    assertNothingIsLeft(List.of(DRIVER, Build.BUNDLE), List.of(JOB));
  }

  private void assertNothingIsLeft(List<Path> clusterJars, List<Path> jobJars) throws Exception {
    try (JdbcCatalog catalog = SqliteCatalogs.open(Sql.CATALOG, folder)) {
      Ids.fill(catalog.createTable(TableIdentifier.of("db", "source"), Ids.SCHEMA), 10, 20_000);
      Table target = catalog.createTable(TableIdentifier.of("db", "target"), Ids.SCHEMA);
      Properties options = new Properties();
      options.putAll(SqliteCatalogs.properties(folder));
      Path optionsFile = folder.resolve("catalog.properties");
      try (Writer writer = Files.newBufferedWriter(optionsFile)) {
        options.store(writer, null);
      }
      ChildJvm cluster = new ChildJvm(folder, "2.1", clusterJars);

      List<String> left =
          cluster.run(CycleJobs.class, "" + JOBS, ChildJvm.join(jobJars), optionsFile.toString());

      assertThat(left).isEmpty();
      assertThat(cluster.log()).doesNotContain("closed classloader", "NoClassDefFoundError");
      target.refresh();
      assertThat(target.snapshots()).hasSizeGreaterThanOrEqualTo(JOBS);
    }
  }
}
