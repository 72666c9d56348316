package dev.frazil.flink.maintenance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.frazil.flink.maintenance.internal.plan.MaintenancePlan;
import dev.frazil.flink.maintenance.internal.plan.Report;
import dev.frazil.flink.maintenance.internal.rewrite.RewritePart;
import dev.frazil.testing.data.Reference;
import dev.frazil.testing.storage.Operation;
import java.io.IOException;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.deletes.BaseDVFileWriter;
import org.apache.iceberg.deletes.DVFileWriter;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CompactionTest extends MaintainedTable {
  private static final PartitionSpec BY_PART =
      PartitionSpec.builderFor(SCHEMA).identity("part").build();

  @Test
  void smallFilesBecomeOneForEachPartitionInOneSnapshot() throws IOException {
    create(BY_PART, 2);
    appendCommits(6);

    Report report = compact();

    assertThat(files()).hasSize(2);
    assertThat(ids()).isEqualTo(range(1, 60));
    assertThat(snapshotCount()).isEqualTo(7);
    assertThat(table.currentSnapshot().operation()).isEqualTo("replace");
    assertThat(report.counts())
        .containsEntry(Report.Count.REMOVED_FILES, 12L)
        .containsEntry(Report.Count.ADDED_FILES, 2L);
    assertThat(compact().counts()).isEmpty();
  }

  @Test
  void oldFilesMoveIntoTheCurrentPartitioningAndKeepNewColumnsNull() throws IOException {
    create(PartitionSpec.unpartitioned(), 2);
    appendCommits(5);
    table.updateSpec().addField("part").commit();
    table.updateSchema().addColumn("note", Types.StringType.get()).commit();

    compact();

    assertThat(files())
        .map(file -> file.partition().get(0, String.class))
        .containsExactlyInAnyOrder("p0", "p1");
    assertThat(Reference.read(table)).hasSize(50).allMatch(row -> row.getField("note") == null);
  }

  @Test
  void rowLineageSurvivesTwoCompactionsAndDeletedRowsDoNot() throws IOException {
    create(PartitionSpec.unpartitioned(), 3);
    appendCommits(5);
    deletePosition(files().get(2), 3);
    List<String> before = lineage();

    compact();
    assertThat(lineage()).hasSize(49).isEqualTo(before);
    assertThat(table.currentSnapshot().summary())
        .containsEntry("total-delete-files", "0")
        .containsEntry("total-data-files", "1");

    appendCommits(5);
    before = lineage();
    compact();
    assertThat(files()).hasSize(1);
    assertThat(lineage()).hasSize(99).isEqualTo(before);
  }

  private void deletePosition(DataFile file, long position) throws IOException {
    DVFileWriter writer =
        new BaseDVFileWriter(
            OutputFileFactory.builderFor(table, 1, 1).format(FileFormat.PUFFIN).build(),
            path -> null);
    writer.delete(file.location(), position, table.spec(), null);
    writer.close();
    table.newRowDelta().addDeletes(writer.result().deleteFiles().get(0)).commit();
  }

  @Test
  void aPositionDeleteMadeMeanwhileFollowsItsRow() throws IOException {
    create(PartitionSpec.unpartitioned(), 3);
    appendCommits(5);
    List<RewritePart.Outcome> outcomes = rewrite(plan());
    deletePosition(files().get(3), 4);
    List<String> before = lineage();

    assertThat(commit(plan(), outcomes).failures()).isEmpty();

    assertThat(files()).hasSize(1);
    assertThat(lineage()).hasSize(49).isEqualTo(before);
  }

  @Test
  void anEqualityDeleteAndAnAppendMadeMeanwhileStillHold() throws IOException {
    create(PartitionSpec.unpartitioned(), 2);
    appendCommits(5);
    List<RewritePart.Outcome> outcomes = rewrite(plan());
    appendCommits(1);
    deleteByEquality();

    assertThat(commit(plan(), outcomes).failures()).isEmpty();
    assertThat(files()).hasSize(2);
    assertThat(ids()).isEqualTo(range(2, 60));
  }

  @Test
  void aCommitThatWouldDropALaterEqualityDeleteWaitsForTheNextRun() throws IOException {
    create(PartitionSpec.unpartitioned(), 2);
    appendCommits(5);
    List<RewritePart.Outcome> outcomes = rewrite(plan());
    deleteByEquality();
    appendCommits(1);

    assertThat(commit(plan(), outcomes).failures())
        .singleElement()
        .asString()
        .contains("would drop the equality deletes");
    assertThat(ids()).isEqualTo(range(2, 60));

    assertThat(compact().failures()).isEmpty();
    assertThat(files()).hasSize(1);
    assertThat(ids()).isEqualTo(range(2, 60));
  }

  @Test
  void rowsDoNotEscapeALaterEqualityDeleteIntoAnotherPartitionSpec() throws IOException {
    create(BY_PART, 2);
    // An older file that stays keeps Iceberg from dropping the delete file.
    Reference.append(table, rows(1_001, 3_000));
    long keptBytes = files().stream().mapToLong(DataFile::fileSizeInBytes).min().orElseThrow();
    for (int first = 1; first < 50; first += 10) {
      Reference.append(table, rows(first, first + 9));
    }
    PartitionSpec old = table.spec();
    table.updateSpec().removeField("part").commit();
    MaintenancePlan plan = plan("rewrite.min-file-size-bytes", "" + keptBytes);
    List<RewritePart.Outcome> outcomes = rewrite(plan);
    deleteByEquality(old, GenericRecord.create(old.partitionType()).copy("part", "p1"));

    Report report = commit(plan, outcomes);

    assertThat(ids()).doesNotContain(1L);
    assertThat(report.failures()).singleElement().asString().contains("found new delete");
    assertThat(commit(plan, rewrite(plan)).failures()).isEmpty();
    assertThat(files()).hasSize(3);
    assertThat(ids()).hasSize(2_049).doesNotContain(1L);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aFailedGroupStopsTheOthersUnlessProgressMayBePartial(boolean partial) throws IOException {
    create(BY_PART, 2);
    appendCommits(5);
    probe
        .on(call -> call.operation() == Operation.CREATE && call.path().contains("part=p1"))
        .fail();

    Report report = compact("rewrite.partial-progress.enabled", "" + partial);

    assertThat(report.failures()).singleElement().asString().contains("part=p1");
    assertThat(files()).hasSize(partial ? 6 : 10);
    assertThat(stored(".parquet")).hasSize(partial ? 11 : 10);
    assertThat(ids()).isEqualTo(range(1, 50));
  }

  @Test
  void aLargeFileIsCutAcrossPartsAndReplacedOnce() throws IOException {
    create(PartitionSpec.unpartitioned(), 2);
    table.updateProperties().set(TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES, "4000").commit();
    Reference.append(table, rows(1, 20_000));
    String target = "" + files().get(0).fileSizeInBytes() / 4;
    List<RewritePart.Outcome> outcomes = rewrite(plan("rewrite.target-file-size-bytes", target));

    Report report = commit(plan(), outcomes);

    assertThat(outcomes).hasSizeGreaterThan(2);
    assertThat(report.counts()).containsEntry(Report.Count.REMOVED_FILES, 1L);
    assertThat(ids()).isEqualTo(range(1, 20_000));
  }

  @Test
  void aRunTakesNoMoreThanItsBytes() throws IOException {
    create(BY_PART, 2);
    appendCommits(5);
    long most = files().stream().mapToLong(DataFile::fileSizeInBytes).sum() * 3 / 4;

    compact("rewrite.max-bytes", "" + most);

    assertThat(files()).hasSize(6);
  }

  @ParameterizedTest
  @CsvSource({
    "lock.type, jdbc, needs no JDBC or ZooKeeper lock",
    "lock.zookeeper.uri, zk:2181, needs no JDBC or ZooKeeper lock",
    "rewrite.enable, true, Did you mean",
    "rewrite.min-file-size-bytes, 1 tb, must be > 'min-file-size-bytes'",
    "delete-orphan-files.use-prefix-listing, false, cannot be false",
    "delete-orphan-files.equal-schemes, s3a, must be pairs",
    "expire-snapshots.retain-last, 0, must be at least 1"
  })
  void anOptionWithoutEffectIsRefusedByName(String key, String value, String reason) {
    create(BY_PART, 2);

    assertThatThrownBy(() -> plan(key, value))
        .hasMessageContainingAll(key.replaceAll(".*\\.", ""), reason);
  }
}
