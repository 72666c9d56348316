package dev.frazil.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.e2e.cluster.FlinkCluster;
import dev.frazil.e2e.cluster.FlinkInstallation;
import dev.frazil.e2e.cluster.Program;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.services.s3.S3Client;

/** A real cluster on JDK 21 that has nothing of Frazil's, so that each job brings the bundle. */
@Tag("services")
class BundleWithJobIT {
  private static final Path AWS = Build.jarOf(S3Client.class);

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  static Path folder;

  @AutoClose static S3Lake lake;
  @AutoClose static FlinkCluster cluster;
  private static FlinkInstallation flink;

  @BeforeAll
  static void start() throws IOException {
    flink =
        Build.install(folder, List.of())
            .withJava(Program.installed("FRAZIL_JDK21"))
            .withSettings(Map.of("taskmanager.numberOfTaskSlots", "2"));
    cluster = new FlinkCluster(flink, 1);
    lake = S3Lake.start(folder);
    Ids.fill(lake.createTable("original"), 3, 100);
    cluster.awaitTaskManagers();
    assertThat(cluster.get("/jobmanager/environment").at("/jvm/version").asText()).contains(" 21/");
  }

  @Test
  void inTheJobsJar() throws Exception {
    Table copy = lake.createTable("by_job");

    CopyJobJar.withBundle(folder, List.of(AWS)).run(flink, lake, "db.original", "db.by_job");

    copy.refresh();
    assertThat(Ids.sortedIn(copy)).isEqualTo(Ids.upTo(300));
  }

  @Test
  void throughAddJar() throws Exception {
    Table copy = lake.createTable("by_sql");

    String output =
        flink.sql(
            "ADD JAR '" + Build.BUNDLE + "'",
            "ADD JAR '" + AWS + "'",
            Sql.createCatalog(lake.catalogOptions()),
            "SET 'execution.runtime-mode' = 'batch'",
            "SET 'table.dml-sync' = 'true'",
            "INSERT INTO lake.db.by_sql SELECT * FROM lake.db.original",
            "SELECT SUM(id) AS total FROM lake.db.by_sql");

    assertThat(FlinkInstallation.rowsIn(output)).containsExactly("total", "45150");
    copy.refresh();
    assertThat(Ids.sortedIn(copy)).isEqualTo(Ids.upTo(300));
  }
}
