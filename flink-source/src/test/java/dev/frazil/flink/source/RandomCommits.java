package dev.frazil.flink.source;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;

import dev.frazil.testing.data.Reference;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.BaseDVFileWriter;
import org.apache.iceberg.deletes.EqualityDeleteWriter;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.deletes.PositionDeleteWriter;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ContentFileUtil;

/** Changes a table through Iceberg's API in every way that writers do, and keeps a model of it. */
final class RandomCommits {
  static final List<Types.NestedField> COLUMNS =
      List.of(
          required(1, "id", Types.LongType.get()),
          optional(2, "region", Types.StringType.get()),
          optional(3, "tags", Types.ListType.ofOptional(4, Types.IntegerType.get())));

  private static final int KEYS = 60;

  /** One row. Few values, so that updates often change nothing and duplicates are common. */
  record Value(long id, String region, List<Integer> tags) {}

  private record Stored(DataFile file, long position, Value value) {}

  private final Table table;
  private final Random random;
  private final boolean isKeyed;
  private final List<Stored> live = new ArrayList<>();
  private final Map<String, DataFile> files = new LinkedHashMap<>();
  private final Map<String, Set<Long>> deletedPositions = new HashMap<>();

  RandomCommits(Table table, Random random) {
    this.table = table;
    this.random = random;
    this.isKeyed = !table.schema().identifierFieldIds().isEmpty();
  }

  List<Value> rows() {
    return live.stream().map(Stored::value).toList();
  }

  /** Makes a commit of one of {@link Kind}. */
  void commit(Kind kind) throws IOException {
    switch (kind) {
      case APPEND -> Reference.commit(table, write(newRows()));
      case POSITIONS -> byPosition(true);
      case POSITIONS_ONLY -> byPosition(false);
      case EQUALITY -> byEquality();
      case COPY_ON_WRITE -> rewrite(true);
      case COMPACTION -> rewrite(false);
      case DROP_FILE -> dropFile();
      case EVOLUTION -> evolve();
    }
  }

  enum Kind {
    APPEND,
    POSITIONS,
    POSITIONS_ONLY,
    EQUALITY,
    COPY_ON_WRITE,
    COMPACTION,
    DROP_FILE,
    EVOLUTION
  }

  private void byPosition(boolean adds) throws IOException {
    List<Stored> gone = remove(some());
    RowDelta delta = table.newRowDelta();
    if (adds) {
      List<Value> rows = replacements(gone);
      List<DataFile> added = write(rows);
      added.forEach(delta::addRows);
      // A key that a writer changes twice between commits loses a row of the same commit.
      gone.addAll(remove(some().stream().filter(row -> added.contains(row.file())).toList()));
    }
    Map<DataFile, Set<Long>> positions = new LinkedHashMap<>();
    gone.forEach(
        row -> positions.computeIfAbsent(row.file(), file -> new TreeSet<>()).add(row.position()));
    for (Map.Entry<DataFile, Set<Long>> entry : positions.entrySet()) {
      Set<Long> all =
          deletedPositions.computeIfAbsent(entry.getKey().location(), file -> new TreeSet<>());
      all.addAll(entry.getValue());
      if (TableUtil.formatVersion(table) < 3) {
        delta.addDeletes(positionDeletes(entry.getKey(), entry.getValue()));
      } else {
        vectorsOf(entry.getKey()).forEach(delta::removeDeletes);
        delta.addDeletes(vector(entry.getKey(), all));
      }
    }
    if (table.currentSnapshot() != null) {
      delta.validateFromSnapshot(table.currentSnapshot().snapshotId());
    }
    delta.commit();
  }

  /** Deletes are global if they are written in the first spec, which is unpartitioned. */
  private void byEquality() throws IOException {
    RowDelta delta = table.newRowDelta();
    List<Stored> gone = new ArrayList<>();
    boolean isGlobal = random.nextBoolean();
    for (Stored victim : some()) {
      DataFile file = victim.file();
      PartitionSpec spec = table.specs().get(isGlobal ? 0 : file.specId());
      delta.addDeletes(
          equalityDelete(
              victim.value().id(), spec, spec.isUnpartitioned() ? null : file.partition()));
      gone.addAll(
          remove(
              live.stream()
                  .filter(row -> row.value().id() == victim.value().id())
                  .filter(
                      row ->
                          spec.isUnpartitioned()
                              || (row.file().specId() == file.specId()
                                  && row.file().partition().equals(file.partition())))
                  .toList()));
    }
    write(replacements(gone)).forEach(delta::addRows);
    delta.commit();
  }

  private void rewrite(boolean changesRows) {
    List<DataFile> old = files.values().stream().filter(file -> random.nextBoolean()).toList();
    if (old.isEmpty()) {
      return;
    }
    List<Stored> inOld = live.stream().filter(row -> old.contains(row.file())).toList();
    List<Stored> gone =
        changesRows ? remove(some().stream().filter(inOld::contains).toList()) : List.of();
    List<Value> rows = changesRows ? replacements(gone) : new ArrayList<>();
    inOld.stream().filter(row -> !gone.contains(row)).forEach(row -> rows.add(row.value()));
    Collections.shuffle(rows, random);
    remove(inOld);
    old.forEach(file -> files.remove(file.location()));
    if (changesRows) {
      OverwriteFiles overwrite = table.newOverwrite();
      old.forEach(overwrite::deleteFile);
      write(rows).forEach(overwrite::addFile);
      overwrite.commit();
    } else {
      RewriteFiles compaction =
          table.newRewrite().validateFromSnapshot(table.currentSnapshot().snapshotId());
      old.forEach(compaction::deleteFile);
      write(rows).forEach(compaction::addFile);
      compaction.commit();
    }
  }

  private void dropFile() {
    if (!live.isEmpty()) {
      DataFile file = live.get(random.nextInt(live.size())).file();
      live.removeIf(row -> row.file() == file);
      files.remove(file.location());
      table.newDelete().deleteFile(file).commit();
    }
  }

  private void evolve() {
    int width = table.schema().columns().size();
    table
        .updateSchema()
        .addColumn("extra" + width, Types.StringType.get())
        .renameColumn(table.schema().findColumnName(3), "tags" + width)
        .commit();
    if (table.spec().isUnpartitioned()) {
      table.updateSpec().addField("region").commit();
    }
  }

  private List<Stored> some() {
    return live.stream().filter(row -> random.nextInt(6) == 0).toList();
  }

  private List<Stored> remove(List<Stored> rows) {
    live.removeAll(rows);
    return new ArrayList<>(rows);
  }

  /** Returns new rows for most of the keys that were removed, and for some others. */
  private List<Value> replacements(List<Stored> gone) {
    List<Value> rows = new ArrayList<>();
    gone.stream()
        .filter(row -> random.nextInt(4) > 0)
        .forEach(row -> rows.add(value(row.value().id())));
    newRows().stream()
        .filter(row -> !isKeyed || gone.stream().noneMatch(old -> old.value().id() == row.id()))
        .limit(3)
        .forEach(rows::add);
    return rows;
  }

  private List<Value> newRows() {
    List<Value> rows = new ArrayList<>();
    Set<Long> taken = new HashSet<>();
    live.forEach(row -> taken.add(row.value().id()));
    for (int i = 0; i < 25; i++) {
      long id = random.nextInt(isKeyed ? KEYS : KEYS / 10);
      if (taken.add(id) || !isKeyed) {
        rows.add(value(id));
      }
    }
    return rows;
  }

  private Value value(long id) {
    return new Value(
        id,
        Arrays.asList("asia", "a region with a long name", null).get(random.nextInt(3)),
        Arrays.asList(null, List.of(1), Arrays.asList(2, null, 3)).get(random.nextInt(3)));
  }

  /** Writes a file for each region, so that the position of each row is known. */
  private List<DataFile> write(List<Value> rows) {
    Map<String, List<Value>> byRegion = new LinkedHashMap<>();
    rows.forEach(
        row -> byRegion.computeIfAbsent(row.region(), region -> new ArrayList<>()).add(row));
    List<DataFile> written = new ArrayList<>();
    for (List<Value> values : byRegion.values()) {
      DataFile file = Reference.write(table, values.stream().map(this::record).toList()).get(0);
      for (int position = 0; position < values.size(); position++) {
        live.add(new Stored(file, position, values.get(position)));
      }
      files.put(file.location(), file);
      written.add(file);
    }
    return written;
  }

  private Record record(Value value) {
    Record record = GenericRecord.create(table.schema());
    record.set(0, value.id());
    record.set(1, value.region());
    record.set(2, value.tags());
    return record;
  }

  private OutputFileFactory names(FileFormat format) {
    return OutputFileFactory.builderFor(table, 0, 0).format(format).build();
  }

  private DeleteFile positionDeletes(DataFile file, Set<Long> positions) throws IOException {
    PositionDeleteWriter<Record> writer =
        new GenericFileWriterFactory.Builder(table)
            .build()
            .newPositionDeleteWriter(
                names(FileFormat.PARQUET).newOutputFile(),
                table.specs().get(file.specId()),
                file.partition());
    try (writer) {
      positions.forEach(
          position -> writer.write(PositionDelete.<Record>create().set(file.location(), position)));
    }
    return writer.toDeleteFile();
  }

  private DeleteFile vector(DataFile file, Set<Long> positions) throws IOException {
    BaseDVFileWriter writer = new BaseDVFileWriter(names(FileFormat.PUFFIN), location -> null);
    try (writer) {
      positions.forEach(
          position ->
              writer.delete(
                  file.location(), position, table.specs().get(file.specId()), file.partition()));
    }
    return writer.result().deleteFiles().get(0);
  }

  private List<DeleteFile> vectorsOf(DataFile file) throws IOException {
    List<DeleteFile> vectors = new ArrayList<>();
    try (CloseableIterable<FileScanTask> tasks = table.newScan().planFiles()) {
      for (FileScanTask task : tasks) {
        if (task.file().location().equals(file.location())) {
          task.deletes().stream().filter(ContentFileUtil::isDV).forEach(vectors::add);
        }
      }
    }
    return vectors;
  }

  private DeleteFile equalityDelete(long id, PartitionSpec spec, StructLike partition)
      throws IOException {
    Schema key = table.schema().select("id");
    EqualityDeleteWriter<Record> writer =
        new GenericFileWriterFactory.Builder(table)
            .equalityFieldIds(new int[] {1})
            .equalityDeleteRowSchema(key)
            .build()
            .newEqualityDeleteWriter(names(FileFormat.PARQUET).newOutputFile(), spec, partition);
    try (writer) {
      writer.write(GenericRecord.create(key).copy("id", id));
    }
    return writer.toDeleteFile();
  }
}
