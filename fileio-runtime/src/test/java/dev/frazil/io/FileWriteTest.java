package dev.frazil.io;

import static dev.frazil.io.TestFiles.randomBytes;
import static dev.frazil.io.TestFiles.store;
import static dev.frazil.io.TestFiles.writeAll;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.frazil.testing.storage.Operation;
import dev.frazil.testing.storage.StorageRule;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(60)
class FileWriteTest {
  private static final byte[] CONTENT = randomBytes(10_000);

  private final IoSettings.Builder settings = TestFiles.QUICK_RETRIES.toBuilder();
  @TempDir private Path folder;
  private ProbedStorage storage;
  private String location;

  @BeforeEach
  void openStorage() {
    storage = new ProbedStorage(folder);
    location = storage.location("data");
  }

  @AfterEach
  void noStreamStaysOpen() throws Exception {
    storage.close();
  }

  @Test
  void writerGoesOnWhileStorageIsBusyUntilTheBudgetIsSpent() throws Exception {
    CountDownLatch release = storage.hold(Operation.WRITE, 1);
    IoScope scope = storage.scope(settings.writerBudgetBytes(3000));
    FileWrite file = scope.openWrite(location);
    AtomicInteger accepted = new AtomicInteger();
    ExecutorService thread = Executors.newSingleThreadExecutor();
    Future<Void> writer =
        thread.submit(
            () -> {
              for (int i = 0; i < 10; i++) {
                file.write(ByteBuffer.wrap(CONTENT, i * 1000, 1000).slice());
                accepted.incrementAndGet();
              }
              return file.close().join();
            });
    thread.shutdown();

    await()
        .pollInterval(Duration.ofMillis(10))
        .during(Duration.ofMillis(80))
        .until(() -> accepted.get() == 3);
    release.countDown();
    writer.get();
    assertThat(Path.of(location)).hasBinaryContent(CONTENT);
    assertThat(scope.stats().waitNanos()).isPositive();
    assertThat(scope.stats().bytesWritten()).isEqualTo(CONTENT.length);
    assertThat(scope.stats().requests()).isEqualTo(1);
  }

  @Test
  void filesCloseSideBySideUpToTheLimit() throws IOException {
    CountDownLatch release = storage.hold(Operation.CLOSE_WRITE, 100);
    IoScope scope = storage.scope(settings.requestsInFlight(12));
    List<CompletableFuture<Void>> closes = new ArrayList<>();
    for (int i = 0; i < 100; i++) {
      closes.add(writeAll(scope.openWrite(location + i), CONTENT, 4000));
    }

    storage.awaitSteady(Operation.CLOSE_WRITE, 12);
    assertThat(closes).noneMatch(CompletableFuture::isDone);
    release.countDown();
    closes.forEach(CompletableFuture::join);
    for (int i = 0; i < 100; i++) {
      assertThat(Path.of(location + i)).hasBinaryContent(CONTENT);
    }
  }

  @ParameterizedTest
  @CsvSource({"CREATE, 0", "WRITE, 0", "WRITE, 2", "CLOSE_WRITE, 0"})
  void failedUploadIsRepeatedThoughTheBuffersAreReused(Operation operation, int spared)
      throws IOException {
    storage.probe.on(operation, "").after(spared).times(2).fail();
    IoScope scope = storage.scope(settings);
    FileWrite file = scope.openWrite(location);
    byte[] reused = new byte[2500];
    for (int offset = 0; offset < CONTENT.length; offset += reused.length) {
      System.arraycopy(CONTENT, offset, reused, 0, reused.length);
      file.write(ByteBuffer.wrap(reused)).join();
    }
    file.close().join();

    assertThat(Path.of(location)).hasBinaryContent(CONTENT);
    assertThat(scope.stats().retries()).isEqualTo(2);
  }

  @Test
  void uploadIsRepeatedThoughOtherFilesFillTheBudget() throws IOException {
    CountDownLatch release = storage.hold(Operation.WRITE, 1);
    storage.probe.on(Operation.CLOSE_WRITE, "").times(1).fail();
    IoScope scope =
        storage.scope(settings.writerBudgetBytes(2L * CONTENT.length).requestsInFlight(1));
    CompletableFuture<Void> first = writeAll(scope.openWrite(location), CONTENT, 1000);
    CompletableFuture<Void> second = writeAll(scope.openWrite(location + 2), CONTENT, 1000);
    release.countDown();

    CompletableFuture.allOf(first, second).join();
    assertThat(Path.of(location)).hasBinaryContent(CONTENT);
  }

  @Test
  void fileTooLargeToRepeatFailsWhole() {
    storage.probe.on(Operation.CLOSE_WRITE, "").times(1).fail();
    FileWrite file = storage.scope(settings.writerBudgetBytes(CONTENT.length)).openWrite(location);

    assertThatThrownBy(() -> writeAll(file, CONTENT, 1000).join()).hasMessageContaining(location);
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void failedWriteFailsEveryLaterCallAndLeavesNothing() throws IOException {
    FileWrite file = storage.scope(settings.retries(1)).openWrite(location);
    file.write(ByteBuffer.wrap(CONTENT)).join();
    StorageRule outage = storage.probe.on(Operation.WRITE, "").fail();

    assertThatThrownBy(file.write(ByteBuffer.wrap(CONTENT))::join)
        .hasMessageContainingAll(location, "2 tries");
    outage.cancel();
    assertThatThrownBy(() -> file.write(ByteBuffer.wrap(CONTENT)))
        .isInstanceOf(IOException.class)
        .hasMessageContaining(location);
    assertThatThrownBy(file.close()::join).hasMessageContaining(location);
    assertThatThrownBy(file.close()::join).hasMessageContaining(location);
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void streamWhoseCloseFailedNeverClosesQuietly() throws IOException {
    storage.probe.on(Operation.CLOSE_WRITE, "").times(1).fail();
    OutputStream out = storage.bound(settings.retries(0)).newOutputFile(location).create();
    out.write(CONTENT);

    assertThatThrownBy(out::close).hasMessageContaining(location);
    assertThatThrownBy(out::close).hasMessageContaining(location);
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void streamIsWrittenAgainAfterAFailedClose() throws IOException {
    storage.probe.on(Operation.CLOSE_WRITE, "").times(1).fail();
    store(storage.bound(settings), location, randomBytes(200_000));

    assertThat(Path.of(location)).hasBinaryContent(randomBytes(200_000));
    assertThat(storage.count(Operation.CLOSE_WRITE)).isEqualTo(2);
  }

  @Test
  void closingTheScopeRemovesOnlyUnfinishedFilesEvenWhenInterrupted() throws IOException {
    IoScope scope = storage.scope(settings);
    writeAll(scope.openWrite(location), CONTENT, 4000).join();
    FileWrite unfinished = scope.openWrite(location + "-unfinished");
    unfinished.write(ByteBuffer.wrap(CONTENT)).join();
    scope.openWrite(location + "-untouched");

    Thread.currentThread().interrupt();
    scope.close();

    assertThat(Thread.interrupted()).isTrue();
    assertThat(folder.toFile().list()).containsExactly("data");
    assertThatThrownBy(unfinished.close()::join).hasMessageContaining("aborted");
  }

  @Test
  void abortDuringCloseFailsTheCloseAndRemovesTheFile() throws IOException {
    CountDownLatch release = storage.hold(Operation.CLOSE_WRITE, 1);
    FileWrite file = storage.scope(settings).openWrite(location);
    CompletableFuture<Void> closing = writeAll(file, CONTENT, 4000);
    storage.awaitSteady(Operation.CLOSE_WRITE, 1);

    file.abort();
    release.countDown();

    assertThatThrownBy(closing::join).hasMessageContaining("aborted");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void abortRemovesAClosedFile() throws IOException {
    IoScope scope = storage.scope(settings);
    FileWrite file = scope.openWrite(location);
    writeAll(file, CONTENT, 4000).join();

    file.abort();
    scope.close();
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void interruptedWriteSpoilsTheFile() throws IOException {
    CountDownLatch release = storage.hold(Operation.WRITE, 1);
    FileWrite file = storage.scope(settings.writerBudgetBytes(1)).openWrite(location);
    file.write(ByteBuffer.wrap(CONTENT));

    Thread.currentThread().interrupt();
    assertThatThrownBy(() -> file.write(ByteBuffer.wrap(CONTENT)))
        .isInstanceOf(InterruptedIOException.class);
    assertThat(Thread.interrupted()).isTrue();
    release.countDown();

    assertThatThrownBy(file.close()::join).hasMessageContaining(location);
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void fileWithoutBytesIsStored() {
    storage.scope(settings).openWrite(location).close().join();

    assertThat(Path.of(location)).isEmptyFile();
  }
}
