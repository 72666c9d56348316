package dev.frazil.flink.sink.simulation;

import dev.frazil.flink.internal.options.WriteOptions.OnMissingFiles;
import dev.frazil.flink.internal.options.WriteOptions.OnUnknownCommit;
import dev.frazil.flink.internal.types.FlinkTypes;
import dev.frazil.flink.sink.internal.commit.CommitPolicy;
import dev.frazil.flink.sink.internal.commit.PendingCommit;
import dev.frazil.flink.sink.internal.commit.PendingCommitSerializer;
import dev.frazil.flink.sink.internal.commit.TableChange;
import dev.frazil.flink.sink.internal.commit.TableCommitter;
import dev.frazil.flink.sink.internal.disk.LocalDisk;
import dev.frazil.flink.sink.internal.precommit.CommitAssembler;
import dev.frazil.flink.sink.internal.precommit.PreCommitPlan;
import dev.frazil.flink.sink.internal.precommit.PreCommitState;
import dev.frazil.flink.sink.internal.precommit.PreCommitStateSerializer;
import dev.frazil.flink.sink.internal.precommit.Run;
import dev.frazil.flink.sink.internal.table.SinkTarget;
import dev.frazil.flink.sink.internal.write.RowWriter;
import dev.frazil.flink.sink.internal.write.WriterPlan;
import dev.frazil.flink.sink.testing.Lake;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;
import org.apache.flink.util.IOUtils;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;

/** One start of a job: the real writers, assembler and committer, called as Flink calls them. */
final class Attempt implements AutoCloseable {
  private static final PendingCommitSerializer COMMITS = new PendingCommitSerializer();
  private static final PreCommitStateSerializer STATES = new PreCommitStateSerializer();
  private static final WriterPlan WRITERS =
      new WriterPlan(
          FlinkTypes.toFlink(Lake.SCHEMA),
          Lake.SCHEMA,
          PartitionSpec.unpartitioned(),
          FileFormat.PARQUET,
          Map.of(),
          Long.MAX_VALUE,
          1 << 24,
          "auto");
  private static final PreCommitPlan PLAN =
      new PreCommitPlan(
          "main", new TableChange.Append(), PartitionSpec.unpartitioned(), Map.of(), 2, null);

  /** A checkpoint: the source's next id, and the sink's state as it would be stored. */
  record Checkpoint(long id, long nextRow, byte[] preCommit, NavigableMap<Long, byte[]> pending) {
    static Checkpoint none(SinkTarget target) throws IOException {
      return new Checkpoint(
          0, 1, STATES.serialize(PreCommitState.initial(target.identity())), new TreeMap<>());
    }
  }

  private final List<RowWriter> writers = new ArrayList<>();
  private final CommitAssembler assembler;
  private final TableCommitter committer;
  private final NavigableMap<Long, byte[]> pending;
  private long nextRow;

  Attempt(SinkTarget target, Checkpoint restored, int parallelism) throws IOException {
    for (int subtask = 0; subtask < parallelism; subtask++) {
      writers.add(
          new RowWriter(
              target, WRITERS, UnregisteredMetricsGroup.createSinkWriterMetricGroup(), subtask, 0));
    }
    assembler =
        new CommitAssembler(
            target,
            PLAN,
            new Run.Checkpointed(),
            Map.of(),
            STATES.deserialize(STATES.getVersion(), restored.preCommit()));
    committer =
        new TableCommitter(
            target,
            new CommitPolicy(1000, OnUnknownCommit.FAIL, OnMissingFiles.FAIL),
            OptionalLong.of(restored.id()),
            new UnregisteredMetricsGroup(),
            LocalDisk.ofThisJvm());
    pending = new TreeMap<>(restored.pending());
    nextRow = restored.nextRow();
  }

  /** Gives each writer consecutive ids, so that a file's bounds tell its rows. */
  Checkpoint writeAndCheckpoint(long id, int rowsPerWriter) throws IOException {
    for (RowWriter writer : writers) {
      for (int row = 0; row < rowsPerWriter; row++) {
        writer.write(Lake.row(nextRow++, 3), null);
      }
      writer.flush(false);
      writer.prepareCommit().forEach(assembler::add);
    }
    Optional<PendingCommit> commit = assembler.atBarrier(id);
    if (commit.isPresent()) {
      pending.put(id, COMMITS.serialize(commit.get()));
    }
    return new Checkpoint(id, nextRow, STATES.serialize(assembler.state()), new TreeMap<>(pending));
  }

  void commitUpTo(long checkpoint) throws IOException {
    while (!pending.isEmpty() && pending.firstKey() <= checkpoint) {
      committer.commit(COMMITS.deserialize(COMMITS.getVersion(), pending.firstEntry().getValue()));
      pending.pollFirstEntry();
    }
  }

  @Override
  public void close() {
    writers.forEach(IOUtils::closeQuietly);
    IOUtils.closeAllQuietly(assembler, committer);
  }
}
