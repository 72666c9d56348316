package dev.frazil.flink.source.internal.lookup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.frazil.flink.internal.options.Options;
import dev.frazil.flink.internal.types.FlinkTypes;
import dev.frazil.flink.source.Warehouse;
import dev.frazil.flink.source.internal.scan.ScanSpec;
import dev.frazil.flink.source.internal.scan.SnapshotName;
import dev.frazil.testing.data.Reference;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.functions.FunctionContext;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.BaseDVFileWriter;
import org.apache.iceberg.io.OutputFileFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TableLookupTest {
  private static final String CACHE = "lookup.cache";
  private static final String MEMORY = "frazil.lookup.memory-budget";
  private static final String DISK = "frazil.lookup.disk-budget";

  @RegisterExtension final Warehouse warehouse = new Warehouse();
  private TableLookup lookup;

  private void open(Map<String, String> given) {
    Map<String, String> options = new HashMap<>(given);
    options.putIfAbsent("monitor-interval", "0 ms");
    ScanSpec scan = Warehouse.spec(warehouse.source("t"));
    lookup =
        new TableLookup(
            new LookupSpec(
                scan.table(),
                new SnapshotName.Ref("main"),
                scan.rows(),
                row -> row,
                FlinkTypes.toFlink(Warehouse.SCHEMA),
                List.of(new LookupSpec.KeyColumn(0, 1)),
                CacheSettings.of(Options.of(options, new Configuration())),
                scan.engine()));
    lookup.open(new FunctionContext(null));
  }

  @AfterEach
  void close() {
    lookup.close();
  }

  private List<String> names(long id) {
    return lookup.lookup(GenericRowData.of(id)).stream()
        .map(row -> row.getString(1).toString())
        .toList();
  }

  private int filesOpened() {
    int files = warehouse.openedDataFiles().size();
    warehouse.probe().reset();
    return files;
  }

  /** The budgets keep all on the heap, spill, force rebuilds, and overflow. */
  @ParameterizedTest
  @CsvSource({"64 mb, 0", "128 kb, 1 gb", "128 kb, 600 kb", "128 kb, 0"})
  void agreesWithIcebergsReaderAfterEachCommit(String memory, String disk) throws IOException {
    Table table =
        warehouse.create(
            "t", Warehouse.SCHEMA, PartitionSpec.unpartitioned(), Map.of("format-version", "3"));
    open(Map.of(MEMORY, memory, DISK, disk));
    assertThat(names(1)).isEmpty();
    Random random = new Random(7);
    List<DataFile> untouched = new ArrayList<>();
    for (int commit = 0; commit < 12; commit++) {
      if (untouched.size() < 2) {
        untouched.addAll(Reference.append(table, randomRows(random, commit)));
      } else if (random.nextBoolean()) {
        table.newDelete().deleteFile(untouched.remove(0)).commit();
      } else {
        deleteEveryThirdRow(table, untouched.remove(0));
      }
      Map<Object, List<String>> expected =
          Reference.read(table).stream()
              .collect(
                  Collectors.groupingBy(
                      row -> row.get(0),
                      Collectors.mapping(row -> (String) row.get(1), Collectors.toList())));
      for (long id : random.longs(6, 0, 320).toArray()) {
        assertThat(names(id))
            .as("key %d after commit %d", id, commit)
            .containsExactlyInAnyOrderElementsOf(expected.getOrDefault(id, List.of()));
      }
    }
  }

  private static List<Record> randomRows(Random random, int commit) {
    return IntStream.range(0, 800)
        .<Record>mapToObj(
            row ->
                GenericRecord.create(Warehouse.SCHEMA)
                    .copy(
                        "id",
                        (long) random.nextInt(300),
                        "name",
                        commit + "-" + row + "x".repeat(row == 0 ? 70_000 : random.nextInt(20))))
        .toList();
  }

  private static void deleteEveryThirdRow(Table table, DataFile file) throws IOException {
    BaseDVFileWriter deletes =
        new BaseDVFileWriter(
            OutputFileFactory.builderFor(table, 0, 0).format(FileFormat.PUFFIN).build(),
            path -> null);
    try (deletes) {
      for (long position = 0; position < file.recordCount(); position += 3) {
        deletes.delete(file.location(), position, table.spec(), null);
      }
    }
    table.newRowDelta().addDeletes(deletes.result().deleteFiles().get(0)).commit();
  }

  @Test
  void aTableBeyondTheHeapIsReadOnceAndThenOnlyItsNewFiles() {
    Table table = warehouse.create("t");
    Warehouse.append(table, 1, 30_000);
    open(Map.of(CACHE, "FULL", MEMORY, "128 kb", "monitor-interval", "1 h"));
    names(0);
    assertThat(filesOpened()).isEqualTo(1);
    Warehouse.append(table, 30_001, 30_001);
    for (long id = 1; id <= 30_000; id++) {
      assertThat(names(id)).containsExactly("name-" + id % 3);
    }
    assertThat(names(30_001)).as("before the interval is over").isEmpty();
    assertThat(filesOpened()).isZero();
    close();

    open(
        Map.of(
            MEMORY,
            "128 kb",
            "lookup.full-cache.periodic-reload.interval",
            "0 s",
            "monitor-interval",
            "1 h"));
    names(0);
    assertThat(filesOpened()).isEqualTo(2);
    Warehouse.append(table, 30_002, 30_002);
    assertThat(names(30_002)).hasSize(1);
    assertThat(filesOpened()).isEqualTo(1);
  }

  @Test
  void aFullCacheThatWasAskedForFailsBeyondItsBudgets() {
    Warehouse.append(warehouse.create("t"), 1, 30_000);
    open(Map.of(CACHE, "FULL", MEMORY, "128 kb", DISK, "1 mb"));
    assertThatThrownBy(() -> names(1)).hasMessageContainingAll("lake.db.t", MEMORY, DISK);
  }

  /** With 20 buckets the files are more than this memory may keep track of. */
  @ParameterizedTest
  @CsvSource({"4", "20"})
  void aPartialCacheOpensOnlyTheFileOfAKeyAndKeepsRecentKeys(int buckets) {
    PartitionSpec spec = PartitionSpec.builderFor(Warehouse.SCHEMA).bucket("id", buckets).build();
    Table table = warehouse.create("t", Warehouse.SCHEMA, spec, Map.of());
    Warehouse.append(table, 1, 200);
    Warehouse.append(table, 201, 400);
    open(Map.of(CACHE, "PARTIAL", MEMORY, "128 kb", "lookup.partial-cache.max-rows", "2"));
    List<Integer> opened = new ArrayList<>();
    for (long id : List.of(100, 300, 100, 101, 100, 300)) {
      assertThat(names(id)).containsExactly("name-" + id % 3);
      opened.add(filesOpened());
    }
    assertThat(opened).containsExactly(1, 1, 0, 1, 0, 1);
  }

  @Test
  void noCacheSeesEachCommitAtOnceAndAfterTheSchemaHasChanged() {
    Table table = warehouse.create("t");
    Warehouse.append(table, 1, 1);
    open(Map.of(CACHE, "NONE", "monitor-interval", "1 h"));
    assertThat(names(2)).isEmpty();
    table.updateSchema().renameColumn("id", "key").commit();
    Warehouse.append(table, 2, 2);
    assertThat(names(2)).containsExactly("name-2");
  }
}
