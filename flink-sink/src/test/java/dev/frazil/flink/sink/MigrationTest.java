package dev.frazil.flink.sink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.flink.sink.testing.Feed;
import dev.frazil.flink.sink.testing.Job;
import dev.frazil.flink.sink.testing.Lake;
import dev.frazil.testing.ChildJvm;
import dev.frazil.testing.catalog.SqliteCatalogs;
import dev.frazil.testing.storage.ProbedFileIO;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.data.RowData;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.flink.CatalogLoader;
import org.apache.iceberg.flink.TableLoader;
import org.apache.iceberg.flink.sink.FlinkSink;
import org.apache.iceberg.flink.sink.IcebergSink;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Follows the documented steps for moving a job over from both of Iceberg's own Flink sinks. */
class MigrationTest {
  private static final String SAVEPOINT_FILE = "savepoint.txt";

  @Test
  void aStoppedJobGoesOnWithNoLossAndNoDuplicates(@TempDir Path folder) throws Exception {
    try (Lake lake = new Lake(Lake.Kind.JDBC, folder)) {
      List<Table> tables = List.of(lake.create("flink_sink"), lake.create("iceberg_sink"));
      new ChildJvm(folder)
          .withJarFirst(Path.of(System.getProperty("iceberg.connector.jar")))
          .run(OldJob.class, folder.toString());
      tables.forEach(table -> assertThat(Lake.ids(table)).isEqualTo(Lake.range(1, 200)));

      Feed feed = new Feed(1);
      StreamExecutionEnvironment environment = Job.environment(Job.checkpointed(folder, 2, 0));
      DataStream<Long> ids = feed.ids(environment);
      tables.forEach(table -> lake.sink(ids, table).append());
      String savepoint = Files.readString(folder.resolve(SAVEPOINT_FILE));
      try (Job job = Job.restoreWhatMatches(environment, savepoint)) {
        feed.send(300);
        job.checkpoint();
        tables.forEach(table -> Lake.awaitIdsUpTo(table, 300));
      }
    }
  }

  /** Writes ids 1 to 200, and stops with the second half not yet in any checkpoint. */
  public static final class OldJob {
    public static void main(String[] arguments) {
      ChildJvm.exitAfter(() -> run(Path.of(arguments[0])));
    }

    private static void run(Path folder) throws Exception {
      Feed feed = new Feed(1);
      StreamExecutionEnvironment environment = Job.environment(Job.checkpointed(folder, 2, 0));
      DataStream<RowData> rows = Lake.rows(feed.ids(environment), 3);
      Map<String, String> properties = SqliteCatalogs.properties(folder);
      properties.put(CatalogProperties.FILE_IO_IMPL, ProbedFileIO.class.getName());
      CatalogLoader catalog =
          CatalogLoader.custom(
              "lake", properties, new Configuration(false), JdbcCatalog.class.getName());
      FlinkSink.forRowData(rows)
          .tableLoader(TableLoader.fromCatalog(catalog, TableIdentifier.of("db", "flink_sink")))
          .append();
      IcebergSink.forRowData(rows)
          .tableLoader(TableLoader.fromCatalog(catalog, TableIdentifier.of("db", "iceberg_sink")))
          .append();

      try (Job job = Job.start(environment)) {
        feed.send(100);
        job.checkpoint();
        feed.send(200);
        Files.writeString(
            folder.resolve(SAVEPOINT_FILE), job.stop(folder.resolve("savepoints"), false));
      }
    }
  }
}
