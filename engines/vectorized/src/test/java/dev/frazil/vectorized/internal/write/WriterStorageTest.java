package dev.frazil.vectorized.internal.write;

import static dev.frazil.vectorized.internal.write.Writes.PLENTY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.frazil.engine.internal.write.TableWriter;
import dev.frazil.io.IoRuntime;
import dev.frazil.io.IoScope;
import dev.frazil.io.IoSettings;
import dev.frazil.testing.data.RandomRecords;
import dev.frazil.testing.data.RandomSchemas;
import dev.frazil.testing.data.Reference;
import dev.frazil.testing.data.TempTables;
import dev.frazil.testing.storage.Operation;
import dev.frazil.testing.storage.StorageProbe;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** How the writer and storage work together: threads, overlap, failures and clean-up. */
class WriterStorageTest {
  private static final Schema SCHEMA = RandomSchemas.everyPrimitive(2);
  private static final List<Record> RECORDS = RandomRecords.generate(SCHEMA, 2000, 3);
  private static final Map<String, String> SMALL_ROW_GROUPS =
      Map.of("write.parquet.row-group-size-bytes", "50000");

  private final StorageProbe probe = StorageProbe.create();
  private final IoRuntime runtime = IoRuntime.shared(IoSettings.defaults());
  private final IoScope scope = IoScope.open(runtime.bind(probe.newFileIO()));

  @TempDir Path folder;

  @AfterEach
  void close() {
    scope.close();
    runtime.close();
    probe.close();
  }

  @Test
  void storageIsCalledOnIoThreadsAndEncodingNeverRunsThere() throws IOException {
    Path samples = folder.resolve("samples.jfr");
    try (Recording recording = new Recording();
        TableWriter writer = open(table(2, SMALL_ROW_GROUPS))) {
      recording.enable("jdk.ExecutionSample").withPeriod(Duration.ofMillis(1));
      recording.enable("jdk.ObjectAllocationInNewTLAB").withStackTrace();
      recording.start();
      for (int round = 0; round < 10; round++) {
        Writes.write(writer, RECORDS);
        writer.complete();
      }
      recording.dump(samples);
    }

    assertThat(probe.calls()).isNotEmpty().allMatch(call -> call.thread().startsWith("frazil-io-"));
    assertThat(
            RecordingFile.readAllEvents(samples).stream()
                .filter(WriterStorageTest::isEncoding)
                .map(
                    event ->
                        event
                            .getThread(
                                event.hasField("sampledThread") ? "sampledThread" : "eventThread")
                            .getJavaName()))
        .containsOnly(Thread.currentThread().getName());
  }

  private static boolean isEncoding(RecordedEvent event) {
    return event.getStackTrace() != null
        && event.getStackTrace().getFrames().stream()
            .map(frame -> frame.getMethod().getType().getName())
            .anyMatch(name -> name.matches(".*\\.write\\.(column|encoding)\\..*|.*FileFooter"));
  }

  @Test
  void rowGroupsUploadWhileLaterOnesAreEncoded() throws IOException {
    Table table = table(1, SMALL_ROW_GROUPS);
    CountDownLatch storage = new CountDownLatch(1);
    probe.on(Operation.WRITE, ".parquet").holdUntil(storage);
    try (TableWriter writer = open(table)) {
      Writes.write(writer, RECORDS);
      await().until(() -> probe.calls(Operation.WRITE, ".parquet").size() == 1);
      storage.countDown();
      List<DataFile> files = writer.complete();

      assertThat(files.get(0).splitOffsets()).hasSizeGreaterThan(2);
      Reference.commit(table, files);
      assertThat(Reference.read(table)).hasSameSizeAs(RECORDS);
    }
  }

  @Test
  void smallFilesTakeOneWriteEachAndCloseSideBySide() throws IOException {
    CountDownLatch allClosing = new CountDownLatch(20);
    probe
        .on(Operation.CLOSE_WRITE, ".parquet")
        .run(
            call -> {
              allClosing.countDown();
              assertThat(allClosing.await(1, TimeUnit.MINUTES)).isTrue();
            });
    try (TableWriter writer = open(table(20, Map.of()))) {
      Writes.write(writer, RECORDS);
      assertThat(writer.complete()).hasSize(20);
    }
    assertThat(probe.peakConcurrency(Operation.CLOSE_WRITE)).isEqualTo(20);
    assertThat(probe.calls(Operation.WRITE, ".parquet")).hasSize(20);
  }

  @ParameterizedTest
  @EnumSource(names = {"CREATE", "WRITE", "CLOSE_WRITE"})
  void oneFailedFileFailsEveryLaterCallAndLeavesNothing(Operation failing) throws IOException {
    Table table = table(4, Map.of());
    probe
        .on(failing, "00003.parquet")
        .run(
            call -> {
              throw new IllegalStateException("The disk is on fire");
            });
    try (TableWriter writer = open(table)) {
      Writes.write(writer, RECORDS);
      for (int attempt = 0; attempt < 2; attempt++) {
        assertThatThrownBy(writer::complete)
            .isInstanceOf(IOException.class)
            .hasMessageContainingAll(table.name(), "00003.parquet", "on fire");
      }
      assertThatThrownBy(() -> Writes.write(writer, RECORDS)).hasMessageContaining("on fire");
    }
    scope.close();
    assertThat(storedFiles(table)).isEmpty();
    assertThat(probe.openStreams()).isEmpty();
  }

  @Test
  void closingRemovesWhatWasNotHandedOn() throws IOException {
    Table table = table(1, SMALL_ROW_GROUPS);
    DataFile kept;
    try (TableWriter writer =
        TableWriter.open(table, Writes.settings(table, 150_000, PLENTY), scope)) {
      Writes.write(writer, RECORDS.subList(0, 10));
      kept = writer.complete().get(0);
      Writes.write(writer, RECORDS);
      await().until(() -> probe.calls(Operation.CLOSE_WRITE, ".parquet").size() > 1);
    }
    scope.close();
    assertThat(storedFiles(table)).containsExactly(Path.of(kept.location()));
    assertThat(probe.openStreams()).isEmpty();
  }

  private Table table(int buckets, Map<String, String> properties) {
    PartitionSpec spec = PartitionSpec.builderFor(SCHEMA).bucket("id", buckets).build();
    return TempTables.create(folder, SCHEMA, spec, properties);
  }

  private TableWriter open(Table table) {
    return TableWriter.open(table, Writes.settings(table, PLENTY, PLENTY), scope);
  }

  private static List<Path> storedFiles(Table table) throws IOException {
    try (Stream<Path> files = Files.walk(Path.of(table.location(), "data"))) {
      return files.filter(Files::isRegularFile).toList();
    }
  }
}
