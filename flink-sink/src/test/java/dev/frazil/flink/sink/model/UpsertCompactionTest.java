package dev.frazil.flink.sink.model;

import static dev.frazil.flink.sink.testing.Job.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.flink.internal.types.FlinkTypes;
import dev.frazil.flink.maintenance.internal.plan.Report;
import dev.frazil.flink.sink.FrazilSink;
import dev.frazil.flink.sink.testing.Feed;
import dev.frazil.flink.sink.testing.Job;
import dev.frazil.flink.sink.testing.Lake;
import dev.frazil.flink.sink.testing.Readers;
import dev.frazil.flink.sink.testing.RecordedMetrics;
import dev.frazil.testing.data.Reference;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import org.apache.flink.metrics.Counter;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.types.RowKind;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compaction beside a job that upserts, and that may not restart. */
class UpsertCompactionTest {
  private static final InternalTypeInfo<RowData> ROWS =
      InternalTypeInfo.of(FlinkTypes.toFlink(History.KEYED));

  @TempDir Path folder;
  private final Feed feed = new Feed(0);
  private Lake lake;
  private Table table;

  @BeforeEach
  void openLake() {
    lake = new Lake(Lake.Kind.JDBC, folder);
  }

  @AfterEach
  void closeLake() {
    lake.close();
  }

  private FrazilSink.Builder sink(DataStream<RowData> rows, int format) {
    table =
        lake.create(
            "keyed",
            History.KEYED,
            PartitionSpec.unpartitioned(),
            Map.of("format-version", "" + format));
    return FrazilSink.forRowData(rows)
        .tableLoader(lake.loader(table))
        .set("upsert-enabled", "true");
  }

  private long count(String operation) {
    return Lake.snapshots(table).stream().filter(one -> one.operation().equals(operation)).count();
  }

  private static long metric(String name) {
    return RecordedMetrics.find(name, Counter.class).stream().mapToLong(Counter::getCount).sum();
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void aCompactionPlannedTwoCommitsAgoLandsAndLosesNoUpdate(int format) throws Exception {
    StreamExecutionEnvironment environment = Job.environment(Job.checkpointed(folder, 2, 0));
    sink(
            feed.ids(environment)
                .map(
                    id ->
                        new Changes.Row(1 + id % 1_000, "" + (1 + id / 1_000), 0)
                            .as(RowKind.INSERT),
                    ROWS),
            format)
        .append();

    try (Job job = Job.start(environment)) {
      Supplier<Report> compaction = null;
      for (int value = 1; value <= 20; value++) {
        long commits = value;
        feed.send(1_000L * value - 1);
        job.checkpoint();
        eventually().until(() -> Lake.snapshots(table).size() - count("replace") == commits);
        if (value == 10) {
          compaction = Compactors.frazil(lake.loader(table));
        } else if (value == 12) {
          assertThat(compaction.get().failures()).isEmpty();
          assertThat(Lake.files(table)).hasSize(1 + 2 * 2);
          assertThat(Reference.read(table)).hasSize(1_000).allMatch(row -> row.get(1).equals("12"));
        }
      }
    }

    assertThat(Lake.ids(table)).isEqualTo(Lake.range(1, 1_000));
    assertThat(Reference.read(table)).allMatch(row -> row.get(1).equals("20"));
  }

  /** Checkpoints follow each other with no pause, and each deletes from the compacted file. */
  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void underSteadyRandomUpsertsCompactionLandsAndFilesStayFew(int format) throws Exception {
    int changesPerCheckpoint = 60;
    int most = 100_000;
    Changes changes = new Changes(new Random(format), most, 400, false);
    StreamExecutionEnvironment environment = Job.environment(Job.checkpointed(folder, 2, 0));
    sink(feed.ids(environment).flatMap(changes, ROWS), format)
        .set("flink-maintenance.rewrite.enabled", "true")
        .set("flink-maintenance.rewrite.schedule.commit-count", "5")
        .set("flink-maintenance.rate-limit-seconds", "0")
        .set("flink-maintenance.lock-check-delay-seconds", "0")
        .append();
    String task = ".RewriteDataFiles.taskIndex.0.";

    long sent = 10_000;
    try (Job job = Job.start(environment)) {
      while (metric(task + "succeededTasks") + metric(task + "failedTasks") < 6) {
        sent += changesPerCheckpoint;
        assertThat(sent).as("changes sent while waiting for compactions").isLessThan(most);
        feed.send(sent);
        job.checkpoint();
      }
      assertThat(metric(task + "failedTasks")).isZero();
      long last = sent;
      List<String> expected = changes.rowsAfter(id -> id <= last);
      // What is left is the compacted file, and the commits of two files that the next run awaits.
      eventually()
          .untilAsserted(
              () -> {
                assertThat(Lake.files(table)).hasSizeLessThanOrEqualTo(1 + 4 * 2);
                Snapshot now = table.currentSnapshot();
                assertThat(Integer.parseInt(now.summary().get("total-delete-files")))
                    .isLessThanOrEqualTo(1 + 4 * 2);
                assertThat(Readers.iceberg(table, now.snapshotId())).isEqualTo(expected);
              });
    }

    assertThat(count("replace")).isGreaterThanOrEqualTo(6);
    assertThat(Lake.snapshots(table))
        .as("compactions that carried deletes over")
        .anyMatch(
            one ->
                one.operation().equals("replace")
                    && one.summary().containsKey("added-delete-files"));
  }
}
