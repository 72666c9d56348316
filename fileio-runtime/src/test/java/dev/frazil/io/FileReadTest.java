package dev.frazil.io;

import static dev.frazil.io.TestFiles.bytesOf;
import static dev.frazil.io.TestFiles.load;
import static dev.frazil.io.TestFiles.randomBytes;
import static dev.frazil.io.TestFiles.ranges;
import static dev.frazil.io.TestFiles.readAll;
import static dev.frazil.io.TestFiles.slice;
import static dev.frazil.io.TestFiles.store;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.frazil.testing.storage.Operation;
import dev.frazil.testing.storage.StorageCall;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.apache.iceberg.inmemory.InMemoryFileIO;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class FileReadTest {
  private static final byte[] CONTENT = randomBytes(4 << 20);
  private static final int APART = 200_000;

  private final IoSettings.Builder settings = TestFiles.QUICK_RETRIES.toBuilder();
  private ProbedStorage storage;
  private String location;

  @BeforeEach
  void writeFile(@TempDir Path folder) throws IOException {
    storage = new ProbedStorage(folder);
    location = storage.file("data", CONTENT);
  }

  @AfterEach
  void noStreamStaysOpen() throws Exception {
    storage.close();
  }

  private FileRead open(IoScope scope) {
    return scope.openRead(location, CONTENT.length);
  }

  private static void assertArrive(List<PendingRead> results, List<ByteRange> ranges)
      throws IOException {
    for (int i = 0; i < ranges.size(); i++) {
      try (PendingRead result = results.get(i)) {
        assertThat(bytesOf(result)).isEqualTo(slice(CONTENT, ranges.get(i)));
      }
    }
  }

  @Test
  void neighboursShareARequestAndDistantRangesDoNot() throws IOException {
    IoScope scope = storage.scope(settings);
    List<ByteRange> ranges =
        List.of(new ByteRange(60_000, 10), new ByteRange(APART, 10), new ByteRange(0, 10));

    assertArrive(open(scope).read(ranges), ranges);

    assertThat(storage.probe.calls(Operation.READ, ""))
        .extracting(StorageCall::bytes)
        .containsExactlyInAnyOrder(60_010L, 10L);
    assertThat(scope.stats().requests()).isEqualTo(2);
    assertThat(scope.stats().bytesRead()).isEqualTo(60_020);
    assertThat(scope.stats().recentLatenciesMicros()).hasSize(2);
    assertThat(scope.stats().latencyNanos()).isPositive();
    assertThat(scope.stats().requestsInFlight()).isZero();
  }

  @Test
  void remoteRangesMergeAcrossWiderGaps() throws IOException {
    try (IoRuntime runtime = IoRuntime.shared(settings.build());
        IoScope scope = IoScope.open(runtime.bind(new InMemoryFileIO()))) {
      String remote = "memory://" + UUID.randomUUID();
      store(new InMemoryFileIO(), remote, CONTENT);
      List<ByteRange> ranges =
          List.of(new ByteRange(0, 10), new ByteRange(1 << 20, 10), new ByteRange(3 << 20, 10));

      assertArrive(scope.openRead(remote, CONTENT.length).read(ranges), ranges);
      assertThat(scope.stats().requests()).isEqualTo(2);
    }
  }

  @Test
  void longRangeIsFetchedInPiecesSideBySide() throws IOException {
    CountDownLatch release = storage.hold(Operation.READ, 4);
    PendingRead all =
        open(storage.scope(settings.requestBytes(1 << 20))).read(new ByteRange(0, CONTENT.length));

    storage.awaitSteady(Operation.READ, 4);
    release.countDown();
    assertThat(bytesOf(all)).isEqualTo(CONTENT);
    assertThat(storage.probe.calls(Operation.READ, "")).allMatch(call -> call.bytes() == 1 << 20);
  }

  @Test
  void requestsRunSideBySideUpToTheLimit() throws IOException {
    CountDownLatch release = storage.hold(Operation.READ, 20);
    IoScope scope = storage.scope(settings.requestsInFlight(5));
    List<ByteRange> ranges = ranges(20, 10, APART);
    List<PendingRead> results = open(scope).read(ranges);

    storage.awaitSteady(Operation.READ, 5);
    assertThat(scope.stats().requestsInFlight()).isEqualTo(5);
    release.countDown();
    assertArrive(results, ranges);
    assertThat(storage.probe.peakConcurrency(Operation.READ)).isEqualTo(5);
  }

  @Test
  void budgetHoldsBackUntilAResultIsClosedOrAwaited() throws IOException {
    List<ByteRange> ranges = ranges(10, 1000, APART);
    List<PendingRead> results = open(storage.scope(settings.readerBudgetBytes(3000))).read(ranges);
    storage.awaitSteady(Operation.READ, 3);

    results.get(0).await();
    results.get(0).close();
    storage.awaitSteady(Operation.READ, 4);

    assertThat(bytesOf(results.get(9))).isEqualTo(slice(CONTENT, ranges.get(9)));
    storage.awaitSteady(Operation.READ, 5);
  }

  @Test
  void readersShareTheJvmBudgetAndEachProgresses() throws IOException {
    settings.jvmBudgetBytes(4000);
    List<ByteRange> ranges = ranges(10, 1000, APART);
    IoScope greedy = storage.scope(settings);
    open(greedy).read(ranges);
    storage.awaitSteady(Operation.READ, 4);

    List<PendingRead> starved = open(storage.scope(settings)).read(ranges);
    storage.awaitSteady(Operation.READ, 5);
    assertArrive(starved, ranges);

    greedy.close();
    open(storage.scope(settings)).read(ranges);
    storage.awaitSteady(Operation.READ, 18);
  }

  @Test
  void laterFilesArePrefetchedButLeaveRoomForTheCurrentOne() {
    IoScope scope = storage.scope(settings.readerBudgetBytes(8000));
    FileRead current = open(scope);
    for (int i = 0; i < 10; i++) {
      open(scope).read(new ByteRange(0, 1000));
    }
    storage.awaitSteady(Operation.READ, 4);

    List<PendingRead> results = current.read(ranges(4, 1000, APART));
    storage.awaitSteady(Operation.READ, 8);
    await().until(() -> results.stream().allMatch(result -> result.future().isDone()));
  }

  @Test
  void closingCancelsWhatHasNotStarted() {
    CountDownLatch release = storage.hold(Operation.READ, 2);
    IoScope scope = storage.scope(settings.requestsInFlight(2));
    FileRead file = open(scope);
    List<PendingRead> results = file.read(ranges(10, 10, APART));
    storage.awaitSteady(Operation.READ, 2);

    file.close();
    release.countDown();
    scope.close();

    assertThat(storage.probe.openStreams()).isEmpty();
    assertThat(storage.count(Operation.READ)).isEqualTo(2);
    assertThat(results).allMatch(result -> result.future().isCancelled());
    assertThatThrownBy(results.get(0)::await)
        .hasMessageContaining(location)
        .hasMessageContaining("closed");
    assertThatThrownBy(() -> open(scope)).hasMessageContaining("closed");
  }

  @Test
  void closingTheScopeWakesAWaitingReader() throws Exception {
    CountDownLatch release = storage.hold(Operation.READ, 1);
    IoScope scope = storage.scope(settings);
    PendingRead held = open(scope).read(new ByteRange(0, 10));
    CompletableFuture<Void> waiter =
        CompletableFuture.runAsync(
                () -> assertThatThrownBy(held::await).hasMessageContaining("closed"))
            .whenComplete((result, failure) -> release.countDown());
    storage.awaitSteady(Operation.READ, 1);

    scope.close();
    waiter.get();
  }

  @Test
  void stragglerIsOvertakenByASecondRequest() throws IOException {
    CountDownLatch release = storage.hold(Operation.READ, 1);
    IoScope scope =
        storage.scope(settings.stragglerDelay(Duration.ofMillis(20)).requestsInFlight(1));
    PendingRead slow = open(scope).read(new ByteRange(0, CONTENT.length));
    storage.awaitSteady(Operation.READ, 1);

    assertThat(bytesOf(slow)).isEqualTo(CONTENT);
    assertThat(scope.stats().retries()).isEqualTo(1);
    assertThat(scope.stats().waitNanos()).isPositive();
    release.countDown();
  }

  @Test
  void aSecondRequestThatFailsLeavesTheStragglerToFinish() throws Exception {
    CountDownLatch release = storage.hold(Operation.READ, 1);
    storage.probe.on(Operation.READ, "").after(1).fail();
    IoScope scope = storage.scope(settings.stragglerDelay(Duration.ofMillis(20)).retries(0));
    PendingRead slow = open(scope).read(new ByteRange(0, CONTENT.length));
    storage.awaitSteady(Operation.READ, 1);
    FutureTask<byte[]> waiting = new FutureTask<>(() -> bytesOf(slow));
    new Thread(waiting).start();

    storage.awaitSteady(Operation.READ, 2);
    release.countDown();

    assertThat(waiting.get()).isEqualTo(CONTENT);
  }

  @Test
  void failedReadIsRepeated() throws IOException {
    storage.probe.on(Operation.READ, "").times(3).fail();
    IoScope scope = storage.scope(settings.retries(3));

    assertThat(readAll(scope, location, CONTENT.length)).isEqualTo(CONTENT);
    assertThat(scope.stats().retries()).isEqualTo(3);
  }

  @Test
  void retriesAreBoundedAndTheErrorNamesTheFile() {
    storage.probe.on(Operation.READ, "").fail();

    assertThatThrownBy(() -> readAll(storage.scope(settings.retries(2)), location, 10))
        .hasMessageContainingAll(location, "3 tries", "Injected failure");
    assertThat(storage.count(Operation.READ)).isEqualTo(3);
  }

  @Test
  void closingEndsABackoff() {
    storage.probe.on(Operation.READ, "").fail();
    IoScope scope = storage.scope(settings.retryBackoff(Duration.ofHours(1)).ioThreads(1));
    FileRead file = open(scope);
    file.read(new ByteRange(0, 10));
    storage.awaitSteady(Operation.READ, 1);

    file.close();
    // The one io thread is free again.
    assertThat(scope.fileIO().newInputFile(location).exists()).isTrue();
  }

  @Test
  void deniedAccessIsNotRepeated() {
    storage
        .probe
        .on(Operation.OPEN, "")
        .run(
            call -> {
              throw new AccessDeniedException("no");
            });

    assertThatThrownBy(() -> readAll(storage.scope(settings), location, 10))
        .isInstanceOf(AccessDeniedException.class)
        .hasMessageContainingAll(location, "access denied");
    assertThat(storage.count(Operation.OPEN)).isEqualTo(1);
  }

  /** Has the shape of a cloud client's exception. */
  public static final class StatusException extends RuntimeException {
    private final int status;

    StatusException(int status, String message) {
      super(message);
      this.status = status;
    }

    public int getStatusCode() {
      return status;
    }
  }

  @ParameterizedTest
  @CsvSource({
    "503, busy, 3",
    "429, busy, 3",
    "400, token has expired, 3",
    "400, bad, 1",
    "401, who, 1",
    "404, gone, 1"
  })
  void statusDecidesWhetherToRepeat(int status, String message, int tries) {
    storage
        .probe
        .on(Operation.READ, "")
        .run(
            call -> {
              throw new StatusException(status, message);
            });

    assertThatThrownBy(() -> load(storage.bound(settings.retries(2)).newInputFile(location)))
        .hasMessageContaining(location);
    assertThat(storage.count(Operation.READ)).isEqualTo(tries);
  }

  @Test
  void errorOnAnIoThreadReachesTheReader() {
    storage
        .probe
        .on(Operation.READ, "")
        .run(
            call -> {
              throw new NoClassDefFoundError("some/Client");
            });

    assertThatThrownBy(() -> readAll(storage.scope(settings), location, 10))
        .hasMessageContainingAll(location, "some/Client");
  }

  @Test
  void rangeBeyondTheFileIsRefused() {
    FileRead file = open(storage.scope(settings));

    assertThatThrownBy(() -> file.read(new ByteRange(CONTENT.length - 1, 2)))
        .hasMessageContaining(location);
    assertThatThrownBy(() -> file.read(new ByteRange(Long.MAX_VALUE, 2)))
        .hasMessageContaining(location);
  }

  @Test
  void streamHoldsNoConnectionBetweenReadsAndSurvivesFailures() throws IOException {
    try (InputStream in = storage.bound(settings).newInputFile(location).newStream()) {
      assertThat(in.read()).isEqualTo(CONTENT[0] & 0xFF);
      assertThat(storage.probe.openStreams()).isEmpty();

      storage.probe.on(Operation.READ, "").times(2).fail();
      assertThat(in.readAllBytes()).isEqualTo(slice(CONTENT, new ByteRange(1, CONTENT.length - 1)));
    }
  }

  /** Pooled arrays pass between readers, so a mistake in their lifetime shows as foreign bytes. */
  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4, 5, 6})
  void randomReadersWithFaultsAndStragglersGetTheirOwnBytes(long seed) throws Exception {
    Random random = new Random(seed);
    settings
        .ioThreads(1 + random.nextInt(8))
        .requestsInFlight(1 + random.nextInt(8))
        .requestBytes(50_000 + random.nextInt(500_000))
        .readerBudgetBytes(1 + random.nextInt(2 << 20))
        .stragglerDelay(Duration.ofNanos(1));
    storage.probe.on(call -> call.operation() == Operation.READ && random.nextInt(20) == 0).fail();
    storage
        .probe
        .on(call -> call.operation() == Operation.READ && random.nextInt(10) == 0)
        .delay(Duration.ofMillis(5));
    List<Callable<Void>> readers = new ArrayList<>();
    for (int i = 0; i < 3; i++) {
      IoScope scope = storage.scope(settings);
      Random own = new Random(seed * 10 + i);
      readers.add(() -> readRandomly(scope, own));
    }
    ExecutorService threads = Executors.newCachedThreadPool();
    for (Future<Void> reader : threads.invokeAll(readers)) {
      reader.get();
    }
    threads.shutdown();
  }

  private Void readRandomly(IoScope scope, Random random) throws IOException {
    for (int round = 0; round < 8; round++) {
      List<ByteRange> ranges = new ArrayList<>();
      for (int i = 0; i < 12; i++) {
        ranges.add(new ByteRange(random.nextInt(3 << 20), random.nextInt(300_000)));
      }
      try (FileRead file = open(scope)) {
        List<PendingRead> results = file.read(ranges);
        for (int i = 0; i < 10; i++) {
          if (random.nextInt(4) > 0) {
            assertThat(Arrays.mismatch(bytesOf(results.get(i)), slice(CONTENT, ranges.get(i))))
                .isEqualTo(-1);
          }
          if (random.nextInt(4) > 0) {
            results.get(i).close();
          }
        }
      }
    }
    return null;
  }
}
