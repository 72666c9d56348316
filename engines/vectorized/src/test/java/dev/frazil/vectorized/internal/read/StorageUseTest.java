package dev.frazil.vectorized.internal.read;

import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.frazil.engine.BatchReader;
import dev.frazil.engine.FileScanner;
import dev.frazil.engine.batch.Batch;
import dev.frazil.engine.batch.BytesVector;
import dev.frazil.engine.batch.LongVector;
import dev.frazil.io.IoRuntime;
import dev.frazil.io.IoScope;
import dev.frazil.io.IoSettings;
import dev.frazil.testing.storage.Operation;
import dev.frazil.testing.storage.StorageProbe;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.stream.LongStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.types.Types;
import org.apache.parquet.io.api.Binary;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a scan asks of storage and of memory, and when. */
class StorageUseTest {
  private static final String FIELDS =
      "required int64 id = 1; required binary word (STRING) = 2; required binary blob = 3;";
  private static final Schema SCHEMA =
      new Schema(
          required(1, "id", Types.LongType.get()),
          required(2, "word", Types.StringType.get()),
          required(3, "blob", Types.BinaryType.get()));
  private static final int LARGE_ROWS = 24_000;
  private static final long MIB = 1 << 20;

  @TempDir static Path folder;
  private static Path small;

  /** Two row groups of 12 MB. */
  private static Path large;

  private final StorageProbe probe = StorageProbe.create();
  private final IoRuntime runtime = IoRuntime.shared(IoSettings.defaults());
  private final FileIO io = runtime.bind(probe.newFileIO());

  @BeforeAll
  static void write() throws IOException {
    small = write(1000, 100);
    large = write(LARGE_ROWS, LARGE_ROWS / 2);
  }

  private static Path write(int rows, int groupRows) throws IOException {
    Random random = new Random(1);
    return ParquetJava.write(
        folder,
        FIELDS,
        rows,
        options ->
            options
                .withRowGroupRowCountLimit(groupRows)
                .withPageRowCountLimit(300)
                .withStatisticsEnabled("blob", false),
        (row, number) -> {
          byte[] blob = new byte[1000];
          random.nextBytes(blob);
          row.append("id", (long) number).append("word", "w" + number % 7 + "/" + number / 500);
          row.append("blob", Binary.fromConstantByteArray(blob));
        });
  }

  @AfterEach
  void leavesNothingOpen() {
    await().until(() -> probe.openStreams().isEmpty());
    runtime.close();
    probe.close();
  }

  private static List<Long> ids(ReadOf read) throws IOException {
    List<Long> ids = new ArrayList<>();
    read.forEachBatch(
        batch -> {
          for (int i = 0; i < batch.selectedCount(); i++) {
            ids.add(((LongVector) batch.column(0)).values()[batch.selection()[i]]);
          }
        });
    return ids;
  }

  private static List<Long> range(long from, long to) {
    return LongStream.range(from, to).boxed().toList();
  }

  @Test
  void aSmallFileCostsOneRequestWithOrWithoutAFilter() throws IOException {
    ReadOf read = new ReadOf(small, SCHEMA).through(io);

    assertThat(ids(read)).isEqualTo(range(0, 1000));
    assertThat(read.requests()).isOne();
    assertThat(ids(read.where(Expressions.equal("word", "w0/1")))).hasSize(71);
    assertThat(read.requests()).isOne();
    assertThat(probe.calls(Operation.OPEN, ".parquet")).hasSize(2);
    assertThat(probe.calls(Operation.LENGTH, ".parquet")).isEmpty();
  }

  @Test
  void aLargeFileIsFetchedOnceInFewRequests() throws IOException {
    ReadOf read = new ReadOf(large, SCHEMA).through(io);

    assertThat(ids(read)).isEqualTo(range(0, LARGE_ROWS));
    assertThat(read.bytesRead()).isLessThan(Files.size(large) + MIB / 4);
    assertThat(read.requests()).isLessThan(30);
    assertThat(probe.calls(Operation.LENGTH, ".parquet")).isEmpty();
  }

  @Test
  void aStartInsideARowGroupFetchesNoEarlierPages() throws IOException {
    ReadOf read = new ReadOf(large, SCHEMA).through(io).from(LARGE_ROWS - 1000);

    assertThat(ids(read)).isEqualTo(range(LARGE_ROWS - 1000, LARGE_ROWS));
    assertThat(read.bytesRead()).isLessThan(2 * MIB);
  }

  @Test
  void fetchesOnlyTheColumnsRowGroupsAndPagesThatItNeeds() throws IOException {
    ReadOf column = new ReadOf(large, SCHEMA.select("id")).through(io);
    ReadOf group = new ReadOf(large, SCHEMA).through(io).from(LARGE_ROWS - 10);
    ReadOf page = new ReadOf(large, SCHEMA).through(io).where(Expressions.equal("id", 5000L));
    ReadOf count = new ReadOf(large, new Schema()).through(io);

    assertThat(ids(column)).hasSize(LARGE_ROWS);
    assertThat(column.bytesRead()).isLessThan(MIB / 2);
    assertThat(ids(group)).isEqualTo(range(LARGE_ROWS - 10, LARGE_ROWS));
    assertThat(group.bytesRead()).isLessThan(Files.size(large) / 2 + MIB / 4);
    assertThat(ids(page)).containsExactly(5000L);
    assertThat(page.bytesRead()).isLessThan(MIB);
    assertThat(count.rows()).hasSize(LARGE_ROWS);
    assertThat(count.requests()).isOne();
  }

  @Test
  void fetchesTheNextRowGroupWhileThisOneIsDecoded() throws IOException {
    long size = Files.size(large);
    try (IoScope scope = IoScope.open(io);
        FileScanner scanner = ReadOf.scanner(scope);
        BatchReader reader = scanner.open(new ReadOf(large, SCHEMA).scan())) {
      assertThat(reader.next(new Batch(SCHEMA, 10))).isTrue();

      await().until(() -> scope.stats().bytesRead() >= size);
    }
  }

  @Test
  void prefetchNeverWaitsAndGetsAsFarAsThePages() throws IOException {
    CountDownLatch release = new CountDownLatch(1);
    probe.on(Operation.READ, ".parquet").holdUntil(release);
    try (IoScope scope = IoScope.open(io);
        FileScanner scanner = ReadOf.scanner(scope);
        BatchReader reader = scanner.open(new ReadOf(large, SCHEMA).scan())) {
      reader.prefetch();
      assertThat(scope.stats().bytesRead()).isZero();

      release.countDown();
      await()
          .pollInSameThread()
          .until(
              () -> {
                reader.prefetch();
                return scope.stats().bytesRead() > 4 * MIB;
              });
    }
  }

  @Test
  void readsRowGroupsLargerThanTheBudgetAndGivesItBackOnClose() throws IOException {
    IoSettings tight =
        IoSettings.builder().ioThreads(1).requestBytes(1 << 20).readerBudgetBytes(8 * MIB).build();
    try (IoRuntime own = IoRuntime.shared(tight);
        IoScope scope = IoScope.open(own.bind(probe.newFileIO()));
        FileScanner scanner = ReadOf.scanner(scope)) {
      assertThat(ids(new ReadOf(large, SCHEMA).through(scope.fileIO()))).hasSize(LARGE_ROWS);
      long before = scope.stats().bytesRead();
      try (BatchReader abandoned = scanner.open(new ReadOf(large, SCHEMA).scan())) {
        abandoned.next(new Batch(SCHEMA, 10));
      }
      await().until(() -> scope.stats().requestsInFlight() == 0);
      long abandonedAt = scope.stats().bytesRead();
      assertThat(abandonedAt - before).isLessThan(13 * MIB);

      // Nobody waits for this file, so it is fetched only if the budget is free again.
      long size = Files.size(small);
      BatchReader waiting = scanner.open(new ReadOf(small, SCHEMA).scan());
      await().until(() -> scope.stats().bytesRead() == abandonedAt + size);
      waiting.close();
    }
  }

  @Test
  void storageIsCalledOnIoThreadsAndPagesAreDecodedOnTheCallers() throws IOException {
    byte[] bytes = Files.readAllBytes(large);
    bytes[bytes.length * 3 / 4] ^= 1;
    Path damaged = Files.write(folder.resolve("damaged.parquet"), bytes);

    Throwable failure = catchThrowable(() -> ids(new ReadOf(damaged, SCHEMA).through(io)));

    assertThat(failure).hasMessageContainingAll("damaged.parquet", "column blob", "checksum");
    while (failure.getCause() != null) {
      failure = failure.getCause();
    }
    assertThat(failure.getStackTrace())
        .anyMatch(frame -> frame.getClassName().equals(StorageUseTest.class.getName()));
    assertThat(probe.calls()).isNotEmpty().allMatch(call -> call.thread().startsWith("frazil-io-"));
  }

  @Test
  void aFilterSparesThePagesOfOtherColumns() throws IOException {
    byte[] bytes = Files.readAllBytes(large);
    bytes[bytes.length / 4] ^= 1;
    Path damaged = Files.write(folder.resolve("spared.parquet"), bytes);
    // No index can rule this out, and no row matches it.
    ReadOf read =
        new ReadOf(damaged, SCHEMA)
            .where(
                Expressions.and(
                    Expressions.startsWith("word", "w1"), Expressions.startsWith("word", "w2")));

    assertThat(ids(read)).isEmpty();
    assertThat(read.decodedRows()).isEqualTo(LARGE_ROWS);
  }

  @Test
  void batchesOutliveTheReaderAndTheScanner() throws IOException {
    List<Batch> batches = new ArrayList<>();
    try (IoScope scope = IoScope.open(io);
        FileScanner scanner = ReadOf.scanner(scope)) {
      for (Path path : List.of(small, large)) {
        try (BatchReader reader = scanner.open(new ReadOf(path, SCHEMA).scan())) {
          for (Batch batch = new Batch(SCHEMA, 64);
              reader.next(batch);
              batch = new Batch(SCHEMA, 64)) {
            batches.add(batch);
          }
        }
      }
    }

    assertThat(batches.stream().flatMap(batch -> ReadOf.rowsOf(batch).stream()).limit(1000))
        .isEqualTo(new ReadOf(small, SCHEMA).rows());
    assertThat(((BytesVector) batches.get(0).column(1)).data())
        .as("the dictionary is shared")
        .isSameAs(((BytesVector) batches.get(1).column(1)).data());
  }

  @Test
  void aBatchStaysSmallWhereValuesTurnLarge() throws IOException {
    Path skewed =
        ParquetJava.write(
            folder,
            FIELDS,
            30_060,
            options ->
                options
                    .withDictionaryEncoding(false)
                    .withMinRowCountForPageSizeCheck(1)
                    .withMaxRowCountForPageSizeCheck(1),
            (row, number) ->
                row.append("id", (long) number)
                    .append("word", "")
                    .append("blob", "x".repeat(number < 30_000 ? 1 : 400_000)));
    List<Integer> sizes = new ArrayList<>();

    new ReadOf(skewed, SCHEMA)
        .forEachBatch(batch -> sizes.add(((BytesVector) batch.column(2)).usedBytes()));

    assertThat(sizes).allMatch(bytes -> bytes < 4 * MIB);
    assertThat(sizes.stream().mapToLong(Integer::longValue).sum()).isGreaterThan(60 * 400_000L);
  }

  @ParameterizedTest
  @ValueSource(longs = {0, 5, 500_000, 2_000_000, 90_000_000})
  void readsEveryRowOnceWhenTheManifestHasTheWrongSize(long recorded) throws IOException {
    ReadOf read = new ReadOf(ReadOf.dataFile(small.toString(), recorded), SCHEMA).through(io);
    long middle = recorded / 2;
    List<Long> ids = new ArrayList<>();
    if (middle > 0) {
      ids.addAll(ids(read.split(0, middle)));
    }
    ids.addAll(ids(read.split(middle, recorded - middle)));

    assertThat(ids).isEqualTo(range(0, 1000));
  }

  @Test
  void aMissingFileFailsWithoutAskingForItsLength() {
    String location = folder.resolve("missing.parquet").toString();

    assertThatThrownBy(new ReadOf(ReadOf.dataFile(location, 100), SCHEMA).through(io)::rows)
        .hasMessageContainingAll(location, "does not exist");
    assertThat(probe.calls(Operation.LENGTH, ".parquet")).isEmpty();
  }
}
