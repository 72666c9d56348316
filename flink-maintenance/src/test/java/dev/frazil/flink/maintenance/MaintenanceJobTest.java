package dev.frazil.flink.maintenance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.frazil.testing.Loopback;
import dev.frazil.testing.storage.Operation;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.runtime.jobgraph.JobType;
import org.apache.flink.runtime.testutils.MiniClusterResourceConfiguration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.test.junit5.MiniClusterExtension;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.util.ThreadPools;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class MaintenanceJobTest extends MaintainedTable {
  @RegisterExtension
  static final MiniClusterExtension CLUSTER =
      new MiniClusterExtension(
          new MiniClusterResourceConfiguration.Builder()
              .setConfiguration(Configuration.fromMap(Loopback.FLINK_SETTINGS))
              .setNumberSlotsPerTaskManager(2)
              .build());

  private StreamExecutionEnvironment env;

  @BeforeEach
  void fillTable() {
    create(PartitionSpec.builderFor(SCHEMA).identity("part").build(), 2);
    appendCommits(5);
    env = StreamExecutionEnvironment.getExecutionEnvironment().setParallelism(2);
  }

  private FrazilMaintenance.Builder maintenance() {
    return FrazilMaintenance.forTable(env, loader())
        .set("flink-maintenance.rewrite.enabled", "true")
        .set("flink-maintenance.expire-snapshots.enabled", "true")
        .set("flink-maintenance.expire-snapshots.max-snapshot-age-seconds", "0")
        .set("frazil.io.retries", "0");
  }

  @Test
  void aBatchJobRunsEachTaskOnce() throws Exception {
    Files.writeString(root().resolve("data/orphan.parquet"), "stray");
    makeAllFilesOld();
    env.setRuntimeMode(RuntimeExecutionMode.BATCH);
    maintenance().set("flink-maintenance.delete-orphan-files.enabled", "true").append();

    env.execute();

    assertThat(snapshotCount()).isEqualTo(1);
    assertThat(stored(".parquet")).hasSize(2);
    assertThat(ids()).isEqualTo(range(1, 50));
    assertThat(probe.calls()).allMatch(call -> call.thread().startsWith("frazil-io-"));
  }

  @Test
  void noTaskNeedsIcebergsStaticThreadsWhichWouldOutliveTheJob() throws Exception {
    env.setRuntimeMode(RuntimeExecutionMode.BATCH);
    maintenance().set("flink-maintenance.delete-orphan-files.enabled", "true").append();
    CountDownLatch release = new CountDownLatch(1);
    List<Future<Boolean>> occupied = new ArrayList<>();
    for (int i = 0; i < ThreadPools.WORKER_THREAD_POOL_SIZE; i++) {
      occupied.add(ThreadPools.getWorkerPool().submit(() -> release.await(20, TimeUnit.SECONDS)));
    }

    try {
      env.execute();
      assertThat(occupied).noneMatch(Future::isDone);
    } finally {
      release.countDown();
    }
    assertThat(files()).hasSize(2);
  }

  @Test
  void theAutomaticRuntimeModeChoosesStreaming() {
    env.setRuntimeMode(RuntimeExecutionMode.AUTOMATIC);
    maintenance().append();

    assertThat(env.getStreamGraph().getJobType()).isEqualTo(JobType.STREAMING);
  }

  @Test
  void whatWouldHaveNoEffectIsRefused() {
    table.manageSnapshots().createTag("v1", table.currentSnapshot().snapshotId()).commit();

    assertThatThrownBy(maintenance().set("branch", "mian")::append)
        .hasMessageContaining("no branch 'mian'");
    assertThatThrownBy(maintenance().set("branch", "v1")::append)
        .hasMessageContaining("no branch 'v1'");
    assertThatThrownBy(maintenance().set("target-file-size-bytes", "1000")::append)
        .hasMessageContaining("[target-file-size-bytes] do not apply to maintaining");
  }

  @Test
  void aBatchJobFailsIfATaskDoes() {
    probe.on(Operation.CREATE, ".parquet").fail();
    env.setRuntimeMode(RuntimeExecutionMode.BATCH);
    maintenance().append();

    assertThatThrownBy(env::execute).hasStackTraceContaining("RewriteDataFiles failed");
  }

  @Test
  void aStreamingJobKeepsToItsScheduleAndOutlivesAFailedRun() throws Exception {
    probe.on(Operation.CREATE, ".parquet").times(1).fail();
    maintenance()
        .set("flink-maintenance.rate-limit-seconds", "0")
        .set("flink-maintenance.lock-check-delay-seconds", "0")
        .set("flink-maintenance.rewrite.schedule.commit-count", "5")
        .set("flink-maintenance.expire-snapshots.schedule.commit-count", "10")
        .append();
    JobClient job = env.executeAsync();
    try {
      await().until(() -> !probe.calls(Operation.DELETE, ".parquet").isEmpty());
      assertThat(files()).hasSize(10);
      assertThat(snapshotCount()).isEqualTo(5);

      appendCommits(5);

      await().until(() -> snapshotCount() == 1);
      assertThat(files()).hasSize(2);
      assertThat(ids()).isEqualTo(range(1, 100));
      assertThat(job.getJobStatus().get()).isEqualTo(JobStatus.RUNNING);
    } finally {
      job.cancel().get();
    }
    await().until(() -> job.getJobStatus().get() == JobStatus.CANCELED);
  }
}
