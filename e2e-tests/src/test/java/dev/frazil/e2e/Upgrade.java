package dev.frazil.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.e2e.cluster.FlinkCluster;
import dev.frazil.e2e.cluster.FlinkInstallation;
import dev.frazil.testing.data.Reference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.services.s3.S3Client;

/**
 * Moves a SQL job from a released bundle to this one. Its name keeps it out of CI; {@code
 * e2e-tests/compare-release} runs it.
 */
class Upgrade {
  /** Flink finds the state of its own operator between the two tables by the job's shape. */
  private static final String JOB =
      """
      INSERT INTO lake.db.output /*+ OPTIONS(
        'flink-maintenance.rewrite.enabled' = 'true',
        'flink-maintenance.expire-snapshots.enabled' = 'true') */
      SELECT id, name FROM (
        SELECT *, ROW_NUMBER() OVER (PARTITION BY id ORDER BY PROCTIME()) AS n
        FROM lake.db.input /*+ OPTIONS(
          'streaming' = 'true', 'monitor-interval' = '300 ms',
          'starting-strategy' = 'TABLE_SCAN_THEN_INCREMENTAL') */)
      WHERE n = 1""";

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path folder;

  @Test
  @Timeout(900)
  void aSavepointOfTheReleaseRestores() throws Exception {
    try (S3Lake lake = S3Lake.start(folder)) {
      Table input = lake.createTable("input");
      Table output = lake.createTable("output");
      output.updateSpec().addField(Expressions.bucket("id", 2)).commit();
      output.updateProperties().set("write.distribution-mode", "hash").commit();

      Ids.fill(input, 3, 100);
      Path released = Path.of(System.getProperty("frazil.released.bundle"));
      String savepoint = runUntil(300, released, lake, output, Map.of());
      Reference.commit(input, Reference.write(input, Ids.rows(201, 500)));
      runUntil(500, Build.BUNDLE, lake, output, Map.of("execution.state-recovery.path", savepoint));

      output.refresh();
      assertThat(Ids.sortedIn(output)).isEqualTo(Ids.upTo(500));
    }
  }

  /** Runs the job on a new cluster until an id has landed, and returns a savepoint. */
  private String runUntil(
      long id, Path bundle, S3Lake lake, Table output, Map<String, String> settings)
      throws Exception {
    FlinkInstallation flink =
        Build.install(
                Files.createTempDirectory(folder, "cluster"),
                List.of(bundle, Build.jarOf(S3Client.class)))
            .withSettings(
                Map.of(
                    "taskmanager.numberOfTaskSlots", "2",
                    "parallelism.default", "2",
                    "execution.checkpointing.interval", "1 s"))
            .withSettings(settings);
    try (FlinkCluster cluster = new FlinkCluster(flink, 1)) {
      cluster.awaitTaskManagers();
      String job =
          FlinkCluster.jobsIn(flink.sql(Sql.createCatalog(lake.catalogOptions()), JOB)).get(0);
      cluster.await(
          "row " + id,
          () -> {
            output.refresh();
            return Ids.sortedIn(output).contains(id);
          });
      assertThat(cluster.failures(job)).isEmpty();
      return flink.stopWithSavepoint(job);
    }
  }
}
