package dev.frazil.flink.sink;

import static dev.frazil.flink.sink.testing.Job.eventually;
import static dev.frazil.flink.sink.testing.Lake.awaitIdsUpTo;
import static dev.frazil.flink.sink.testing.Lake.awaitRows;
import static dev.frazil.flink.sink.testing.Lake.range;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.frazil.flink.sink.testing.Feed;
import dev.frazil.flink.sink.testing.Job;
import dev.frazil.flink.sink.testing.Lake;
import dev.frazil.testing.data.Reference;
import dev.frazil.testing.storage.Operation;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DistributionMode;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Real jobs that fail, restore and rescale, on each kind of catalog. */
@ParameterizedClass
@EnumSource(Lake.Kind.class)
class RecoveryTest {
  @Parameter Lake.Kind kind;
  @TempDir Path folder;
  private Lake lake;
  private Table table;
  private Feed feed;

  @BeforeEach
  void createTable() {
    lake = new Lake(kind, folder);
    table = lake.create("events");
    feed = new Feed(1);
  }

  @AfterEach
  void closeLake() {
    lake.close();
  }

  private StreamExecutionEnvironment ingest(int parallelism, int restarts) {
    StreamExecutionEnvironment environment =
        Job.environment(Job.checkpointed(folder, parallelism, restarts));
    lake.sink(feed.ids(environment), table).append();
    return environment;
  }

  /** Otherwise the committer settles an unknown outcome itself. */
  private void failJobsOnUnknownOutcomes() {
    table.updateProperties().set(TableProperties.COMMIT_NUM_RETRIES, "0").commit();
  }

  @Test
  void aJobThatFailsWhileWritingGivesEveryRowOnce() throws Exception {
    table.updateProperties().set(TableProperties.WRITE_TARGET_FILE_SIZE_BYTES, "4096").commit();
    try (Job job = Job.start(ingest(2, 2))) {
      feed.send(10_000);
      feed.crash();
      feed.send(10_000);
      job.checkpoint();
      feed.send(20_000);
      feed.crash();
      feed.send(30_000);
      job.checkpoint();

      awaitIdsUpTo(table, 30_000);
      assertThat(lake.storage().calls(Operation.CREATE, ".parquet"))
          .as("files started, the abandoned ones included")
          .hasSizeGreaterThan(Lake.files(table).size());
    }
  }

  @Test
  void aFreshStartUnderTheSameJobIdLosesNothing() throws Exception {
    JobID id = new JobID();
    try (Job job = Job.startAs(id, ingest(1, 0), null)) {
      for (int last = 50; last <= 1000; last += 50) {
        feed.send(last);
        job.checkpoint();
      }
      awaitRows(table, 1000);
    }
    feed = new Feed(1001);
    try (Job job = Job.startAs(id, ingest(1, 0), null)) {
      for (int last = 1050; last <= 1100; last += 50) {
        feed.send(last);
        job.checkpoint();
        awaitIdsUpTo(table, last);
      }
    }
    assertThat(table.currentSnapshot().summary())
        .containsEntry("flink.job-id", id.toHexString())
        .hasEntrySatisfying(
            "flink.max-committed-checkpoint-id",
            checkpoint -> assertThat(Long.parseLong(checkpoint)).isLessThan(20));
  }

  @Test
  void unalignedCheckpointsSurviveOneThatTimesOut() throws Exception {
    table.updateSpec().addField("part").commit();
    Configuration config = Job.checkpointed(folder, 4, 1);
    config.setString("execution.checkpointing.unaligned.enabled", "true");
    config.setString("execution.checkpointing.timeout", "2s");
    config.setString("execution.checkpointing.tolerable-failed-checkpoints", "1000");
    StreamExecutionEnvironment environment = Job.environment(config);
    lake.sink(feed.ids(environment), table).distributionMode(DistributionMode.HASH).append();
    StreamGraph graph = environment.getStreamGraph(false);
    for (StreamNode node : graph.getStreamNodes()) {
      String name = node.getOperatorName();
      if (!node.getInEdges().isEmpty() && !name.equals("Map")) {
        assertThat(node.getInEdges().get(0).supportsUnalignedCheckpoints())
            .as(name)
            .isEqualTo(name.endsWith("Writer"));
      }
    }

    lake.storage().on(Operation.CLOSE_WRITE, ".avro").delay(Duration.ofMillis(20));
    try (Job job = Job.start(environment)) {
      feed.send(30_000);
      job.checkpoint();
      CountDownLatch release = new CountDownLatch(1);
      lake.storage().on(call -> call.path().contains("frazil-staged")).holdUntil(release);
      feed.send(60_000);
      assertThat(job.tryCheckpoint()).as("the checkpoint whose staging hangs").isNull();
      release.countDown();
      feed.allow(100_000);
      job.checkpoint();
      feed.crash();
      feed.send(100_000);
      eventually()
          .until(
              () -> {
                job.checkpoint();
                return Lake.files(table).stream().mapToLong(DataFile::recordCount).sum() >= 100_000;
              });
      awaitIdsUpTo(table, 100_000);
    }
  }

  @Test
  void aCommitThatLandsWhileTheRestoredJobRetriesItIsNotRepeated() throws Exception {
    failJobsOnUnknownOutcomes();
    Lake.HeldCommit held = lake.holdNextCommit(table);
    AtomicBoolean landedLate = new AtomicBoolean();
    // The second manifest list is the restored job's, written after its look at the table.
    lake.storage()
        .on(call -> call.operation() == Operation.CREATE && call.path().contains("/snap-"))
        .after(1)
        .times(1)
        .run(call -> landedLate.set(held.apply().getAsBoolean()));
    try (Job job = Job.start(ingest(2, 1))) {
      feed.send(100);
      job.checkpoint();
      eventually().until(() -> feed.restarts() == 1);
      job.checkpoint();
      assertThat(landedLate).isTrue();
    }
    assertThat(Lake.ids(table)).isEqualTo(range(1, 100));
    assertThat(Lake.snapshots(table)).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aCommitWhoseReplyIsLostIsNotRepeated(boolean failsOver) throws Exception {
    if (failsOver) {
      failJobsOnUnknownOutcomes();
    }
    BooleanSupplier lost = lake.loseNextReply(table);
    try (Job job = Job.start(ingest(2, failsOver ? 1 : 0))) {
      feed.send(100);
      job.checkpoint();
      eventually().until(() -> lost.getAsBoolean() && feed.restarts() == (failsOver ? 1 : 0));
      feed.send(200);
      job.checkpoint();
      awaitIdsUpTo(table, 200);
    }
    assertThat(Lake.snapshots(table)).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aRestoreKnowsItsLastCommitAfterThatSnapshotHasExpired(boolean replyLost) throws Exception {
    failJobsOnUnknownOutcomes();
    String checkpoint;
    try (Job job = Job.start(ingest(2, 0))) {
      feed.send(200);
      job.checkpoint();
      awaitRows(table, 200);
      if (replyLost) {
        lake.loseNextReply(table);
      }
      feed.send(300);
      checkpoint = job.checkpoint();
      awaitRows(table, 300);
    }
    RewriteFiles compaction = table.newRewrite();
    Lake.files(table).forEach(compaction::deleteFile);
    Reference.write(table, Reference.read(table)).forEach(compaction::addFile);
    compaction.commit();
    table.expireSnapshots().expireOlderThan(Long.MAX_VALUE).retainLast(1).commit();
    assertThat(Lake.snapshots(table)).hasSize(1);

    try (Job job = Job.restore(ingest(2, 0), checkpoint)) {
      feed.send(400);
      job.checkpoint();
      awaitIdsUpTo(table, 400);
    }

    table = lake.create("other");
    try (Job job = Job.restore(ingest(2, 0), checkpoint)) {
      assertThatThrownBy(job::awaitEnd)
          .rootCause()
          .hasMessageContainingAll("lake.db.events", "lake.db.other", "uid-suffix");
    }
    assertThat(Lake.snapshots(table)).isEmpty();
  }

  @Test
  void rewindingToAnOlderSavepointReplaysAndDropsNothing() throws Exception {
    JobID id = new JobID();
    String savepoint;
    try (Job job = Job.startAs(id, ingest(2, 0), null)) {
      job.checkpoint();
      feed.send(100);
      savepoint = job.savepoint(folder.resolve("savepoints"));
      for (int last = 120; last <= 300; last += 20) {
        feed.send(last);
        job.checkpoint();
      }
      awaitIdsUpTo(table, 300);
    }
    feed.allow(100);
    try (Job job = Job.startAs(id, ingest(2, 1), savepoint)) {
      for (int last = 200; last <= 400; last += 100) {
        feed.send(last);
        if (last == 300) {
          feed.crash();
          feed.send(last);
        }
        job.checkpoint();
        awaitRows(table, 200 + last);
      }
    }
    List<Long> expected =
        Stream.concat(range(1, 400).stream(), range(101, 300).stream()).sorted().toList();
    assertThat(Lake.ids(table)).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aNewJobOfAnotherParallelismSettlesTheRestoredCommit(boolean hadLanded) throws Exception {
    failJobsOnUnknownOutcomes();
    if (hadLanded) {
      lake.loseNextReply(table);
    } else {
      lake.holdNextCommit(table);
    }
    String checkpoint;
    try (Job job = Job.start(ingest(2, 0))) {
      feed.send(100);
      checkpoint = job.checkpoint();
      assertThatThrownBy(job::awaitEnd).hasStackTraceContaining("CommitStateUnknownException");
    }
    assertThat(Lake.snapshots(table)).hasSize(hadLanded ? 1 : 0);

    try (Job job = Job.restore(ingest(3, 0), checkpoint)) {
      feed.send(200);
      job.checkpoint();
      awaitIdsUpTo(table, 200);
    }
  }

  @Test
  void checkpointsMakeFewFilesAndIdleOnesFewSnapshots() throws Exception {
    table = lake.create("parts", Lake.SCHEMA, Lake.BY_PART, Map.of());
    StreamExecutionEnvironment environment = Job.environment(Job.checkpointed(folder, 4, 0));
    lake.sink(feed.ids(environment), table).distributionMode(DistributionMode.HASH).append();
    try (Job job = Job.start(environment)) {
      for (int last = 300; last <= 3000; last += 300) {
        feed.send(last);
        job.checkpoint();
      }
      for (int idle = 0; idle < 100; idle++) {
        job.checkpoint();
      }
      job.stop(folder.resolve("savepoints"), false);
    }
    assertThat(Lake.ids(table)).isEqualTo(range(1, 3000));
    assertThat(Lake.files(table)).hasSize(30).allMatch(file -> file.recordCount() == 100);
    assertThat(Lake.snapshots(table)).hasSize(10 + 10);
    assertThat(table.properties().keySet()).filteredOn(key -> key.startsWith("frazil.")).hasSize(1);
    assertThat(lake.storage().calls(Operation.DELETE, ".avro"))
        .filteredOn(call -> call.path().contains("frazil-staged"))
        .hasSize(10);
  }
}
