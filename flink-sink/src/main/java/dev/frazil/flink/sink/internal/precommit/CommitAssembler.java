package dev.frazil.flink.sink.internal.precommit;

import dev.frazil.flink.sink.internal.commit.PendingCommit;
import dev.frazil.flink.sink.internal.commit.StagedFile;
import dev.frazil.flink.sink.internal.commit.StagedManifests;
import dev.frazil.flink.sink.internal.commit.SummaryKeys;
import dev.frazil.flink.sink.internal.table.SinkTarget;
import dev.frazil.flink.sink.internal.table.TableHandle;
import dev.frazil.flink.sink.internal.write.WrittenFiles;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.ManifestFile;

/** Decides when there is a commit, and what is in it. */
public final class CommitAssembler implements Closeable {
  private final SinkTarget target;
  private final PreCommitPlan plan;
  private final Run run;
  private final Map<String, String> jobSummary;
  private final TableHandle handle;
  private final List<DataFile> files = new ArrayList<>();
  private final List<DeleteFile> deleteFiles = new ArrayList<>();
  private final List<ManifestFile> staged;
  private final List<StagedFile> attachments;
  private boolean holdsRestoredFiles;
  private boolean ended;
  private long watermark;
  private int emptyCheckpoints;

  public CommitAssembler(
      SinkTarget target,
      PreCommitPlan plan,
      Run run,
      Map<String, String> jobSummary,
      PreCommitState state) {
    target.identity().checkOwns(state.table());
    this.target = target;
    this.plan = plan;
    this.run = run;
    this.jobSummary = jobSummary;
    this.handle = new TableHandle(target);
    this.staged = new ArrayList<>(state.held());
    this.attachments = new ArrayList<>(state.heldAttachments());
    this.holdsRestoredFiles = !isEmpty();
    this.ended = state.ended();
    this.watermark = state.watermark();
  }

  /** Loads the table, which the first checkpoint would otherwise wait for. */
  public void open() {
    handle.open();
  }

  public void add(WrittenFiles written) {
    files.addAll(written.dataFiles());
    deleteFiles.addAll(written.deleteFiles());
    attachments.addAll(written.attachments());
  }

  private boolean isEmpty() {
    return staged.isEmpty() && attachments.isEmpty();
  }

  public void advanceWatermark(long millis) {
    // The end of one job's input says nothing about the rows that the table may yet get.
    if (millis != Long.MAX_VALUE) {
      watermark = Math.max(watermark, millis);
    }
  }

  public Optional<PendingCommit> atBarrier(long checkpoint) throws IOException {
    stage();
    // Half an overwrite must not show. And a job without checkpoints, which sees barriers for
    // savepoints, starts over after a failure and would repeat what it had committed.
    if (run instanceof Run.Whole || !plan.change().commitsAtBarriers()) {
      return Optional.empty();
    }
    if (isEmpty() && ++emptyCheckpoints < plan.emptyCommitPeriod()) {
      return Optional.empty();
    }
    return Optional.of(take(checkpoint));
  }

  public Optional<PendingCommit> atEndOfInput(long checkpoint) throws IOException {
    stage();
    // A job restored from its final checkpoint ends again, and must not wipe what it wrote.
    boolean clears = plan.change().commitsWithoutFiles() && !ended;
    ended = true;
    return isEmpty() && !clears ? Optional.empty() : Optional.of(take(checkpoint));
  }

  /** Returns the state, which is complete after {@link #atBarrier} or {@link #atEndOfInput}. */
  public PreCommitState state() {
    return new PreCommitState(
        target.identity(), watermark, List.copyOf(staged), List.copyOf(attachments), ended);
  }

  private void stage() throws IOException {
    if (!files.isEmpty()) {
      staged.add(
          StagedManifests.write(
              handle.openFresh().table(), plan.stagingFolder(), plan.spec(), files));
      files.clear();
    }
    if (!deleteFiles.isEmpty()) {
      staged.add(
          StagedManifests.writeDeletes(
              handle.openFresh().table(), plan.stagingFolder(), plan.spec(), deleteFiles));
      deleteFiles.clear();
    }
  }

  private PendingCommit take(long checkpoint) {
    Map<String, String> summary = new HashMap<>(plan.snapshotProperties());
    summary.putAll(jobSummary);
    if (watermark != PreCommitState.NO_WATERMARK) {
      summary.put(SummaryKeys.WATERMARK, Long.toString(watermark));
    }
    PendingCommit commit =
        new PendingCommit(
            target.identity(),
            plan.branch(),
            run.identify(checkpoint),
            plan.change(),
            summary,
            List.copyOf(staged),
            List.copyOf(attachments),
            holdsRestoredFiles);
    staged.clear();
    attachments.clear();
    holdsRestoredFiles = false;
    emptyCheckpoints = 0;
    return commit;
  }

  @Override
  public void close() throws IOException {
    handle.close();
  }
}
