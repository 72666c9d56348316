package dev.frazil.flink.maintenance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.frazil.engine.internal.deletes.DeleteChange;
import dev.frazil.engine.internal.deletes.FileRows;
import dev.frazil.engine.internal.deletes.PositionDeletes;
import dev.frazil.flink.internal.tables.OpenTable;
import dev.frazil.testing.data.PyIceberg;
import dev.frazil.testing.data.Reference;
import dev.frazil.testing.storage.Operation;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ContentFileUtil;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.roaringbitmap.RoaringBitmap;

class PositionDeletesTest extends MaintainedTable {
  private OpenTable open;
  private PositionDeletes deletes;
  private DataFile even;
  private DataFile odd;

  /** Position n holds the id 2n in one file, and 2n + 1 in the other. */
  private void fill(int format) {
    create(PartitionSpec.builderFor(SCHEMA).identity("part").build(), format);
    List<DataFile> files = new ArrayList<>(Reference.append(table, rows(0, 9)));
    files.sort(Comparator.comparing(DataFile::location));
    even = files.get(0);
    odd = files.get(1);
    open = plan().table().open();
    deletes = new PositionDeletes(open.table(), Map.of(), "auto", "auto", open.planningPool());
  }

  @AfterEach
  void close() throws IOException {
    open.close();
  }

  private static FileRows at(DataFile file, int... positions) {
    return FileRows.of(file, RoaringBitmap.bitmapOf(positions));
  }

  private DeleteChange write(FileRows... rows) throws IOException {
    open.table().refresh();
    return deletes.write(open.table().currentSnapshot(), List.of(rows));
  }

  private DeleteChange delete(FileRows... rows) throws IOException {
    DeleteChange change = write(rows);
    table.refresh();
    RowDelta delta = table.newRowDelta().validateFromSnapshot(table.currentSnapshot().snapshotId());
    change.applyTo(delta);
    delta.commit();
    return change;
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void newPositionsJoinTheOldInOneDeleteFileForEachDataFile(int format) throws IOException {
    fill(format);
    delete(at(even, 0), at(odd, 0));

    DeleteChange change = delete(at(even, 2), at(even, 4), at(odd, 0));

    assertThat(change.referencedDataFiles()).containsExactly(even.location());
    assertThat(change.added()).allMatch(file -> ContentFileUtil.isDV(file) == (format == 3));
    assertThat(ids()).containsExactly(2L, 3L, 5L, 6L, 7L, 9L);
    assertThat(table.currentSnapshot().summary()).containsEntry("total-delete-files", "2");
    assertThat(deletes.read(table.currentSnapshot(), List.of(at(even))))
        .isEqualTo(Map.of(even.location(), RoaringBitmap.bitmapOf(0, 2, 4)));
    assertThat(write(at(even, 0, 4)).isEmpty()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void aDeleteFileOfSeveralDataFilesIsMergedInAndStays(int laterFormat) throws IOException {
    fill(2);
    DataFile more = Reference.append(table, rows(10, 10)).get(0);
    deleteInOneFile(Map.of(even, 1L, more, 0L));
    delete(at(even, 2));
    table.updateProperties().set("format-version", "" + laterFormat).commit();

    assertThat(delete(at(even, 3)).superseded()).hasSize(1);

    assertThat(ids()).containsExactly(0L, 1L, 3L, 5L, 7L, 8L, 9L);
  }

  @Test
  void deletesThatWereListedBeforeTheirPartitionColumnWasWidenedStillCount() throws IOException {
    fill(2);
    table.newDelete().deleteFile(even).deleteFile(odd).commit();
    table.updateSchema().addColumn("shard", Types.IntegerType.get()).commit();
    table.updateSpec().removeField("part").addField("shard").commit();
    List<DataFile> files = new ArrayList<>();
    for (List<Record> rows : List.of(rows(0, 2), rows(3, 5))) {
      files.addAll(
          Reference.append(table, rows.stream().map(row -> row.copy("shard", 1)).toList()));
    }
    deleteInOneFile(Map.of(files.get(0), 0L, files.get(1), 0L));
    delete(at(files.get(1), 1));
    table.updateSchema().updateColumn("shard", Types.LongType.get()).commit();
    table.updateProperties().set("format-version", "3").commit();

    delete(
        files().stream()
            .filter(file -> file.location().equals(files.get(0).location()))
            .map(file -> at(file, 1))
            .toArray(FileRows[]::new));

    assertThat(ids()).containsExactly(2L, 5L);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void icebergsOwnExpiryLeavesTheDeletesThatStillApply(int format) throws IOException {
    fill(format);
    delete(at(even, 0), at(odd, 0));
    delete(at(even, 1));
    Reference.append(table, rows(10, 10));

    table.expireSnapshots().expireOlderThan(Long.MAX_VALUE).commit();

    assertThat(ids()).isEqualTo(range(3, 10));
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void onlyTheTouchedFilesDeletesAreFetched(int format) throws IOException {
    fill(format);
    delete(at(even, 0));
    String untouched = delete(at(odd, 0)).added().get(0).location();
    int calls = probe.calls().size();

    deletes.discard(write(at(even, 1)));

    assertThat(probe.calls().subList(calls, probe.calls().size()))
        .noneMatch(call -> untouched.endsWith(call.path()))
        .allMatch(call -> call.thread().startsWith("frazil-io-"));
    assertThat(stored(format == 2 ? "deletes-00001.parquet" : ".puffin")).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void aFailedWriteNamesTheTable(int format) {
    fill(format);
    probe.on(call -> call.operation() == Operation.CREATE).fail();

    assertThatThrownBy(() -> write(at(even, 0)))
        .hasMessageContaining("Cannot write the deletes of table lake.db.t");
  }

  @Tag("services")
  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void pyIcebergReadsTheResult(int format) throws Exception {
    fill(format);
    delete(at(even, 0, 1), at(odd, 0, 1, 2, 3));
    delete(at(even, 3));

    assertThat(PyIceberg.read(table)).containsExactlyInAnyOrder("4,p0", "8,p0", "9,p1");
  }
}
