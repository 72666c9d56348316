package dev.frazil.flink.maintenance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.frazil.flink.maintenance.internal.cleanup.OrphanRemoval;
import dev.frazil.flink.maintenance.internal.cleanup.SnapshotExpiry;
import dev.frazil.flink.maintenance.internal.plan.CleanupEffort;
import dev.frazil.flink.maintenance.internal.plan.ExpirySettings;
import dev.frazil.flink.maintenance.internal.plan.MaintenancePlan;
import dev.frazil.flink.maintenance.internal.plan.Report;
import dev.frazil.testing.storage.Operation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CleanupTest extends MaintainedTable {
  @BeforeEach
  void fillTable() {
    create(PartitionSpec.unpartitioned(), 2);
    appendCommits(3);
  }

  private Report removeOrphans(long pendingSinceMillis, String... options) throws IOException {
    return OrphanRemoval.run(plan().table(), plan(options).orphans(), pendingSinceMillis);
  }

  private Path stray(String name) throws IOException {
    return Files.writeString(root().resolve(name), "stray");
  }

  @Test
  void expiryKeepsTheNewestSnapshotsAndDeletesWhatOnlyTheOthersUsed() throws IOException {
    table.newDelete().deleteFromRowFilter(Expressions.lessThanOrEqual("id", 10)).commit();
    appendCommits(2);
    int before = stored("").size();
    assertThat(SnapshotExpiry.run(plan().table(), plan().expiry()).counts())
        .containsEntry(Report.Count.DELETED, 0L);

    MaintenancePlan plan =
        plan(
            "expire-snapshots.max-snapshot-age-seconds",
            "0",
            "expire-snapshots.retain-last",
            "2",
            "expire-snapshots.delete-batch-size",
            "2");
    Report report = SnapshotExpiry.run(plan.table(), plan.expiry());

    assertThat(snapshotCount()).isEqualTo(2);
    assertThat(stored(".parquet")).hasSize(4);
    assertThat(report.counts().get(Report.Count.DELETED)).isEqualTo(before + 1 - stored("").size());
    assertThat(ids()).isEqualTo(range(11, 50));
  }

  @Test
  void expiryKeepsThePartitionSpecThatTheJobStillWritesWith() throws IOException {
    table.updateSpec().addField("part").commit();
    table.newDelete().deleteFromRowFilter(Expressions.alwaysTrue()).commit();
    appendCommits(2);
    CleanupEffort effort = plan().expiry().effort();

    SnapshotExpiry.run(plan().table(), new ExpirySettings(Duration.ZERO, 1, true, 0, effort));
    assertThat(snapshotCount()).isEqualTo(1);
    assertThat(table.specs()).containsOnlyKeys(0, 1);

    SnapshotExpiry.run(plan().table(), new ExpirySettings(Duration.ZERO, 1, true, 1, effort));
    table.refresh();
    assertThat(table.specs()).containsOnlyKeys(1);
  }

  @Test
  void onlyOldUnusedVisibleFilesAreOrphans() throws IOException {
    table.manageSnapshots().createTag("kept", table.currentSnapshot().snapshotId()).commit();
    table.newDelete().deleteFromRowFilter(Expressions.alwaysTrue()).commit();
    stray("data/_hidden");
    Path neighbour =
        Files.writeString(
            Files.createDirectory(root().resolveSibling("t2")).resolve("a.parquet"),
            "another table's");
    Files.setLastModifiedTime(neighbour, FileTime.fromMillis(0));
    List<Path> kept = new ArrayList<>(stored(""));
    stray("data/größe 1.parquet");
    stray("metadata/left-behind.avro");
    makeAllFilesOld();
    kept.add(stray("data/young.parquet"));

    Report report = removeOrphans(Long.MAX_VALUE);

    assertThat(stored("")).containsExactlyInAnyOrderElementsOf(kept);
    assertThat(neighbour).exists();
    assertThat(report.counts()).containsEntry(Report.Count.DELETED, 2L);
  }

  @Test
  void aFileThatTheJobMayYetCommitIsKeptWhateverItsAge() throws IOException {
    Path pending = stray("data/pending.parquet");
    makeAllFilesOld();

    removeOrphans(Instant.now().minus(Duration.ofDays(11)).toEpochMilli());
    assertThat(pending).exists();

    removeOrphans(Instant.now().minus(Duration.ofDays(9)).toEpochMilli());
    assertThat(pending).doesNotExist();
  }

  @Test
  void aFileKnownUnderAnotherPrefixStopsTheRemovalUntilThatIsSettled() throws IOException {
    Path moved = stray("data/moved.parquet");
    table
        .newAppend()
        .appendFile(
            DataFiles.builder(table.spec())
                .withPath("old://host" + moved)
                .withRecordCount(1)
                .withFileSizeInBytes(5)
                .build())
        .commit();
    Path orphan = stray("data/orphan.parquet");
    makeAllFilesOld();

    assertThatThrownBy(() -> removeOrphans(Long.MAX_VALUE))
        .hasMessageContainingAll("moved.parquet", "equal-schemes");
    assertThat(orphan).exists();

    removeOrphans(Long.MAX_VALUE, "delete-orphan-files.prefix-mismatch-mode", "ignore");
    assertThat(orphan).doesNotExist();
    assertThat(moved).exists();

    removeOrphans(Long.MAX_VALUE, "delete-orphan-files.prefix-mismatch-mode", "DELETE");
    assertThat(moved).doesNotExist();
  }

  @Test
  void aLiveFileListedUnderAnotherPathIsKept() throws IOException {
    Path link = Files.createSymbolicLink(folder.resolve("link"), root().getParent());
    makeAllFilesOld();

    Report report =
        removeOrphans(Long.MAX_VALUE, "delete-orphan-files.location", link.resolve("t").toString());

    assertThat(report.counts()).containsEntry(Report.Count.DELETED, 0L);
    assertThat(ids()).isEqualTo(range(1, 30));
  }

  @Test
  void anotherTableBelowTheFolderStopsTheRemoval() throws IOException {
    Path orphan = stray("data/orphan.parquet");
    String database = table.location().replaceFirst("/t$", "");
    Path inner = root().resolve("inner/metadata/00000-a.metadata.json");
    TableMetadataParser.write(
        TableMetadata.newTableMetadata(
            SCHEMA, PartitionSpec.unpartitioned(), root() + "/inner", Map.of()),
        table.io().newOutputFile(inner.toString()));
    makeAllFilesOld();

    assertThatThrownBy(() -> removeOrphans(Long.MAX_VALUE))
        .hasMessageContainingAll("another table", "00000-a.metadata.json")
        .hasNoCause();
    assertThatThrownBy(
            () -> removeOrphans(Long.MAX_VALUE, "delete-orphan-files.location", database))
        .hasMessageContaining("another table");
    assertThat(probe.calls(Operation.DELETE, "")).isEmpty();

    removeOrphans(Long.MAX_VALUE, "delete-orphan-files.location", table.location() + "/data");
    assertThat(orphan).doesNotExist();
    assertThat(inner).exists();
  }

  @Test
  void theTablesOwnFormerMetadataFolderDoesNotStopTheRemoval() throws IOException {
    table.updateProperties().set(TableProperties.WRITE_METADATA_LOCATION, root() + "/new").commit();
    appendCommits(1);
    Path orphan = stray("data/orphan.parquet");
    makeAllFilesOld();

    removeOrphans(Long.MAX_VALUE);

    assertThat(orphan).doesNotExist();
    assertThat(ids()).isEqualTo(range(1, 40));
  }

  @Test
  void anUnreadableManifestDeletesNothing() throws IOException {
    makeAllFilesOld();
    probe.on(Operation.OPEN, "-m0.avro").times(1).fail();

    assertThatThrownBy(() -> removeOrphans(Long.MAX_VALUE)).hasStackTraceContaining("-m0.avro");
    assertThat(probe.calls(Operation.DELETE, "")).isEmpty();
  }

  @Test
  void aNewTableUnderTheOldNameDoesNotMakeOrphansOfTheRenamedTablesFiles() throws IOException {
    MaintenancePlan plan = plan();
    renameAndCreateAnew();
    makeAllFilesOld();

    assertThatThrownBy(() -> OrphanRemoval.run(plan.table(), plan.orphans(), Long.MAX_VALUE))
        .hasMessageContaining("made again");
    assertThat(stored(".parquet")).hasSize(3);
  }

  @Test
  void aTableThatSharesItsFilesIsRefused() {
    table.updateProperties().set(TableProperties.GC_ENABLED, "false").commit();

    assertThatThrownBy(this::plan).hasMessageContaining("gc.enabled is false");
  }
}
