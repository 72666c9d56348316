package dev.frazil.flink.sink.internal.upsert;

import dev.frazil.engine.batch.Batch;
import dev.frazil.flink.internal.options.Options;
import dev.frazil.flink.internal.options.WriteOptions.OnMissingFiles;
import dev.frazil.flink.internal.options.WriteOptions.OnUnknownCommit;
import dev.frazil.flink.internal.rows.BatchAppender;
import dev.frazil.flink.internal.tables.TableAccess;
import dev.frazil.flink.internal.types.FlinkTypes;
import dev.frazil.flink.sink.internal.commit.CommitPolicy;
import dev.frazil.flink.sink.internal.commit.PendingCommit;
import dev.frazil.flink.sink.internal.commit.PendingCommitSerializer;
import dev.frazil.flink.sink.internal.commit.TableChange;
import dev.frazil.flink.sink.internal.commit.TableCommitter;
import dev.frazil.flink.sink.internal.disk.LocalDisk;
import dev.frazil.flink.sink.internal.keys.KeyEncoder;
import dev.frazil.flink.sink.internal.keys.KeyRouting;
import dev.frazil.flink.sink.internal.precommit.CommitAssembler;
import dev.frazil.flink.sink.internal.precommit.PreCommitPlan;
import dev.frazil.flink.sink.internal.precommit.PreCommitState;
import dev.frazil.flink.sink.internal.precommit.Run;
import dev.frazil.flink.sink.internal.table.SinkTarget;
import dev.frazil.flink.sink.internal.table.TableIdentity;
import dev.frazil.flink.sink.internal.write.RowWriter;
import dev.frazil.flink.sink.internal.write.WriterPlan;
import dev.frazil.flink.sink.testing.Accounts;
import dev.frazil.flink.sink.testing.Lake;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.IOUtils;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Table;

/**
 * One start of a keyed job: the real writers, assembler and committer, each step at a test's word.
 */
final class Pipeline implements AutoCloseable {
  private static final KeyRouting ROUTING = new KeyRouting(List.of(1), null);
  private static final PendingCommitSerializer COMMITS = new PendingCommitSerializer();

  final Deque<PendingCommit> pending = new ArrayDeque<>();
  private final Map<WriterShare, RowWriter> writers = new LinkedHashMap<>();
  private final CommitAssembler assembler;
  private final TableCommitter committer;
  private final BatchAppender keyRow;
  private final KeyEncoder encoder;
  private long checkpoint;

  /** What a job is built with. */
  record Setup(
      Lake lake,
      Table table,
      int writers,
      String branch,
      TableChange rest,
      KeyedPlan.OldRows oldRows,
      OnMissingFiles onMissing) {}

  Pipeline(Setup setup, Pipeline restored) {
    Table table = setup.table();
    SinkTarget target =
        new SinkTarget(
            TableAccess.of(
                setup.lake().loader(table), Options.of(Map.of(), new Configuration()), null),
            TableIdentity.of(table),
            null);
    // Files of 64 rows, so that a flush has several for one partition.
    WriterPlan plan =
        new WriterPlan(
            FlinkTypes.toFlink(Accounts.SCHEMA),
            table.schema(),
            table.spec(),
            FileFormat.PARQUET,
            Map.of(),
            1,
            1 << 24,
            "auto");
    for (int subtask = 0; subtask < setup.writers(); subtask++) {
      WriterShare share = new WriterShare(subtask, setup.writers(), 128);
      KeyTracker keys =
          new KeyTracker(
              new KeyedPlan(ROUTING, false, setup.oldRows(), setup.branch(), null),
              plan,
              share,
              LocalDisk.ofThisJvm());
      writers.put(
          share,
          new RowWriter(
              target,
              plan,
              keys,
              UnregisteredMetricsGroup.createSinkWriterMetricGroup(),
              subtask,
              0));
    }
    assembler =
        new CommitAssembler(
            target,
            new PreCommitPlan(
                setup.branch(),
                new KeyedChange(ROUTING.fieldIds(), setup.rest()),
                table.spec(),
                Map.of(),
                2,
                null),
            new Run.Checkpointed(),
            Map.of(),
            restored == null
                ? PreCommitState.initial(target.identity())
                : restored.assembler.state());
    if (restored != null) {
      pending.addAll(restored.pending);
      checkpoint = restored.checkpoint;
    }
    committer =
        new TableCommitter(
            target,
            new CommitPolicy(1000, OnUnknownCommit.FAIL, setup.onMissing()),
            OptionalLong.of(checkpoint),
            new UnregisteredMetricsGroup(),
            LocalDisk.ofThisJvm());
    keyRow =
        BatchAppender.projecting(plan.input(), new Batch(ROUTING.columnsOf(Accounts.SCHEMA), 1));
    encoder = new KeyEncoder(ROUTING.columnsOf(Accounts.SCHEMA), ROUTING.fieldIds());
  }

  /** Writes the changes and has the writers flush, as for a barrier that gets no further. */
  void flush(List<String> changes) throws IOException {
    for (String change : changes) {
      RowData row = Accounts.change(change);
      keyRow.reset();
      keyRow.append(row);
      int code = (int) encoder.encode(keyRow.batch()).hash(0) & (KeyRouting.CODES - 1);
      writers
          .get(
              writers.keySet().stream()
                  .filter(share -> share.count(code) == 1)
                  .findAny()
                  .orElseThrow())
          .write(row, null);
    }
    for (RowWriter writer : writers.values()) {
      writer.prepareCommit().forEach(assembler::add);
    }
  }

  void checkpoint(String... changes) throws IOException {
    flush(List.of(changes));
    assembler.atBarrier(++checkpoint).ifPresent(pending::add);
  }

  void endInput() throws IOException {
    assembler.atEndOfInput(++checkpoint).ifPresent(pending::add);
  }

  void commitNext() throws IOException {
    committer.commit(
        COMMITS.deserialize(COMMITS.getVersion(), COMMITS.serialize(pending.getFirst())));
    pending.removeFirst();
  }

  void commitAll() throws IOException {
    while (!pending.isEmpty()) {
      commitNext();
    }
  }

  void write(String... changes) throws IOException {
    checkpoint(changes);
    commitAll();
  }

  @Override
  public void close() {
    writers.values().forEach(IOUtils::closeQuietly);
    IOUtils.closeAllQuietly(assembler, committer);
  }
}
