package dev.frazil.flink.sink;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingLong;
import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.flink.sink.testing.Job;
import dev.frazil.flink.sink.testing.Lake;
import dev.frazil.testing.ChildJvm;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs in a JVM of its own, since the size of the heap is the point. */
class ManyPartitionsTest {
  @ParameterizedTest
  @CsvSource({"JDBC, false", "REST, false", "JDBC, true"})
  void oneWriterFillsFiveThousandPartitionsInHalfAGigabyte(
      Lake.Kind kind, boolean upserts, @TempDir Path folder) throws Exception {
    new ChildJvm(folder)
        .run(ManyPartitionsTest.class, folder.toString(), kind.name(), "" + upserts);
  }

  public static void main(String[] arguments) {
    Path folder = Path.of(arguments[0]);
    ChildJvm.exitAfter(
        () -> {
          try (Lake lake = new Lake(Lake.Kind.valueOf(arguments[1]), folder)) {
            writeAndCheck(lake, folder, Boolean.parseBoolean(arguments[2]));
          }
        });
  }

  private static void writeAndCheck(Lake lake, Path folder, boolean upserts) throws Exception {
    Table table = lake.create("events", Lake.SCHEMA, Lake.BY_PART, Map.of());
    StreamExecutionEnvironment environment = Job.environment(Job.checkpointed(folder, 1, 0));
    FrazilSink.forRowData(Lake.rows(environment.fromSequence(1, 1_000_000), 5000))
        .tableLoader(lake.loader(table))
        .equalityFieldColumns(upserts ? List.of("id") : List.of())
        .upsert(upserts)
        .append();
    Job.run(environment);

    List<DataFile> files = Lake.files(table);
    assertThat(Lake.snapshots(table)).hasSize(1);
    assertThat(table.currentSnapshot().summary()).containsEntry("total-delete-files", "0");
    assertThat(files.size()).isLessThanOrEqualTo(10_000);
    Map<Integer, Long> rows =
        files.stream()
            .collect(
                groupingBy(
                    file -> file.partition().get(0, Integer.class),
                    summingLong(DataFile::recordCount)));
    assertThat(rows.values()).hasSize(5000).containsOnly(200L);
  }
}
