package dev.frazil.flink.sink.internal.commit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.frazil.flink.internal.options.Options;
import dev.frazil.flink.internal.options.WriteOptions.OnMissingFiles;
import dev.frazil.flink.internal.options.WriteOptions.OnUnknownCommit;
import dev.frazil.flink.internal.tables.TableAccess;
import dev.frazil.flink.sink.internal.disk.LocalDisk;
import dev.frazil.flink.sink.internal.table.SinkTarget;
import dev.frazil.flink.sink.internal.table.TableIdentity;
import dev.frazil.flink.sink.testing.Lake;
import dev.frazil.testing.data.Reference;
import dev.frazil.testing.storage.Operation;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.UUID;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.UpdateProperties;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IcebergGenerics;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The committer's decisions about restored commits, against a REST catalog. */
class TableCommitterTest {
  private static final int RETAINED_RUNS = 2;

  @TempDir Path folder;
  private Lake lake;
  private Table table;
  private long clock;
  private OnUnknownCommit onUnknown = OnUnknownCommit.FAIL;
  private OnMissingFiles onMissingFiles = OnMissingFiles.FAIL;

  @BeforeEach
  void createTable() {
    lake = new Lake(Lake.Kind.REST, folder);
    table = lake.create("events");
  }

  @AfterEach
  void closeLake() {
    lake.close();
  }

  /** Returns the first commit of a new run, with one file for each id. */
  private PendingCommit stage(String branch, long... ids) throws IOException {
    List<DataFile> files = new ArrayList<>();
    for (long id : ids) {
      files.addAll(
          Reference.write(table, List.of(GenericRecord.create(Lake.SCHEMA).copy("id", id))));
    }
    return new PendingCommit(
        TableIdentity.of(table),
        branch,
        new CommitId(UUID.randomUUID(), 1, ++clock),
        new TableChange.Append(),
        Map.of(),
        List.of(StagedManifests.write(table, null, table.spec(), files)),
        List.of(),
        false);
  }

  private boolean restore(PendingCommit commit) throws IOException {
    SinkTarget target =
        new SinkTarget(
            TableAccess.of(lake.loader(table), Options.of(Map.of(), new Configuration()), null),
            TableIdentity.of(table),
            null);
    try (TableCommitter committer =
        new TableCommitter(
            target,
            new CommitPolicy(RETAINED_RUNS, onUnknown, onMissingFiles),
            OptionalLong.of(1),
            new UnregisteredMetricsGroup(),
            LocalDisk.ofThisJvm())) {
      return committer.commit(commit);
    }
  }

  private void expireAll() {
    table.refresh();
    table.newAppend().commit();
    table.expireSnapshots().expireOlderThan(Long.MAX_VALUE).retainLast(1).commit();
  }

  private List<String> ledger() {
    table.refresh();
    return table.properties().keySet().stream()
        .filter(key -> key.startsWith(Ledger.PREFIX))
        .toList();
  }

  @Test
  void aCommitOlderThanTheLedgerStopsTheJobUntilAnOptionDecides() throws IOException {
    PendingCommit skipped = stage("main", 1);
    PendingCommit forced = stage("main", 2);
    PendingCommit landed = stage("main", 3);
    restore(landed);
    PendingCommit young = stage("main", 4);
    restore(stage("main", 5));
    restore(stage("main", 6));
    assertThat(ledger()).hasSize(RETAINED_RUNS + 1).contains("frazil.run.pruned.3");
    assertThat(restore(landed)).as("its snapshot still tells").isFalse();
    expireAll();

    for (PendingCommit commit : List.of(skipped, landed)) {
      assertThatThrownBy(() -> restore(commit))
          .hasMessageContainingAll("Cannot tell", "db.events", "frazil.commit.on-unknown");
    }
    assertThat(restore(young)).isTrue();
    onUnknown = OnUnknownCommit.SKIP;
    assertThat(restore(skipped)).isFalse();
    onUnknown = OnUnknownCommit.COMMIT;
    assertThat(restore(forced)).isTrue();
    assertThat(restore(forced)).isFalse();

    assertThat(Lake.ids(table)).containsExactly(2L, 3L, 4L, 5L, 6L);
    assertThat(ledger()).hasSize(RETAINED_RUNS + 1);
  }

  @Test
  void aCommitWhoseFilesAreGoneStopsTheJobUntilAnOptionDecides() throws IOException {
    PendingCommit lostData = stage("main", 1, 2);
    String file = StagedManifests.read(table, lostData.manifests().get(0)).get(0).location();
    table.io().deleteFile(file);
    PendingCommit lostList = stage("main", 3);
    table.io().deleteFile(lostList.manifests().get(0).path());

    assertThatThrownBy(() -> restore(lostData))
        .hasMessageContainingAll(file, "db.events", "frazil.commit.on-missing-files");
    assertThatThrownBy(() -> restore(lostList))
        .hasMessageContainingAll(lostList.manifests().get(0).path(), "on-missing-files");
    assertThat(Lake.snapshots(table)).isEmpty();

    onMissingFiles = OnMissingFiles.SKIP;
    restore(lostData);
    restore(lostList);
    onMissingFiles = OnMissingFiles.FAIL;
    assertThat(restore(lostList)).as("the decision is on record").isFalse();
    assertThat(Lake.ids(table)).containsExactly(2L);
  }

  @Test
  void aStorageErrorIsNotTakenForAMissingFile() throws IOException {
    onMissingFiles = OnMissingFiles.SKIP;
    PendingCommit commit = stage("main", 1);
    lake.storage()
        .on(Operation.OPEN, commit.manifests().get(0).path())
        .run(
            call -> {
              throw new IllegalStateException("Storage is down");
            });

    assertThatThrownBy(() -> restore(commit)).hasStackTraceContaining("Storage is down");
    assertThat(Lake.snapshots(table)).isEmpty();
  }

  @Test
  void aCommitStaysSettledAfterARollbackAndAfterItsPropertyIsRemoved() throws IOException {
    restore(stage("main", 1));
    long first = Lake.snapshots(table).get(0).snapshotId();
    PendingCommit commit = stage("main", 2);
    restore(commit);

    table.refresh();
    table.manageSnapshots().rollbackTo(first).commit();
    assertThat(restore(commit)).isFalse();

    UpdateProperties removal = table.updateProperties();
    ledger().forEach(removal::remove);
    removal.commit();
    assertThat(restore(commit)).isFalse();
    assertThat(Lake.ids(table)).containsExactly(1L);
  }

  @Test
  void aNewBranchStartsFromMainAndLeavesItAlone() throws IOException {
    restore(stage("main", 1));
    restore(stage("wap/été", 2));

    assertThat(Lake.ids(table)).containsExactly(1L);
    long head = table.snapshot("wap/été").snapshotId();
    assertThat(Lake.ids(Reference.read(IcebergGenerics.read(table).useSnapshot(head))))
        .containsExactly(1L, 2L);
  }
}
