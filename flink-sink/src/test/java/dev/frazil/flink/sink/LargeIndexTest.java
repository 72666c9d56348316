package dev.frazil.flink.sink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.flink.sink.testing.Job;
import dev.frazil.flink.sink.testing.Lake;
import dev.frazil.flink.sink.testing.RecordedMetrics;
import dev.frazil.testing.ChildJvm;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs in a JVM of its own, since the size of the heap is the point. */
class LargeIndexTest {
  private static final long KEYS = 4_000_000;

  @Test
  void theIndexExceedsTheHeap(@TempDir Path folder) throws Exception {
    new ChildJvm(folder).options("-Xmx192m").run(LargeIndexTest.class, folder.toString());
  }

  public static void main(String[] arguments) {
    Path folder = Path.of(arguments[0]);
    ChildJvm.exitAfter(
        () -> {
          try (Lake lake = new Lake(Lake.Kind.JDBC, folder)) {
            Table table =
                lake.create(
                    "events",
                    Lake.SCHEMA,
                    PartitionSpec.unpartitioned(),
                    Map.of("format-version", "3"));
            run(lake, table, folder, 1, KEYS, List.of());
            run(lake, table, folder, KEYS - 99_999, KEYS + 100_000, List.of("name"));

            assertThat(
                    (Long)
                        RecordedMetrics.find(".frazil.upsert.indexBytes", Gauge.class)
                            .get(0)
                            .getValue())
                .isGreaterThan(Runtime.getRuntime().maxMemory());
            table.refresh();
            assertThat(table.currentSnapshot().summary())
                .containsEntry("total-records", "" + (KEYS + 200_000))
                .containsEntry("total-position-deletes", "100000")
                .containsEntry("frazil.upsert.searched-files", "0");
          }
        });
  }

  private static void run(
      Lake lake, Table table, Path folder, long first, long last, List<String> key)
      throws Exception {
    Configuration config = Job.checkpointed(folder, 1, 0);
    config.setString("frazil.write.memory-budget", "16mb");
    StreamExecutionEnvironment environment = Job.environment(config);
    lake.sink(environment.fromSequence(first, last), table).equalityFieldColumns(key).append();
    Job.run(environment);
  }
}
