package dev.frazil.engine.contract;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.frazil.testing.data.InternalValues;
import dev.frazil.testing.data.NormalForm;
import dev.frazil.testing.data.RandomRecords;
import dev.frazil.testing.data.RandomSchemas;
import dev.frazil.testing.data.Reference;
import dev.frazil.testing.data.TempTables;
import dev.frazil.testing.storage.StorageProbe;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Evaluator;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * What every scan engine must do, with Iceberg's writer and reader as the judge. The system
 * property {@code frazil.seeds} sets how many random tables are tried.
 */
public abstract class ScanEngineContract {
  private static final Schema SIMPLE =
      new Schema(required(1, "id", Types.LongType.get()), optional(2, "s", Types.StringType.get()));

  private final StorageProbe probe = StorageProbe.create();
  @TempDir private Path folder;

  /** Returns the name of the engine under test. */
  protected abstract String engine();

  protected FileFormat format() {
    return FileFormat.PARQUET;
  }

  protected boolean readsNestedColumns() {
    return true;
  }

  protected static LongStream seeds() {
    return LongStream.range(0, Long.getLong("frazil.seeds", 10));
  }

  @AfterEach
  protected void leavesNoStreamOpen() {
    try (probe) {
      assertThat(probe.openStreams()).isEmpty();
    }
  }

  @ParameterizedTest
  @MethodSource("seeds")
  protected void agreesWithIcebergOnEvolvedTablesWithDeletes(long seed) throws IOException {
    Table table = RandomTable.create(folder, seed, readsNestedColumns() && seed % 2 == 1, format());
    Schema schema = table.schema();
    List<Record> all = Reference.read(table);
    assertThat(new Scan(table, engine()).sortedRows())
        .isEqualTo(NormalForm.sortedRows(schema, all));

    Random random = new Random(seed);
    RandomFilters filters = new RandomFilters(schema, all, random);
    List<FileScanTask> tasks = Scan.plan(table.newScan());
    for (int round = 0; round < 12; round++) {
      Expression filter = filters.next();
      Schema projection = Projections.random(schema, random);
      Evaluator judge = new Evaluator(schema.asStruct(), filter);
      List<Record> expected =
          all.stream()
              .filter(row -> judge.eval(InternalValues.row(schema.asStruct(), row)))
              .map(row -> Projections.apply(projection.asStruct(), row))
              .toList();

      Scan scan =
          new Scan(table, engine())
              .project(projection)
              .filter(filter)
              .tasks(round % 3 == 0 ? split(tasks, 3000) : tasks)
              .batchRows(1 + random.nextInt(100));

      assertThat(scan.sortedRows())
          .as(() -> "%s of %s".formatted(filter, projection))
          .isEqualTo(NormalForm.sortedRows(projection, expected));
    }
  }

  @Test
  protected void readsEveryPrimitiveTypeInTheOrderOfTheFile() throws IOException {
    Schema schema = RandomSchemas.everyPrimitive(3);
    List<Record> rows = RandomRecords.generate(schema, 1500, 1);
    Table table = table(schema);
    Reference.append(table, rows);
    Scan scan = new Scan(table, engine());

    assertThat(scan.rows()).isEqualTo(NormalForm.rows(schema, rows));
    assertThat(scan.filesByEngine()).isEqualTo(Map.of(engine(), 1L));
  }

  @Test
  protected void appliesEqualityDeletesOnEveryPrimitiveType() throws IOException {
    Schema schema = RandomSchemas.everyPrimitive(3);
    List<Record> rows = RandomRecords.generate(schema, 300, 6);
    Table table = table(schema);
    DataFile file = Reference.append(table, rows).get(0);
    List<FileScanTask> tasks = new ArrayList<>();
    List<List<Object>> expected = new ArrayList<>();
    for (Types.NestedField field : schema.columns()) {
      if (field.isRequired()) {
        continue;
      }
      Schema key = new Schema(field);
      List<Record> keys =
          rows.stream().limit(3).map(row -> Projections.apply(key.asStruct(), row)).toList();
      List<List<Object>> deleted = NormalForm.rows(key, keys);
      rows.stream()
          .filter(
              row ->
                  !deleted.contains(
                      NormalForm.row(key.asStruct(), Projections.apply(key.asStruct(), row))))
          .forEach(row -> expected.add(List.of(row.getField("id"))));
      tasks.add(
          Scan.task(
              table, table.spec(), file, ReferenceDeletes.writeEquality(table, file, key, keys)));
    }

    assertThat(new Scan(table, engine()).project(schema.select("id")).tasks(tasks).rows())
        .isEqualTo(expected);
  }

  @Test
  protected void givesEachRowOnceFromAnyPositionInAnySplit() throws IOException {
    Table table = table(SIMPLE);
    Reference.append(table, RandomRecords.generate(SIMPLE, 3000, 2));
    List<FileScanTask> splits = split(Scan.plan(table.newScan()), 5000);
    Schema projection = new Schema(MetadataColumns.ROW_POSITION, SIMPLE.findField("id"));

    for (long start : new long[] {0, 1, 1499, 2999, 3000}) {
      Scan scan = new Scan(table, engine()).project(projection).tasks(splits).batchRows(77);
      assertThat(scan.startPosition(start).rows())
          .isEqualTo(LongStream.range(start, 3000).mapToObj(at -> List.of(at, at)).toList());
      assertThat(scan.project(new Schema()).rows()).hasSize((int) (3000 - start));
    }
  }

  @Test
  protected void keepsPositionsUnderAFilterThatSkipsMostOfTheFile() throws IOException {
    Table table = table(SIMPLE);
    DataFile file = Reference.append(table, RandomRecords.generate(SIMPLE, 3000, 3)).get(0);
    ReferenceDeletes.deletePositions(table, Map.of(file, List.of(5L, 2501L)));

    Scan scan =
        new Scan(table, engine())
            .project(new Schema(MetadataColumns.ROW_POSITION))
            .filter(Expressions.in("id", 2500L, 2501L, 2502L));

    assertThat(scan.rows()).containsExactly(List.of(2500L), List.of(2502L));
  }

  @Test
  protected void stopsAtALimitWithFilesStillOpen() throws IOException {
    Table table = table(SIMPLE);
    for (int file = 0; file < 3; file++) {
      Reference.append(table, RandomRecords.generate(SIMPLE, 500, file));
    }

    Scan scan = new Scan(table, engine()).filter(Expressions.greaterThan("id", 10L)).limit(5);

    assertThat(scan.rows()).hasSize(5);
  }

  @Test
  protected void namesTheTableAndTheFileThatIsMissing() {
    Table table = table(SIMPLE);
    DataFile file = Reference.append(table, RandomRecords.generate(SIMPLE, 10, 4)).get(0);
    table.io().deleteFile(file.location());

    assertThatThrownBy(new Scan(table, engine())::rows)
        .isInstanceOf(IOException.class)
        .hasMessageContainingAll(table.name(), file.location());
  }

  @Test
  protected void refusesAFileThatLacksARequiredColumn() {
    Table table = table(SIMPLE);
    Reference.append(table, RandomRecords.generate(SIMPLE, 10, 5));
    table
        .updateSchema()
        .allowIncompatibleChanges()
        .addRequiredColumn("price", Types.LongType.get())
        .commit();

    assertThatThrownBy(new Scan(table, engine())::rows)
        .hasMessageContainingAll(table.name(), "price");
  }

  private Table table(Schema schema) {
    return TempTables.create(
        folder,
        schema,
        PartitionSpec.unpartitioned(),
        Map.of(
            TableProperties.DEFAULT_FILE_FORMAT, format().name(),
            TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES, "8192",
            TableProperties.PARQUET_PAGE_ROW_LIMIT, "100"),
        probe.newFileIO());
  }

  private static List<FileScanTask> split(List<FileScanTask> tasks, long bytes) {
    List<FileScanTask> splits = new ArrayList<>();
    tasks.forEach(task -> task.split(bytes).forEach(splits::add));
    return splits;
  }
}
