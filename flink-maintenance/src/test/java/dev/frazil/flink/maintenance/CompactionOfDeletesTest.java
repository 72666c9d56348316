package dev.frazil.flink.maintenance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.engine.internal.deletes.FileRows;
import dev.frazil.engine.internal.deletes.PositionDeletes;
import dev.frazil.flink.maintenance.internal.cleanup.SnapshotExpiry;
import dev.frazil.flink.maintenance.internal.plan.MaintenancePlan;
import dev.frazil.flink.maintenance.internal.plan.Report;
import dev.frazil.flink.maintenance.internal.rewrite.RewriteCommits;
import dev.frazil.flink.maintenance.internal.rewrite.RewriteGoal;
import dev.frazil.flink.maintenance.internal.rewrite.RewritePart;
import dev.frazil.flink.maintenance.internal.rewrite.RightOfWay;
import dev.frazil.testing.data.PyIceberg;
import dev.frazil.testing.data.Reference;
import dev.frazil.testing.storage.Operation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.deletes.BaseDVFileWriter;
import org.apache.iceberg.deletes.DVFileWriter;
import org.apache.iceberg.io.OutputFileFactory;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.roaringbitmap.RoaringBitmap;

class CompactionOfDeletesTest extends MaintainedTable {
  private final Random random = new Random(1);

  /** Deletes about a tenth of the rows of each file. */
  private void deleteAtRandom() {
    List<FileRows> rows = new ArrayList<>();
    for (DataFile file : files()) {
      RoaringBitmap positions = new RoaringBitmap();
      random.ints(1 + file.recordCount() / 10, 0, (int) file.recordCount()).forEach(positions::add);
      rows.add(FileRows.of(file, positions));
    }
    delete(rows);
  }

  private void delete(List<FileRows> rows) {
    RowDelta delta = table.newRowDelta().validateFromSnapshot(table.currentSnapshot().snapshotId());
    try {
      new PositionDeletes(table, Map.of(), "auto", "auto", null)
          .write(table.currentSnapshot(), rows)
          .applyTo(delta);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    delta.commit();
  }

  @ParameterizedTest
  @CsvSource({"2, 2, false", "3, 3, false", "2, 3, false", "2, 2, true", "3, 3, true"})
  void laterDeletesFollowTheirRowsAcrossPartsFilesAndPartitions(
      int format, int laterFormat, boolean repartitions) throws IOException {
    create(PartitionSpec.unpartitioned(), format);
    table.updateProperties().set(TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES, "4000").commit();
    Reference.append(table, rows(1, 12_000));
    String target = "" + files().get(0).fileSizeInBytes() / 4;
    appendCommits(4);
    deleteAtRandom();
    if (repartitions) {
      table.updateSpec().addField("part").commit();
    }
    MaintenancePlan plan = plan("rewrite.target-file-size-bytes", target);
    List<RewritePart.Outcome> outcomes = rewrite(plan);
    deleteAtRandom();
    table.updateProperties().set("format-version", "" + laterFormat).commit();
    deleteAtRandom();
    List<Long> before = ids();

    Report report = commit(plan, outcomes);

    assertThat(report.failures()).isEmpty();
    assertThat(report.counts())
        .containsEntry(Report.Count.REMOVED_FILES, 5L)
        .containsEntry(Report.Count.REMOVED_DELETE_FILES, 5L);
    assertThat(outcomes).hasSizeGreaterThan(2);
    assertThat(ids()).isEqualTo(before);
    assertThat(table.currentSnapshot().operation()).isEqualTo("replace");
    assertThat(deleteFileCount()).isEqualTo(files().size());
  }

  @Test
  void rowsAreFollowedWhenOnePartRollsItsFile() throws IOException {
    create(PartitionSpec.unpartitioned(), 3);
    Reference.append(table, rows(1, 20_000));
    deleteAtRandom();
    MaintenancePlan plan = plan("rewrite.target-file-size-bytes", "10000");
    List<RewritePart.Outcome> outcomes = rewrite(plan);
    deleteAtRandom();
    List<Long> before = ids();

    assertThat(commit(plan, outcomes).failures()).isEmpty();

    assertThat(outcomes).anyMatch(outcome -> outcome.written().size() > 2);
    assertThat(ids()).isEqualTo(before);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void aCompactionThatIsOvertakenClaimsTheRightOfWayAndMapsAgain(int format) throws Exception {
    create(PartitionSpec.unpartitioned(), format);
    appendCommits(5);
    MaintenancePlan plan = plan();
    List<RewritePart.Outcome> outcomes = rewrite(plan);
    deleteAtRandom();
    List<String> calls = new CopyOnWriteArrayList<>();
    AtomicBoolean raced = new AtomicBoolean();
    List<Long> expected = new CopyOnWriteArrayList<>();
    probe
        .on(
            call -> {
              if (call.operation() == Operation.CREATE && !raced.getAndSet(true)) {
                deleteAtRandom();
                expected.addAll(ids());
              }
              return false;
            })
        .fail();
    RewriteCommits commits =
        new RewriteCommits(
            plan.table(),
            plan.branch(),
            plan.rewrite(),
            new RightOfWay() {
              @Override
              public void claim() {
                calls.add("claim");
              }

              @Override
              public void release() {
                calls.add("release");
              }
            });

    outcomes.forEach(commits::add);

    assertThat(commits.finish().failures()).isEmpty();
    assertThat(calls).containsExactly("claim", "release");
    assertThat(files()).hasSize(1);
    assertThat(ids()).isEqualTo(expected);
  }

  @Test
  void aRollbackPastThePlanRefusesTheCommit() throws IOException {
    create(PartitionSpec.unpartitioned(), 3);
    appendCommits(5);
    long whole = table.currentSnapshot().snapshotId();
    deleteAtRandom();
    List<RewritePart.Outcome> outcomes = rewrite(plan());
    table.manageSnapshots().rollbackTo(whole).commit();

    Report report = commit(plan(), outcomes);

    assertThat(report.failures()).singleElement().asString().contains("no longer in the history");
    assertThat(report.counts()).containsEntry(Report.Count.FAILED_FILES, 5L);
    assertThat(ids()).isEqualTo(range(1, 50));
  }

  @Test
  void ofTwoCompactionsOfTheSameFilesTheSecondIsRefused() throws IOException {
    create(PartitionSpec.unpartitioned(), 2);
    appendCommits(5);
    List<RewritePart.Outcome> late = rewrite(plan());
    compact();
    deleteAtRandom();
    List<Long> before = ids();

    assertThat(commit(plan(), late).failures()).singleElement().asString().contains("removed 5");
    assertThat(ids()).isEqualTo(before);
  }

  @Test
  void aLaterDeleteFileOfSeveralReplacedFilesIsMappedAndRemoved() throws IOException {
    create(PartitionSpec.unpartitioned(), 2);
    appendCommits(5);
    List<RewritePart.Outcome> outcomes = rewrite(plan());
    deleteInOneFile(Map.of(files().get(0), 1L, files().get(3), 7L));
    List<Long> before = ids();

    assertThat(commit(plan(), outcomes).failures()).isEmpty();

    assertThat(ids()).hasSize(48).isEqualTo(before);
    assertThat(deleteFileCount()).isEqualTo(1);
  }

  @Test
  void aLaterDeleteFileThatMustStayWaitsForTheNextRun() throws IOException {
    create(PartitionSpec.unpartitioned(), 2);
    appendCommits(5);
    DataFile replaced = files().get(0);
    List<RewritePart.Outcome> outcomes = rewrite(plan());
    DataFile staying = Reference.append(table, rows(51, 60)).get(0);
    deleteInOneFile(Map.of(replaced, 1L, staying, 7L));
    List<Long> before = ids();

    assertThat(commit(plan(), outcomes).failures()).singleElement().asString().contains("shares");
    assertThat(compact().failures()).isEmpty();

    assertThat(ids()).hasSize(58).isEqualTo(before);
    assertThat(deleteFileCount()).isZero();
  }

  /** No file is small, so bin-packing alone would choose none. */
  private void foldEqualityDelete(int format) throws IOException {
    create(PartitionSpec.unpartitioned(), format);
    Reference.append(table, rows(11, 12));
    Reference.append(table, rows(1, 3));
    deleteByEquality();
    MaintenancePlan plan = plan("rewrite.min-file-size-bytes", "1");
    assertThat(rewrite(plan, RewriteGoal.PACK)).isEmpty();

    assertThat(commit(plan, rewrite(plan)).counts()).containsEntry(Report.Count.REMOVED_FILES, 1L);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void anEqualityDeleteIsFoldedIntoTheFilesThatItMayTouchAndRemoved(int format) throws IOException {
    foldEqualityDelete(format);

    assertThat(ids()).containsExactly(2L, 3L, 11L, 12L);
    assertThat(deleteFileCount()).isZero();
  }

  @Test
  @Tag("services")
  void pyIcebergAcceptsTheTableAfterwards() throws Exception {
    foldEqualityDelete(2);

    assertThat(PyIceberg.read(table)).containsExactlyInAnyOrder("2,p0", "3,p1", "11,p1", "12,p0");
  }

  @Test
  void anEqualityDeleteStaysWhileAFileThatItTouchesDoes() throws IOException {
    create(PartitionSpec.unpartitioned(), 2);
    Reference.append(table, rows(1, 2));
    Reference.append(table, rows(1, 3));
    deleteByEquality();

    compact("rewrite.max-files-to-rewrite", "1");

    assertThat(deleteFileCount()).isEqualTo(1);
    assertThat(ids()).containsExactly(2L, 2L, 3L);
  }

  @Test
  void deleteFilesThatApplyToNothingGoEvenWithNothingToRewrite() throws IOException {
    create(PartitionSpec.unpartitioned(), 2);
    Reference.append(table, rows(11, 20));
    DataFile gone = Reference.append(table, rows(1, 2)).get(0);
    delete(List.of(FileRows.of(gone, RoaringBitmap.bitmapOf(1))));
    deleteByEquality();
    table.newDelete().deleteFile(gone).commit();
    assertThat(deleteFileCount()).isEqualTo(2);

    assertThat(compact().counts()).isEqualTo(Map.of(Report.Count.REMOVED_DELETE_FILES, 2L));

    assertThat(deleteFileCount()).isZero();
    assertThat(table.currentSnapshot().operation()).isEqualTo("replace");
    assertThat(ids()).isEqualTo(range(11, 20));
  }

  @Test
  void expirySparesAPuffinFileUntilItsLastVectorIsReplaced() throws IOException {
    create(PartitionSpec.unpartitioned(), 3);
    appendCommits(2);
    List<DataFile> files = files();
    DVFileWriter writer =
        new BaseDVFileWriter(
            OutputFileFactory.builderFor(table, 1, 1).format(FileFormat.PUFFIN).build(),
            path -> null);
    files.forEach(file -> writer.delete(file.location(), 0, table.spec(), null));
    writer.close();
    RowDelta delta = table.newRowDelta();
    writer.result().deleteFiles().forEach(delta::addDeletes);
    delta.commit();
    MaintenancePlan plan = plan("expire-snapshots.max-snapshot-age-seconds", "0");

    int rows = 18;
    for (DataFile file : files) {
      delete(List.of(FileRows.of(file, RoaringBitmap.bitmapOf(1))));
      table.newAppend().commit();
      SnapshotExpiry.run(plan.table(), plan.expiry());

      assertThat(snapshotCount()).isEqualTo(1);
      assertThat(ids()).hasSize(--rows);
      assertThat(stored(".puffin")).hasSize(2);
    }
  }
}
