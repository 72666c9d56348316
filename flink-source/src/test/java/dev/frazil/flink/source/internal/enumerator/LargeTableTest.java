package dev.frazil.flink.source.internal.enumerator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.flink.StartingStrategy;
import dev.frazil.flink.source.Warehouse;
import dev.frazil.flink.source.internal.scan.ScanSpec;
import dev.frazil.flink.source.internal.split.ScanSplit;
import dev.frazil.flink.source.internal.split.ScanSplitSerializer;
import dev.frazil.flink.source.internal.split.SplitTask;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.apache.flink.api.connector.source.ReaderInfo;
import org.apache.flink.api.connector.source.SplitsAssignment;
import org.apache.flink.api.connector.source.mocks.MockSplitEnumeratorContext;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Enumerates wide tables whose files exist in metadata only. */
@Timeout(240)
class LargeTableTest {
  private static final int COLUMNS = 200;

  @RegisterExtension final Warehouse warehouse = new Warehouse();

  /** Stands in for Flink, with one reader and with the test's thread as the coordinator's. */
  private static final class Coordinator extends MockSplitEnumeratorContext<ScanSplit> {
    final BlockingQueue<Runnable> mail = new LinkedBlockingQueue<>();
    final List<ScanSplit> assigned;
    final ScanEnumerator enumerator;

    Coordinator(ScanSpec spec, EnumeratorState state, List<ScanSplit> assigned) {
      super(1);
      this.assigned = assigned;
      this.enumerator = new ScanEnumerator(this, spec, null, state);
      registerReader(new ReaderInfo(0, "127.0.0.1"));
      enumerator.start();
    }

    @Override
    public void runInCoordinatorThread(Runnable action) {
      mail.add(action);
    }

    @Override
    public void assignSplits(SplitsAssignment<ScanSplit> assignment) {
      assigned.addAll(assignment.assignment().get(0));
      mail.add(this::ask);
    }

    void ask() {
      enumerator.handleSplitRequest(0, null);
    }

    void runUntil(BooleanSupplier condition) throws InterruptedException {
      while (!condition.getAsBoolean()) {
        mail.take().run();
      }
    }

    byte[] checkpoint() throws IOException {
      return new EnumeratorStateSerializer().serialize(enumerator.snapshotState(1));
    }

    @Override
    public void close() throws Exception {
      enumerator.close();
      super.close();
    }
  }

  /** File n starts at a second that is unrelated to n. */
  private Table create(int files) {
    Schema schema =
        new Schema(
            IntStream.rangeClosed(1, COLUMNS)
                .mapToObj(id -> Types.NestedField.optional(id, "c" + id, Types.LongType.get()))
                .toList());
    Table table = warehouse.create("t", schema, PartitionSpec.unpartitioned(), Map.of());
    for (int first = 0; first < files; first += files / 4) {
      AppendFiles append = table.newFastAppend();
      for (int file = first; file < first + files / 4; file++) {
        Map<Integer, ByteBuffer> bounds = new HashMap<>();
        // Statistics for all columns of all files would take minutes to write.
        for (int id = 1; id <= (file < 2_000 ? COLUMNS : 1); id++) {
          bounds.put(
              id,
              Conversions.toByteBuffer(Types.LongType.get(), 1_000_000L * (file * 7919L % 5_000)));
        }
        append.appendFile(
            DataFiles.builder(table.spec())
                .withPath(location(file))
                .withFileSizeInBytes(100)
                .withMetrics(new Metrics(1L, null, null, null, null, bounds, bounds))
                .build());
      }
      append.commit();
    }
    return table;
  }

  private static String location(int file) {
    return "s3://lake/db/t/data/" + file + ".parquet";
  }

  private static void finish(ScanSpec spec, byte[] checkpoint, List<ScanSplit> assigned)
      throws Exception {
    EnumeratorStateSerializer serializer = new EnumeratorStateSerializer();
    try (Coordinator restored =
        new Coordinator(
            spec, serializer.deserialize(serializer.getVersion(), checkpoint), assigned)) {
      restored.ask();
      restored.ask();
      restored.runUntil(() -> restored.hasNoMoreSplits(0));
    }
  }

  private static void assertEachFileOnce(List<ScanSplit> assigned, int files) {
    List<String> locations =
        assigned.stream()
            .flatMap(split -> split.tasks().stream())
            .map(task -> task.file().location())
            .sorted()
            .toList();
    assertThat(
            locations.equals(
                IntStream.range(0, files).mapToObj(LargeTableTest::location).sorted().toList()))
        .as("each of %d files is among the %d assigned once", files, locations.size())
        .isTrue();
  }

  @Test
  void planningStopsWhileReadersAreHeldBackAndARestoreAssignsEveryFileOnce() throws Exception {
    int files = 200_000;
    Table table = create(files);
    RowDelta delta = table.newRowDelta();
    for (int i = 0; i < 2_000; i++) {
      delta.addDeletes(
          FileMetadata.deleteFileBuilder(table.spec())
              .ofPositionDeletes()
              .withPath("s3://lake/db/t/deletes/" + i + ".parquet")
              .withReferencedDataFile(location(7))
              .withRecordCount(1)
              .withFileSizeInBytes(100)
              .build());
    }
    delta.commit();
    ScanSpec spec = Warehouse.spec(warehouse.source("t"));
    List<ScanSplit> assigned = new ArrayList<>();
    byte[] checkpoint;

    try (Coordinator first = new Coordinator(spec, null, assigned)) {
      first.runUntil(() -> !first.enumerator.snapshotState(1).unassigned().isEmpty());
      assertThat(first.enumerator.isPlanning()).isFalse();
      checkpoint = first.checkpoint();
    }
    finish(spec, checkpoint, assigned);

    assertThat(checkpoint.length).isLessThan(1 << 20);
    assertEachFileOnce(assigned, files);
    ScanSplit heavy =
        assigned.stream()
            .filter(split -> split.tasks().stream().anyMatch(task -> !task.deletes().isEmpty()))
            .findAny()
            .orElseThrow();
    ScanSplitSerializer splits = new ScanSplitSerializer();
    assertThat(splits.deserialize(splits.getVersion(), splits.serialize(heavy)).tasks())
        .filteredOn(task -> task.file().location().equals(location(7)))
        .flatMap(SplitTask::deletes)
        .hasSize(2_000);
  }

  @ParameterizedTest
  @ValueSource(strings = {"fail", "changelog"})
  void aStreamPlansItsBacklogOnlyAsFastAsItIsRead(String changes) throws Exception {
    int files = 4_800;
    create(files);
    ScanSpec spec =
        Warehouse.streamSpec(
            warehouse
                .source("t")
                .streaming(true)
                .streamingStartingStrategy(StartingStrategy.INCREMENTAL_FROM_EARLIEST_SNAPSHOT)
                .set("frazil.scan.changes", changes));
    List<ScanSplit> assigned = new ArrayList<>();

    try (Coordinator stream = new Coordinator(spec, null, assigned)) {
      stream.runUntil(() -> !stream.enumerator.isPlanning());
      assertThat(files(stream.enumerator.snapshotState(1).unassigned())).isBetween(1_000, 2_000);

      stream.ask();
      stream.ask();
      stream.runUntil(() -> files(assigned) >= files);
    }

    assertEachFileOnce(assigned, files);
    assertThat(assigned.stream().map(split -> split.changeOrInserts().step()).toList()).isSorted();
  }

  private static int files(List<ScanSplit> splits) {
    return splits.stream().mapToInt(split -> split.tasks().size()).sum();
  }

  @Test
  void theOrderOfAWatermarkColumnHoldsAcrossPagesAndARestore() throws Exception {
    int files = 12_000;
    create(files);
    ScanSpec spec = Warehouse.spec(warehouse.source("t").watermarkColumn("c1"));
    List<ScanSplit> assigned = new ArrayList<>();
    byte[] checkpoint;

    try (Coordinator first = new Coordinator(spec, null, assigned)) {
      first.ask();
      first.runUntil(() -> assigned.size() >= 100);
      assertThat(first.enumerator.snapshotState(1).unassigned().size()).isLessThan(10_000);
      checkpoint = first.checkpoint();
    }
    finish(spec, checkpoint, assigned);

    assertEachFileOnce(assigned, files);
    assertThat(assigned.stream().map(ScanSplit::earliestMillis).toList())
        .isSorted()
        .endsWith(4_999_000L);
  }
}
