package dev.frazil.arrow;

import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.frazil.engine.contract.ReferenceDeletes;
import dev.frazil.engine.contract.Scan;
import dev.frazil.io.IoRuntime;
import dev.frazil.io.IoSettings;
import dev.frazil.testing.data.RandomRecords;
import dev.frazil.testing.data.Reference;
import dev.frazil.testing.data.TempTables;
import dev.frazil.testing.storage.Operation;
import dev.frazil.testing.storage.StorageRule;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ParallelScanTest extends ArrowFixture {
  private static final Schema SCHEMA =
      new Schema(required(1, "id", Types.LongType.get()), required(2, "n", Types.LongType.get()));
  private static final int FILE_ROWS = 10_000;
  private static final long LIMIT_BYTES = 1 << 20;

  private final ExecutorService io = Executors.newCachedThreadPool();
  private final ExecutorService oneCpu = Executors.newSingleThreadExecutor();

  @AfterEach
  void stopThreads() {
    io.shutdownNow();
    oneCpu.shutdownNow();
  }

  @Test
  void scansTenTimesTheMemoryLimitWithinItBehindASlowConsumer() throws IOException {
    ArrowScan scan = manyFiles(80).parallelism(4).memoryLimitBytes(LIMIT_BYTES);

    try (BufferAllocator limited = allocator.newChildAllocator("limited", 0, LIMIT_BYTES);
        ArrowReader reader = scan.open(limited)) {
      assertThat(reader.loadNextBatch()).isTrue();
      await().until(() -> limited.getAllocatedMemory() > LIMIT_BYTES * 3 / 4);
      long rows = reader.getVectorSchemaRoot().getRowCount() + count(reader);

      assertThat(rows).isEqualTo(80L * FILE_ROWS);
      assertThat(rows * 2 * Long.BYTES).isGreaterThan(10 * LIMIT_BYTES);
      assertThat(limited.getPeakMemoryAllocation()).isLessThanOrEqualTo(LIMIT_BYTES);
    }
  }

  @Test
  void leavesTheOnlyThreadToOtherScansWhileItsConsumerStalls() throws IOException {
    AtomicInteger runs = new AtomicInteger();
    try (IoRuntime runtime =
        IoRuntime.on(
            io,
            task -> {
              runs.incrementAndGet();
              oneCpu.execute(task);
            },
            IoSettings.defaults())) {
      ArrowScan scan = manyFiles(5).runtime(runtime).parallelism(2).memoryLimitBytes(1);
      try (ArrowReader stalled = scan.open(allocator);
          ArrowReader other = scan.open(allocator)) {
        assertThat(stalled.loadNextBatch()).isTrue();

        assertThat(count(other)).isEqualTo(5L * FILE_ROWS);
        assertThat(runs).hasPositiveValue();
      }
    }
  }

  @Test
  void closesWhileADecoderWaitsForStorage() throws IOException {
    ArrowScan scan = manyFiles(2).parallelism(2).batchRows(100);
    CountDownLatch release = new CountDownLatch(1);
    StorageRule stall = probe.on(Operation.OPEN, ".parquet").after(1).holdUntil(release);

    try (ArrowReader reader = scan.open(allocator)) {
      assertThat(reader.loadNextBatch()).isTrue();
      await().until(() -> stall.hits() > 0);
    } finally {
      release.countDown();
    }

    assertThat(allocator.getAllocatedMemory()).isZero();
  }

  @Test
  void sharesOneLargeFileAmongDecoders() throws IOException {
    Schema schema =
        new Schema(
            required(1, "id", Types.LongType.get()), required(2, "b", Types.BinaryType.get()));
    Map<String, String> properties =
        Map.of(
            TableProperties.PARQUET_COMPRESSION, "uncompressed",
            TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES, "2000000");
    Table table =
        TempTables.create(
            folder, schema, PartitionSpec.unpartitioned(), properties, probe.newFileIO());
    List<Record> rows = new ArrayList<>();
    Random random = new Random(1);
    for (long id = 0; id < 20_000; id++) {
      byte[] bytes = new byte[1000];
      random.nextBytes(bytes);
      rows.add(GenericRecord.create(schema).copy("id", id, "b", ByteBuffer.wrap(bytes)));
    }
    Reference.append(table, rows);

    List<Long> ids = ids(ArrowScan.of(table).select("id").parallelism(2));

    Collections.sort(ids);
    assertThat(ids).isEqualTo(rows.stream().map(row -> row.get(0)).toList());
  }

  /** One thread and no room ahead make the decoders take turns. */
  @ParameterizedTest
  @CsvSource({"2, 4096, false", "5, 777, true", "3, 300000, true"})
  void idleDecodersTakeOverRowsOfARowGroup(int decoders, int batchRows, boolean withDeletes)
      throws IOException {
    int rows = 900_000;
    Table table = table(SCHEMA);
    Record row = GenericRecord.create(SCHEMA);
    Iterable<Record> records =
        () -> LongStream.range(0, rows).mapToObj(id -> row.copy("id", id, "n", 0L)).iterator();
    DataFile file = Reference.append(table, records).get(0);
    assertThat(file.splitOffsets()).hasSize(1);
    // The long run covers where the rows are first divided.
    LongPredicate isDeleted = id -> withDeletes && (id % 97 == 0 || id / 20_000 == 22);
    if (withDeletes) {
      ReferenceDeletes.deletePositions(
          table, Map.of(file, LongStream.range(0, rows).filter(isDeleted).boxed().toList()));
    }
    long[] live = LongStream.range(0, rows).filter(isDeleted.negate()).toArray();

    try (IoRuntime runtime = IoRuntime.on(io, oneCpu, IoSettings.defaults())) {
      ArrowScan scan = ArrowScan.of(table).parallelism(decoders).batchRows(batchRows);
      long[] inTurns =
          ids(scan.runtime(runtime).memoryLimitBytes(1)).stream().mapToLong(id -> id).toArray();

      // A few large batches may happen to come in the file's order.
      if (batchRows < rows / 100) {
        assertThat(Arrays.equals(inTurns, live)).as("came in the file's order").isFalse();
      }
      assertThat(Arrays.stream(inTurns).sorted().toArray()).isEqualTo(live);
    }
    List<Long> racing = ids(ArrowScan.of(table).parallelism(decoders).batchRows(batchRows));
    assertThat(racing.stream().mapToLong(id -> id).sorted().toArray()).isEqualTo(live);
  }

  private List<Long> ids(ArrowScan scan) throws IOException {
    List<Long> ids = new ArrayList<>();
    try (ArrowReader reader = scan.open(allocator)) {
      while (reader.loadNextBatch()) {
        BigIntVector vector = (BigIntVector) reader.getVectorSchemaRoot().getVector("id");
        for (int row = 0; row < vector.getValueCount(); row++) {
          ids.add(vector.get(row));
        }
      }
    }
    return ids;
  }

  private ArrowScan manyFiles(int count) {
    Table table = table(SCHEMA);
    Reference.append(table, RandomRecords.generate(SCHEMA, FILE_ROWS, 1));
    return ArrowScan.of(table).tasks(Collections.nCopies(count, Scan.plan(table.newScan()).get(0)));
  }

  private static long count(ArrowReader reader) throws IOException {
    long rows = 0;
    while (reader.loadNextBatch()) {
      rows += reader.getVectorSchemaRoot().getRowCount();
    }
    return rows;
  }
}
