package dev.frazil.flink.sink;

import static dev.frazil.flink.sink.testing.Job.eventually;
import static dev.frazil.flink.sink.testing.Lake.awaitIdsUpTo;
import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.flink.sink.testing.Feed;
import dev.frazil.flink.sink.testing.Job;
import dev.frazil.flink.sink.testing.Lake;
import dev.frazil.flink.sink.testing.RecordedMetrics;
import dev.frazil.testing.storage.Operation;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.metrics.Counter;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An ingest job that keeps its own table healthy. */
class MaintainedIngestTest {
  private static final int RETAINED_SNAPSHOTS = 5;
  private static final Map<String, String> EAGER_MAINTENANCE =
      Map.of(
          "flink-maintenance.rate-limit-seconds", "0",
          "flink-maintenance.lock-check-delay-seconds", "0",
          "flink-maintenance.rewrite.enabled", "true",
          "flink-maintenance.expire-snapshots.enabled", "true",
          "flink-maintenance.expire-snapshots.max-snapshot-age-seconds", "0",
          "flink-maintenance.expire-snapshots.retain-last", "" + RETAINED_SNAPSHOTS);

  @TempDir Path folder;
  private final Feed feed = new Feed(1);
  private Lake lake;
  private Table table;
  private StreamExecutionEnvironment environment;

  @BeforeEach
  void createTable() {
    lake = new Lake(Lake.Kind.JDBC, folder);
    table = lake.create("events");
    environment = Job.environment(Job.checkpointed(folder, 2, 0));
  }

  @AfterEach
  void closeLake() {
    lake.close();
  }

  private FrazilSink.Builder maintainedSink() {
    return lake.sink(feed.ids(environment), table).setAll(EAGER_MAINTENANCE);
  }

  private static long count(String task, String metric) {
    return RecordedMetrics.find(".taskName.%s.%s".formatted(task, metric), Counter.class).stream()
        .mapToLong(Counter::getCount)
        .sum();
  }

  private static long stateBytes(String checkpoint) throws IOException {
    return Files.size(Path.of(URI.create(checkpoint)).resolve("_metadata"));
  }

  @Test
  void fiveHundredCheckpointsLeaveFewFilesManifestsAndSnapshotsAndNoMoreState() throws Exception {
    maintainedSink().append();
    List<Long> stateSizes = new ArrayList<>();
    try (Job job = Job.start(environment)) {
      for (int checkpoint = 1; checkpoint <= 500; checkpoint++) {
        feed.send(10L * checkpoint);
        stateSizes.add(stateBytes(job.checkpoint()));
        Lake.awaitRows(table, 10L * checkpoint);
      }
      // Without maintenance there would be 1,000 files and 500 snapshots. What is left is at most
      // one compacted file, and the ten commits of two files that the next run waits for.
      eventually()
          .untilAsserted(
              () -> {
                assertThat(Lake.files(table)).hasSizeLessThanOrEqualTo(25);
                assertThat(table.currentSnapshot().allManifests(table.io()))
                    .hasSizeLessThanOrEqualTo(25);
                assertThat(Lake.snapshots(table)).hasSizeLessThanOrEqualTo(RETAINED_SNAPSHOTS + 11);
              });
      assertThat(feed.restarts()).isZero();
    }
    awaitIdsUpTo(table, 5_000);
    assertThat(Collections.max(stateSizes.subList(400, 500)))
        .isLessThanOrEqualTo(Collections.max(stateSizes.subList(0, 100)) + 64);
  }

  @Test
  void aCompactionThatHangsAndThenFailsHoldsUpNoCheckpoint() throws Exception {
    CountDownLatch answer = new CountDownLatch(1);
    lake.storage().on(Operation.OPEN, ".parquet").holdUntil(answer);
    lake.storage().on(Operation.READ, ".parquet").fail();
    maintainedSink()
        .set("frazil.io.retries", "0")
        .set("flink-maintenance.rewrite.schedule.commit-count", "3")
        .append();
    try (Job job = Job.start(environment)) {
      for (int checkpoint = 1; checkpoint <= 6; checkpoint++) {
        feed.send(10L * checkpoint);
        job.checkpoint();
        Lake.awaitRows(table, 10L * checkpoint);
        if (checkpoint == 3) {
          eventually().until(() -> !lake.storage().calls(Operation.OPEN, ".parquet").isEmpty());
        }
      }

      answer.countDown();
      eventually().until(() -> count("RewriteDataFiles.taskIndex.0", "failedTasks") > 0);
      feed.send(70);
      job.stop(folder.resolve("savepoints"), true);
    }
    awaitIdsUpTo(table, 70);
  }

  @Test
  void orphanRemovalSparesFilesThatWaitForTheirCheckpoint() throws Exception {
    maintainedSink()
        .set("target-file-size-bytes", "1")
        .set("flink-maintenance.delete-orphan-files.enabled", "true")
        .set("flink-maintenance.delete-orphan-files.min-age-seconds", "0")
        .set("flink-maintenance.delete-orphan-files.schedule.interval-second", "0")
        .set("flink-maintenance.rewrite.enabled", "false")
        .append();
    Path orphan = Path.of(table.location().replaceFirst("^file:(//)?", ""), "orphan.parquet");
    Files.setLastModifiedTime(Files.writeString(orphan, "stray"), FileTime.fromMillis(0));
    try (Job job = Job.start(environment)) {
      feed.send(10);
      job.checkpoint();
      eventually().until(() -> Files.notExists(orphan));

      int filesBefore = lake.storage().calls(Operation.CLOSE_WRITE, ".parquet").size();
      feed.send(10_000);
      eventually()
          .until(
              () -> lake.storage().calls(Operation.CLOSE_WRITE, ".parquet").size() > filesBefore);
      // A removal that starts now would take these files by their age alone.
      long oldEnough = System.currentTimeMillis() + 2_500;
      eventually().until(() -> System.currentTimeMillis() > oldEnough);
      long removals = count("DeleteOrphanFiles.taskIndex.2", "succeededTasks");
      eventually()
          .until(() -> count("DeleteOrphanFiles.taskIndex.2", "succeededTasks") >= removals + 2);

      job.checkpoint();
      awaitIdsUpTo(table, 10_000);
    }
  }

  @Test
  void theRateLimitHoldsADueTaskBackAndIsCounted() throws Exception {
    maintainedSink()
        .set("flink-maintenance.rate-limit-seconds", "3600")
        .set("flink-maintenance.rewrite.schedule.commit-count", "1")
        .append();

    try (Job job = Job.start(environment)) {
      feed.send(10);
      job.checkpoint();
      awaitIdsUpTo(table, 10);

      eventually()
          .until(
              () ->
                  RecordedMetrics.find(".rateLimiterTriggered", Counter.class).get(0).getCount()
                      == 1);
      assertThat(count("RewriteDataFiles.taskIndex.0", "triggered")).isZero();
    }
  }

  @Test
  void aBatchJobCompactsAfterItsCommit() throws Exception {
    StreamExecutionEnvironment batch =
        Job.environment(Job.plain(2)).setRuntimeMode(RuntimeExecutionMode.BATCH);
    lake.sink(batch.fromSequence(1, 100).rebalance(), table)
        .set("compaction-enabled", "true")
        .set("flink-maintenance.rewrite.min-input-files", "2")
        .writeParallelism(2)
        .append();

    Job.run(batch);

    awaitIdsUpTo(table, 100);
    assertThat(Lake.files(table)).hasSize(1);
    assertThat(table.currentSnapshot().operation()).isEqualTo("replace");
  }

  @Test
  void maintenanceCanBeTurnedOffAcrossASavepoint() throws Exception {
    maintainedSink().append();
    String savepoint;
    try (Job job = Job.start(environment)) {
      feed.send(10);
      job.checkpoint();
      savepoint = job.stop(folder.resolve("savepoints"), false);
    }
    StreamExecutionEnvironment next = Job.environment(Job.checkpointed(folder, 3, 0));
    lake.sink(feed.ids(next), table).append();
    try (Job job = Job.restore(next, savepoint)) {
      feed.send(20);
      job.checkpoint();
      awaitIdsUpTo(table, 20);
    }
  }
}
