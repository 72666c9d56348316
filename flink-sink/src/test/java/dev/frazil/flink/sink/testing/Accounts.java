package dev.frazil.flink.sink.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.engine.internal.deletes.FileRows;
import dev.frazil.engine.internal.deletes.PositionDeletes;
import dev.frazil.testing.data.Reference;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ForkJoinPool;
import java.util.stream.Stream;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.types.RowKind;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.EqualityDeleteWriter;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.types.Types;
import org.roaringbitmap.RoaringBitmap;

/**
 * A keyed table of (id, state), and what other writers do to it. A row is spelt "7 open", and a
 * change "+U 7 open" or "-D 7".
 */
public record Accounts(Table table) {
  public static final Schema SCHEMA =
      new Schema(
          List.of(
              Types.NestedField.required(1, "id", Types.IntegerType.get()),
              Types.NestedField.required(2, "state", Types.StringType.get())),
          Set.of(1));
  public static final PartitionSpec FLAT = PartitionSpec.unpartitioned();
  public static final PartitionSpec BY_STATE =
      PartitionSpec.builderFor(SCHEMA).identity("state").build();
  public static final PartitionSpec BY_BUCKET =
      PartitionSpec.builderFor(SCHEMA).bucket("id", 4).build();

  public static Accounts create(Lake lake, int format, PartitionSpec spec) {
    return new Accounts(
        lake.create(
            "accounts",
            SCHEMA,
            spec,
            Map.of("format-version", "" + format, "commit.retry.min-wait-ms", "1")));
  }

  public static RowData change(String text) {
    String[] words = text.split(" ", -1);
    RowKind kind =
        Stream.of(RowKind.values())
            .filter(each -> each.shortString().equals(words[0]))
            .findAny()
            .orElseThrow();
    return GenericRowData.ofKind(
        kind, Integer.valueOf(words[1]), words.length > 2 ? StringData.fromString(words[2]) : null);
  }

  /** Returns the text for each id in a range, with the id in place of its #. */
  public static List<String> each(String text, int first, int last) {
    return Lake.range(first, last).stream().map(id -> text.replace("#", id.toString())).toList();
  }

  /** Reads through Iceberg's own reader. */
  public List<String> rows() {
    return spelt(Reference.read(table));
  }

  public List<String> rows(String branch) {
    table.refresh();
    return spelt(
        Reference.read(
            IcebergGenerics.read(table).useSnapshot(table.snapshot(branch).snapshotId())));
  }

  private static List<String> spelt(List<Record> records) {
    return records.stream().map(row -> row.get(0) + " " + row.get(1)).toList();
  }

  public void awaitRows(List<String> expected) {
    Job.eventually()
        .ignoreException(NotFoundException.class)
        .untilAsserted(() -> assertThat(rows()).containsExactlyInAnyOrderElementsOf(expected));
  }

  public Snapshot head() {
    table.refresh();
    return table.currentSnapshot();
  }

  public List<DeleteFile> deleteFiles() {
    table.refresh();
    List<DeleteFile> files = new ArrayList<>();
    table.newScan().planFiles().forEach(task -> files.addAll(task.deletes()));
    return files;
  }

  private Record record(String row) {
    String[] words = row.split(" ", -1);
    Object id = Integer.valueOf(words[0]);
    if (table.schema().findType(1).equals(Types.LongType.get())) {
      id = Long.valueOf(words[0]);
    }
    Record record = GenericRecord.create(table.schema());
    record.set(0, id);
    record.set(1, words[1]);
    return record;
  }

  public DataFile append(String... rows) {
    return append(List.of(rows));
  }

  public DataFile append(List<String> rows) {
    table.refresh();
    return Reference.append(table, rows.stream().map(this::record).toList()).get(0);
  }

  public void compact() {
    List<Record> rows = Reference.read(table);
    RewriteFiles rewrite =
        table.newRewrite().validateFromSnapshot(table.currentSnapshot().snapshotId());
    table.newScan().planFiles().forEach(task -> rewrite.deleteFile(task.file()));
    Reference.write(table, rows).forEach(rewrite::addFile);
    rewrite.commit();
  }

  /** Needs an unpartitioned table. */
  public void deleteByEquality(int id) throws IOException {
    table.refresh();
    Schema key = table.schema().select("id");
    EqualityDeleteWriter<Record> writer =
        new GenericFileWriterFactory.Builder(table)
            .equalityFieldIds(new int[] {1})
            .equalityDeleteRowSchema(key)
            .build()
            .newEqualityDeleteWriter(
                OutputFileFactory.builderFor(table, 0, 0).build().newOutputFile(),
                table.spec(),
                null);
    try (writer) {
      writer.write(GenericRecord.create(key).copy("id", id));
    }
    table.newRowDelta().addDeletes(writer.toDeleteFile()).commit();
  }

  public void deleteByPosition(DataFile file, int position) throws IOException {
    Snapshot head = head();
    RowDelta delta = table.newRowDelta().validateFromSnapshot(head.snapshotId());
    new PositionDeletes(table, Map.of(), "auto", "auto", ForkJoinPool.commonPool())
        .write(head, List.of(FileRows.of(file, RoaringBitmap.bitmapOf(position))))
        .applyTo(delta);
    delta.commit();
  }

  public void rollBackTo(Snapshot snapshot) {
    table.refresh();
    table.manageSnapshots().rollbackTo(snapshot.snapshotId()).commit();
  }

  public void expireAllButHead() {
    table.refresh();
    table.expireSnapshots().expireOlderThan(Long.MAX_VALUE).retainLast(1).commit();
  }
}
