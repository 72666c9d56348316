package dev.frazil.flink.sink.internal.commit;

import static org.apache.iceberg.TableProperties.COMMIT_MAX_RETRY_WAIT_MS;
import static org.apache.iceberg.TableProperties.COMMIT_MAX_RETRY_WAIT_MS_DEFAULT;
import static org.apache.iceberg.TableProperties.COMMIT_MIN_RETRY_WAIT_MS;
import static org.apache.iceberg.TableProperties.COMMIT_MIN_RETRY_WAIT_MS_DEFAULT;
import static org.apache.iceberg.TableProperties.COMMIT_NUM_RETRIES;
import static org.apache.iceberg.TableProperties.COMMIT_NUM_RETRIES_DEFAULT;
import static org.apache.iceberg.TableProperties.COMMIT_TOTAL_RETRY_TIME_MS;
import static org.apache.iceberg.TableProperties.COMMIT_TOTAL_RETRY_TIME_MS_DEFAULT;

import dev.frazil.flink.internal.options.WriteOptions;
import dev.frazil.flink.internal.options.WriteOptions.OnMissingFiles;
import dev.frazil.flink.internal.options.WriteOptions.OnUnknownCommit;
import dev.frazil.flink.internal.tables.GuardedOperations;
import dev.frazil.flink.internal.tables.OpenTable;
import dev.frazil.flink.sink.internal.disk.LocalDisk;
import dev.frazil.flink.sink.internal.table.Branches;
import dev.frazil.flink.sink.internal.table.SinkTarget;
import dev.frazil.flink.sink.internal.table.TableHandle;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.runtime.util.EnvironmentInformation;
import org.apache.iceberg.EnvironmentContext;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.CleanableFailure;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.util.Tasks;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Lands each pending commit as one snapshot, unless the {@link Ledger} shows that it has landed.
 * Flink calls it in checkpoint order. It never deletes a data file.
 */
public final class TableCommitter implements Committer<PendingCommit> {
  private static final Logger LOG = LoggerFactory.getLogger(TableCommitter.class);
  private static final int MISSING_FILES_NAMED = 3;

  private final SinkTarget target;
  private final CommitPolicy policy;
  private final long restoredCheckpoint;
  private final TableHandle handle;
  private final CommitterMetrics metrics;
  private final LocalDisk disk;
  private @Nullable CommitTools tools;

  /** Ends a commit that has nothing left to do. */
  private static final class Settled extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  /** Ends an attempt whose head is no longer the branch's. Iceberg then removes its manifests. */
  private static final class HeadMoved extends RuntimeException implements CleanableFailure {
    private static final long serialVersionUID = 1L;
  }

  public TableCommitter(
      SinkTarget target,
      CommitPolicy policy,
      OptionalLong restoredCheckpoint,
      MetricGroup group,
      LocalDisk disk) {
    this.disk = disk;
    this.target = target;
    this.policy = policy;
    this.restoredCheckpoint = restoredCheckpoint.orElse(Long.MIN_VALUE);
    this.handle = new TableHandle(target);
    this.metrics = new CommitterMetrics(group, target.name());
    EnvironmentContext.put(EnvironmentContext.ENGINE_NAME, "flink");
    EnvironmentContext.put(EnvironmentContext.ENGINE_VERSION, EnvironmentInformation.getVersion());
  }

  @Override
  public void commit(Collection<CommitRequest<PendingCommit>> requests) throws IOException {
    for (CommitRequest<PendingCommit> request : requests) {
      if (!commit(request.getCommittable())) {
        request.signalAlreadyCommitted();
      }
    }
  }

  /** Returns false if an earlier call, by this committer or another, had settled the commit. */
  public boolean commit(PendingCommit commit) throws IOException {
    target.identity().checkOwns(commit.table());
    long start = System.nanoTime();
    OpenTable open = handle.openFresh();
    TableOperations operations = ((HasTableOperations) open.table()).operations();
    boolean isNew = !isSettled(commit, operations.refresh());
    if (isNew) {
      try {
        land(input(open, operations, commit), operations);
      } catch (Settled e) {
        LOG.info("An attempt at {} turned out to have landed", commit);
      }
      metrics.committed(System.nanoTime() - start);
    } else {
      LOG.info("Passing over {}, which is settled", commit);
    }
    StagedManifests.delete(open.table(), commit);
    return isNew;
  }

  private boolean isSettled(PendingCommit commit, TableMetadata base) {
    return switch (new Ledger(base).lookUp(commit.id())) {
      case LANDED -> true;
      case NOT_LANDED -> false;
      case FORGOTTEN -> decideForgotten(commit);
    };
  }

  private boolean decideForgotten(PendingCommit commit) {
    String problem =
        "Cannot tell whether %s has landed: so many runs have committed since that the table has forgotten it."
            .formatted(commit);
    String option = WriteOptions.ON_UNKNOWN_COMMIT.key();
    if (policy.onUnknown() == OnUnknownCommit.FAIL) {
      throw new IllegalStateException(
          "%s Set %s to 'skip' if the table has its rows, or to 'commit' if it lacks them."
              .formatted(problem, option));
    }
    LOG.warn("{} Doing as {} says: {}", problem, option, policy.onUnknown());
    return policy.onUnknown() == OnUnknownCommit.SKIP;
  }

  private void guard(PendingCommit commit, TableMetadata base) {
    if (isSettled(commit, base)) {
      throw new Settled();
    }
  }

  private CommitInput input(OpenTable open, TableOperations operations, PendingCommit commit)
      throws IOException {
    boolean isOld = commit.holdsRestoredFiles() || commit.id().checkpoint() <= restoredCheckpoint;
    CommitFiles files = CommitFiles.read(open, commit, isOld);
    List<String> missing = files.missing();
    if (!missing.isEmpty()) {
      decideMissing(operations, commit, missing);
    }
    if (tools == null || tools.open() != open) {
      tools = CommitTools.of(open, disk);
    }
    return new CommitInput(tools, commit, files.data(), files.deletes(), !missing.isEmpty());
  }

  private void decideMissing(
      TableOperations operations, PendingCommit commit, List<String> missing) {
    // A committer from before the failover may just have landed it and cleaned up.
    guard(commit, operations.refresh());
    String problem =
        "The table lacks %s, and %d of its files no longer exist, among them %s."
            .formatted(
                commit, missing.size(), missing.stream().limit(MISSING_FILES_NAMED).toList());
    if (policy.onMissingFiles() == OnMissingFiles.FAIL) {
      throw new IllegalStateException(
          ("%s Was an orphan removal run since? Bring the files back, restore an earlier"
                  + " checkpoint, or set %s to 'skip' to go on without their rows.")
              .formatted(problem, WriteOptions.ON_MISSING_FILES.key()));
    }
    LOG.warn("{} Going on without their rows: {}", problem, missing);
  }

  /** Iceberg retries conflicts. An unknown outcome is retried here, which the guard makes safe. */
  private void land(CommitInput input, TableOperations operations) throws IOException {
    PendingCommit commit = input.commit();
    TableMetadata table = operations.current();
    try (Landing landing = commit.change().begin(input)) {
      Tasks.foreach(commit)
          .retry(table.propertyAsInt(COMMIT_NUM_RETRIES, COMMIT_NUM_RETRIES_DEFAULT))
          .exponentialBackoff(
              table.propertyAsInt(COMMIT_MIN_RETRY_WAIT_MS, COMMIT_MIN_RETRY_WAIT_MS_DEFAULT),
              table.propertyAsInt(COMMIT_MAX_RETRY_WAIT_MS, COMMIT_MAX_RETRY_WAIT_MS_DEFAULT),
              table.propertyAsInt(COMMIT_TOTAL_RETRY_TIME_MS, COMMIT_TOTAL_RETRY_TIME_MS_DEFAULT),
              2.0)
          .onlyRetryOn(CommitStateUnknownException.class)
          .run(pending -> landOnSomeHead(input, landing, operations), IOException.class);
    } catch (ValidationException e) {
      throw new IllegalStateException(
          "The table refuses %s, and is unchanged: %s".formatted(commit, e.getMessage()), e);
    }
  }

  /** Each lost race is another writer's progress, so only the time for them is limited. */
  private void landOnSomeHead(CommitInput input, Landing landing, TableOperations operations)
      throws IOException {
    long start = System.nanoTime();
    while (true) {
      TableMetadata base = landing.dependsOnHead() ? operations.refresh() : operations.current();
      guard(input.commit(), base);
      try {
        Optional<SnapshotUpdate<?>> update = prepare(input, landing, base);
        if (update.isPresent()) {
          update.get().commit();
          return;
        }
      } catch (HeadMoved e) {
        landing.discard();
      }
      if (TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start)
          > base.propertyAsLong(COMMIT_TOTAL_RETRY_TIME_MS, COMMIT_TOTAL_RETRY_TIME_MS_DEFAULT)) {
        throw new IllegalStateException(
            "Cannot land %s within %s, since other writers keep getting in first."
                .formatted(input.commit(), COMMIT_TOTAL_RETRY_TIME_MS));
      }
      LOG.info("Another writer got in before {}. Trying again on its snapshot", input.commit());
    }
  }

  /** Returns nothing if the table has moved on so far that it must be tried again. */
  private Optional<SnapshotUpdate<?>> prepare(
      CommitInput input, Landing landing, TableMetadata base) throws IOException {
    OpenTable open = input.open();
    PendingCommit commit = input.commit();
    Snapshot head = Branches.head(base, commit.branch());
    Table guarded =
        GuardedOperations.over(
            open.table(),
            now -> {
              guard(commit, now);
              if (landing.dependsOnHead()
                  && Branches.idOf(Branches.head(now, commit.branch())) != Branches.idOf(head)) {
                throw new HeadMoved();
              }
            },
            updated -> {
              metrics.attempting(input.dataFiles(), Branches.head(updated, commit.branch()));
              return new Ledger(updated).with(commit.id(), policy.retainedRuns());
            });
    SnapshotUpdate<?> update;
    try {
      update = landing.prepare(guarded, base, head);
    } catch (IOException | UncheckedIOException | NotFoundException e) {
      if (landing.dependsOnHead()
          && Branches.expiredSince(base, ((HasTableOperations) open.table()).operations())) {
        LOG.info("Snapshots expired while {} was being prepared", commit, e);
        return Optional.empty();
      }
      throw e;
    }
    update.toBranch(commit.branch());
    update.scanManifestsWith(open.planningPool());
    update.writeManifestsWith(open.planningPool(), target.access().planningThreads());
    commit.summary().forEach(update::set);
    update.set(SummaryKeys.RUN_ID, commit.id().run().toString());
    update.set(SummaryKeys.CHECKPOINT_ID, Long.toString(commit.id().checkpoint()));
    return Optional.of(update);
  }

  @Override
  public void close() throws IOException {
    handle.close();
  }
}
