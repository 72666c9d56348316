package dev.frazil.flink.source;

import static dev.frazil.flink.source.Warehouse.append;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.frazil.testing.storage.Operation;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.common.state.CheckpointListener;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.CheckpointingMode;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.table.data.RowData;
import org.apache.flink.test.junit5.InjectMiniCluster;
import org.apache.flink.test.junit5.MiniClusterExtension;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class UnalignedCheckpointTest {
  private static final CompletableFuture<Void> BUSY = new CompletableFuture<>();
  private static final CompletableFuture<Void> TRIGGERED = new CompletableFuture<>();
  private static final CompletableFuture<Void> RELEASED = new CompletableFuture<>();
  private static final AtomicBoolean HAS_FAILED = new AtomicBoolean();

  @RegisterExtension static final MiniClusterExtension CLUSTER = Jobs.cluster(new Configuration());
  @RegisterExtension final Warehouse warehouse = new Warehouse();

  /** Has a split and then a checkpoint wait for a busy reader, and restores that checkpoint. */
  @Test
  void aSplitOnItsWayToAReaderIsNotLost(@InjectMiniCluster MiniCluster cluster) throws Exception {
    ChangeRecorder.reset();
    Table table = warehouse.create("t");
    warehouse.create("idle");
    append(table, 1, 1);
    StreamExecutionEnvironment env =
        Jobs.environment(Jobs.restarting().set(CheckpointingOptions.ENABLE_UNALIGNED, true))
            .setParallelism(1)
            .enableCheckpointing(Duration.ofDays(365).toMillis());
    ChangeRecorder.attach(follow("t").buildStream(env).map(new BusyThenFailing()));
    follow("idle").buildStream(env).map(new TriggerWitness()).sinkTo(new DiscardingSink<>());
    JobClient job = env.executeAsync();

    try {
      Jobs.await(job, BUSY::isDone);
      append(table, 2, 2);
      append(table, 3, 3);
      // Planning takes up the third snapshot only when the second one's split has been sent.
      String third = table.currentSnapshot().manifestListLocation();
      Jobs.await(job, () -> !warehouse.probe().calls(Operation.OPEN, third).isEmpty());
      Jobs.await(job, () -> TRIGGERED.isDone() || hasCheckpointed(cluster, job));
    } finally {
      RELEASED.complete(null);
    }
    Jobs.await(job, HAS_FAILED::get);
    Jobs.await(
        job, () -> hasCheckpointed(cluster, job) && ChangeRecorder.committed().contains("3"));

    job.cancel().get();
    assertThat(ChangeRecorder.committed()).containsExactly("1", "2", "3");
  }

  @Test
  void checkpointsThatWouldRestoreToWrongRowsAreRefused() {
    append(warehouse.create("t"), 1, 1);
    Configuration once = Configuration.fromMap(Map.of("restart-strategy.type", "none"));
    StreamExecutionEnvironment unaligned = Jobs.environment(once).enableCheckpointing(1000);
    unaligned.getCheckpointConfig().enableUnalignedCheckpoints();
    StreamExecutionEnvironment atLeastOnce =
        Jobs.environment(once).enableCheckpointing(1000, CheckpointingMode.AT_LEAST_ONCE);

    unaligned
        .fromSource(warehouse.source("t").build(), WatermarkStrategy.noWatermarks(), "t")
        .sinkTo(new DiscardingSink<>());
    follow("t").changelog().buildStream(atLeastOnce).sinkTo(new DiscardingSink<>());

    assertThatThrownBy(unaligned::execute)
        .hasStackTraceContaining("Set 'execution.checkpointing.aligned-checkpoint-timeout'");
    assertThatThrownBy(atLeastOnce::execute)
        .hasStackTraceContaining("Set 'execution.checkpointing.mode'");
  }

  /** Asks for a checkpoint, and waits until it has ended or the busy reader holds it up. */
  private static boolean hasCheckpointed(MiniCluster cluster, JobClient job) {
    CompletableFuture<Boolean> isComplete =
        cluster.triggerCheckpoint(job.getJobID()).handle((path, notRunning) -> notRunning == null);
    return RELEASED.isDone()
        ? isComplete.join()
        : isComplete.applyToEither(TRIGGERED.thenApply(none -> false), done -> done).join();
  }

  private FrazilSource.Builder follow(String table) {
    return warehouse.source(table).streaming(true).monitorInterval(Duration.ofMillis(20));
  }

  private static final class BusyThenFailing
      implements MapFunction<RowData, String>, CheckpointListener {
    private static final long serialVersionUID = 1L;

    @Override
    public String map(RowData row) {
      BUSY.complete(null);
      RELEASED.join();
      return String.valueOf(row.getLong(0));
    }

    @Override
    public void notifyCheckpointComplete(long checkpointId) {
      if (!HAS_FAILED.getAndSet(true)) {
        throw new IllegalStateException(Jobs.ON_PURPOSE);
      }
    }
  }

  /** Tells when a checkpoint has reached the sources, which the busy one cannot. */
  private static final class TriggerWitness
      implements MapFunction<RowData, Long>, CheckpointedFunction {
    private static final long serialVersionUID = 1L;

    @Override
    public Long map(RowData row) {
      return row.getLong(0);
    }

    @Override
    public void snapshotState(FunctionSnapshotContext context) {
      TRIGGERED.complete(null);
    }

    @Override
    public void initializeState(FunctionInitializationContext context) {}
  }
}
