package dev.frazil.engine.internal.scan;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.frazil.engine.contract.ReferenceDeletes;
import dev.frazil.engine.contract.Scan;
import dev.frazil.io.IoRuntime;
import dev.frazil.io.IoScope;
import dev.frazil.io.IoSettings;
import dev.frazil.testing.data.RandomRecords;
import dev.frazil.testing.data.Reference;
import dev.frazil.testing.storage.Operation;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.MetadataTableType;
import org.apache.iceberg.MetadataTableUtils;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;

class TableScannerTest extends TableFixture {
  private static final Schema SCHEMA =
      new Schema(required(1, "id", Types.LongType.get()), optional(2, "p", Types.StringType.get()));
  private static final PartitionSpec BY_P = PartitionSpec.builderFor(SCHEMA).identity("p").build();

  @Test
  void opensNoFileForWhatManifestsKnow() throws IOException {
    Table table = table(SCHEMA, BY_P, 2);
    append(table, row(1L, "apple"), row(2L, "apple"));
    append(table, row(3L, "pear"));
    append(table, row(4L, null));
    Scan scan = new Scan(table, AUTO).filter(Expressions.notStartsWith("p", "pe"));

    assertThat(scan.project(new Schema()).rows()).hasSize(3);
    assertThat(scan.project(SCHEMA.select("p")).sortedRows())
        .containsExactly(row("apple"), row("apple"), row((Object) null));
    assertThat(probe.calls(Operation.OPEN, ".parquet")).isEmpty();
  }

  @Test
  void opensOnlyTheFilesThatALimitNeeds() throws IOException {
    Table table = table(SCHEMA, 2);
    Scan scan = new Scan(table, AUTO).tasks(sameFile(table, 200));

    assertThat(scan.limit(5).rows()).hasSize(5);
    assertThat(scan.filesByEngine()).containsEntry("vectorized", 1L);
    assertThat(scan.limit(2500).rows()).hasSize(2500);
    assertThat(scan.filesByEngine()).containsEntry("vectorized", 3L);
    assertThat(scan.limit(5).filter(Expressions.greaterThan("id", 10L)).rows()).hasSize(5);
    assertThat(scan.filesByEngine()).containsEntry("vectorized", 2L);
    assertThat(scan.limit(0).rows()).isEmpty();
    assertThat(scan.filesByEngine()).isEmpty();
  }

  @Test
  void readsOnUnderALimitUntilTheFilterHasMatches() throws IOException {
    Table table = table(SCHEMA, 2);
    List<FileScanTask> tasks = new ArrayList<>(sameFile(table, 199));
    DataFile last = append(table, row(-1L, "a"), row(-2L, "b"), row(-3L, "c"));
    Scan.plan(table.newScan()).stream()
        .filter(task -> task.file().location().equals(last.location()))
        .forEach(tasks::add);

    Scan scan = new Scan(table, AUTO).tasks(tasks).filter(Expressions.lessThan("id", 0L)).limit(5);

    assertThat(scan.rows()).containsExactly(row(-1L, "a"), row(-2L, "b"), row(-3L, "c"));
  }

  @Test
  void fetchesABoundedNumberOfFilesBeforeTheirTurn() throws IOException {
    Table table = table(SCHEMA, 2);
    List<FileScanTask> tasks = sameFile(table, 200);
    try (IoRuntime runtime = IoRuntime.shared(IoSettings.defaults());
        IoScope scope = IoScope.open(runtime.bind(table.io()));
        TableScanner scanner = TableScanner.open(new Scan(table, AUTO).request(), scope)) {
      tasks.forEach(task -> scanner.add(task, 0));

      await().until(() -> probe.calls(Operation.OPEN, ".parquet").size() == 64);
      assertThat(scanner.filesByEngine()).isEqualTo(Map.of("vectorized", 64L));
      assertThat(scanner.queuedTasks()).isEqualTo(200);
    }
  }

  @Test
  void fillsMetadataColumnsAcrossSpecs() throws IOException {
    Table table = table(SCHEMA, BY_P, 2);
    DataFile first = append(table, row(1L, "a"), row(2L, "a"));
    table.updateSpec().removeField("p").addField(Expressions.truncate("id", 10)).commit();
    DataFile second = append(table, row(25L, "b"));
    Schema projection =
        new Schema(
            MetadataColumns.SPEC_ID,
            MetadataColumns.ROW_POSITION,
            SCHEMA.findField("id"),
            MetadataColumns.metadataColumn(table, "_partition"),
            MetadataColumns.FILE_PATH,
            MetadataColumns.ROW_ID);

    assertThat(new Scan(table, AUTO).project(projection).sortedRows())
        .containsExactly(
            row(0, 0L, 1L, row("a", null), first.location(), null),
            row(0, 1L, 2L, row("a", null), first.location(), null),
            row(1, 0L, 25L, row(null, 20L), second.location(), null));
  }

  @Test
  void inheritsRowLineageWhereAFileStoresNone() throws IOException {
    Table table = table(SCHEMA, 3);
    DataFile plain = append(table, row(1L, "a"), row(2L, "b"), row(3L, "c"));
    ReferenceDeletes.deletePositions(table, Map.of(plain, List.of(1L)));
    Schema lineage = MetadataColumns.schemaWithRowLineage(SCHEMA);
    DataWriter<Record> writer =
        new GenericFileWriterFactory.Builder(table)
            .dataSchema(lineage)
            .build()
            .newDataWriter(
                OutputFileFactory.builderFor(table, 0, 0)
                    .format(FileFormat.PARQUET)
                    .build()
                    .newOutputFile(),
                table.spec(),
                null);
    try (writer) {
      writer.write(
          records(
              lineage, row(2L, "B", 1L, null), row(4L, "d", null, null), row(5L, "e", 77L, 1L)));
    }
    Reference.commit(table, List.of(writer.toDataFile()));

    assertThat(new Scan(table, AUTO).project(lineage).batchRows(2).sortedRows())
        .containsExactly(
            row(1L, "a", 0L, 1L),
            row(2L, "B", 1L, 3L),
            row(3L, "c", 2L, 1L),
            row(4L, "d", 4L, 3L),
            row(5L, "e", 77L, 1L));
  }

  @Test
  void readsAPromotedPartitionColumnInEitherSchema() throws IOException {
    Schema schema =
        new Schema(
            optional(1, "n", Types.IntegerType.get()), optional(2, "u", Types.UUIDType.get()));
    Table table =
        table(schema, PartitionSpec.builderFor(schema).identity("n").identity("u").build(), 2);
    UUID uuid = UUID.fromString("f0e1d2c3-b4a5-4697-8879-6a5b4c3d2e1f");
    append(table, row(7, uuid));
    long before = table.currentSnapshot().snapshotId();
    table.updateSchema().updateColumn("n", Types.LongType.get()).commit();
    append(table, row(1L << 40, uuid));

    assertThat(new Scan(table, AUTO).filter(Expressions.equal("n", 7)).rows())
        .containsExactly(row(7L, uuid));
    assertThat(new Scan(table, AUTO).snapshot(before).filter(Expressions.equal("u", uuid)).rows())
        .containsExactly(row(7, uuid));
  }

  @Test
  void refusesAMetadataTableInsteadOfCountingItsManifests() {
    Table table = table(SCHEMA, 2);
    append(table, row(1L, "a"));
    Table files = MetadataTableUtils.createMetadataTableInstance(table, MetadataTableType.FILES);

    assertThatThrownBy(new Scan(files, AUTO).project(new Schema())::rows)
        .hasMessageContaining("metadata table");
  }

  @Test
  void listsTheKnownEnginesForAnUnknownName() {
    Table table = table(SCHEMA, 2);

    assertThatThrownBy(new Scan(table, "vectorised")::rows)
        .hasMessageContainingAll(table.name(), "'vectorised'", "vectorized");
  }

  /** Appends one file of 1,000 rows and returns its task many times. */
  private static List<FileScanTask> sameFile(Table table, int times) {
    Reference.append(table, RandomRecords.generate(SCHEMA, 1000, 1));
    return Collections.nCopies(times, Scan.plan(table.newScan()).get(0));
  }
}
