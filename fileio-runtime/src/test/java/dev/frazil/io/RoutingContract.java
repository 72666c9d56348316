package dev.frazil.io;

import static dev.frazil.io.TestFiles.bytesOf;
import static dev.frazil.io.TestFiles.load;
import static dev.frazil.io.TestFiles.randomBytes;
import static dev.frazil.io.TestFiles.ranges;
import static dev.frazil.io.TestFiles.readAll;
import static dev.frazil.io.TestFiles.slice;
import static dev.frazil.io.TestFiles.store;
import static dev.frazil.io.TestFiles.writeAll;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.inmemory.InMemoryFileIO;
import org.apache.iceberg.io.DelegateFileIO;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.io.RangeReadable;
import org.apache.iceberg.io.SeekableInputStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What holds for every FileIO once it is bound. Each subclass only says how to get one. */
@Timeout(60)
abstract class RoutingContract {
  private static final byte[] CONTENT = randomBytes(1_500_000);

  @AutoClose private final IoRuntime runtime = IoRuntime.shared(TestFiles.QUICK_RETRIES);
  @AutoClose private FileIO backend;
  private WitnessFileIO witness;
  private DelegateFileIO bound;
  private String folder;
  private String location;

  abstract FileIO newBackend();

  abstract String root();

  @BeforeEach
  void bind() {
    backend = newBackend();
    witness = new WitnessFileIO(backend);
    bound = (DelegateFileIO) runtime.bind(witness);
    folder = root() + "/" + UUID.randomUUID();
    location = folder + "/file.bin";
  }

  private void assertRouted(String... methods) {
    assertThat(witness.calls()).extracting(WitnessFileIO.Call::method).contains(methods);
    assertThat(witness.calls()).allMatch(call -> call.thread().startsWith("frazil-io-"));
  }

  @Test
  void existsLengthAndDelete() throws IOException {
    assertThat(bound.newInputFile(location).exists()).isFalse();
    store(backend, location, CONTENT);
    assertThat(bound.newInputFile(location).exists()).isTrue();
    assertThat(bound.newOutputFile(location).toInputFile().getLength()).isEqualTo(CONTENT.length);
    bound.deleteFile(bound.newInputFile(location));

    assertThat(bound.newInputFile(location).exists()).isFalse();
    assertRouted("newInputFile", "exists", "getLength", "deleteFile");
  }

  @Test
  void listingAndBulkDeletes() throws IOException {
    assumeTrue(backend instanceof DelegateFileIO, "This FileIO can't list.");
    for (String name : List.of("a", "b", "deep/c", "deep/d")) {
      store(backend, folder + "/" + name, randomBytes(3));
    }
    bound.deleteFiles(List.of(folder + "/a", folder + "/deep/c"));
    assertThat(bound.listPrefix(folder + "/"))
        .extracting(file -> file.location().substring(file.location().lastIndexOf('/') + 1))
        .containsExactlyInAnyOrder("b", "d");
    bound.deletePrefix(folder + "/");

    assertThat(backend.newInputFile(folder + "/deep/d").exists()).isFalse();
    assertRouted("deleteFiles", "listPrefix", "list.hasNext", "list.next", "deletePrefix");
  }

  @Test
  void outputStreams() throws IOException {
    PositionOutputStream out = bound.newOutputFile(location).create();
    out.write(CONTENT[0]);
    out.write(CONTENT, 1, 99);
    out.flush();
    out.write(CONTENT, 100, CONTENT.length - 100);
    assertThat(out.getPos()).isEqualTo(CONTENT.length);
    out.close();
    out.close();
    assertThat(out.storedLength()).isEqualTo(CONTENT.length);
    assertThat(load(backend.newInputFile(location))).isEqualTo(CONTENT);

    assertThatThrownBy(() -> bound.newOutputFile(location).create())
        .isInstanceOf(AlreadyExistsException.class);
    try (OutputStream again = bound.newOutputFile(location).createOrOverwrite()) {
      again.write(7);
    }
    assertThat(load(backend.newInputFile(location))).containsExactly(7);
    assertRouted("newOutputFile", "create", "createOrOverwrite", "write", "flush", "out.close");
  }

  @Test
  void inputStreams() throws IOException {
    store(backend, location, CONTENT);
    assertThat(load(bound.newInputFile(location))).isEqualTo(CONTENT);

    Random random = new Random(1);
    try (SeekableInputStream in = bound.newInputFile(location, CONTENT.length).newStream()) {
      for (int i = 0; i < 20; i++) {
        int start = random.nextInt(CONTENT.length);
        ByteRange range = new ByteRange(start, random.nextInt(CONTENT.length - start) >> (i % 12));
        in.seek(start);
        assertThat(in.readNBytes(range.length())).isEqualTo(slice(CONTENT, range));
        assertThat(in.getPos()).isEqualTo(range.end());
        assertThat(in.read()).isEqualTo(CONTENT[(int) range.end()] & 0xFF);
      }
      byte[] ten = new byte[10];
      ((RangeReadable) in).readFully(5, ten);
      assertThat(ten).isEqualTo(slice(CONTENT, new ByteRange(5, 10)));
      assertThat(((RangeReadable) in).readTail(ten)).isEqualTo(10);
      assertThat(ten).isEqualTo(slice(CONTENT, new ByteRange(CONTENT.length - 10, 10)));
    }
    try (SeekableInputStream in = bound.newInputFile(location).newStream()) {
      in.seek(CONTENT.length);
      assertThat(in.read()).isEqualTo(-1);
    }
    assertRouted("newStream", "seek", "read", "in.close");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 256 << 10, (256 << 10) + 1})
  void streamEndsWhereTheDataDoesWhateverLengthIsStated(int length) throws IOException {
    byte[] content = randomBytes(length);
    store(backend, location, content);

    assertThat(load(bound.newInputFile(location))).isEqualTo(content);
    for (long stated : new long[] {length, length / 2, length + 1_000_000L}) {
      if (stated == length || !(backend instanceof InMemoryFileIO)) {
        assertThat(load(bound.newInputFile(location, stated)))
            .as("stated as %d", stated)
            .isEqualTo(content);
      }
    }
  }

  @Test
  void fileWriteAndFileRead() throws IOException {
    try (IoScope scope = IoScope.open(bound)) {
      writeAll(scope.openWrite(location), CONTENT, 100_000).join();
      assertReadsRanges(scope, location);
    }
    assertThat(load(backend.newInputFile(location))).isEqualTo(CONTENT);
    assertRouted("create", "write", "out.close", "newStream", "read", "in.close");
    assertThat(witness.calls()).noneMatch(call -> call.method().equals("getLength"));
  }

  @Test
  void abortedWriteLeavesNothing() throws IOException {
    try (IoScope scope = IoScope.open(bound)) {
      FileWrite file = scope.openWrite(location);
      file.write(ByteBuffer.wrap(CONTENT)).join();
      file.abort();
    }
    assertThat(bound.newInputFile(location).exists()).isFalse();
    assertRouted("write", "deleteFile");
  }

  @Test
  void fileWriteSparesAnExistingFile() throws IOException {
    store(backend, location, CONTENT);
    try (IoScope scope = IoScope.open(bound)) {
      assertThatThrownBy(() -> writeAll(scope.openWrite(location), new byte[1], 1).join())
          .hasMessageContaining(location)
          .hasMessageContaining("exists");
    }
    assertThat(load(backend.newInputFile(location))).isEqualTo(CONTENT);
  }

  @Test
  void missingFileFailsAtOnceWithItsPath() {
    try (IoScope scope = IoScope.open(bound)) {
      assertThatThrownBy(() -> readAll(scope, location, 10))
          .isInstanceOf(FileNotFoundException.class)
          .hasMessageContaining(location);
      assertThatThrownBy(() -> load(scope.fileIO().newInputFile(location)))
          .isInstanceOf(NotFoundException.class)
          .hasMessageContaining(location);
      assertThatThrownBy(() -> scope.fileIO().newInputFile(location).getLength())
          .isInstanceOf(NotFoundException.class)
          .hasMessageContaining(location);
      assertThat(scope.stats().requests()).isEqualTo(3);
    }
  }

  @Test
  void truncatedFileIsNeverPadded() throws IOException {
    store(backend, location, randomBytes(100));
    try (IoScope scope = IoScope.open(bound)) {
      assertThatThrownBy(() -> readAll(scope, location, 200))
          .isInstanceOf(IOException.class)
          .hasMessageContaining(location);
    }
  }

  @Test
  void withoutARuntimeAllRunsOnTheCaller() throws IOException {
    try (IoScope scope = IoScope.open(witness)) {
      writeAll(scope.openWrite(location), CONTENT, 100_000).join();
      assertReadsRanges(scope, location);
      assertThat(load(scope.fileIO().newInputFile(location))).isEqualTo(CONTENT);
    }
    assertThat(witness.calls())
        .extracting(WitnessFileIO.Call::thread)
        .containsOnly(Thread.currentThread().getName());
  }

  @Test
  void oneThreadAndTheSmallestBudgetDoNotDeadlock() throws Exception {
    ExecutorService users = Executors.newCachedThreadPool();
    try (IoRuntime smallest = IoRuntime.shared(TestFiles.SMALLEST)) {
      FileIO io = smallest.bind(witness);
      List<CompletableFuture<Void>> jobs = new ArrayList<>();
      for (Executor executor : List.of(users, users, smallest.cpu(), smallest.io())) {
        jobs.add(CompletableFuture.runAsync(() -> writeAndRead(io), executor));
      }
      for (CompletableFuture<Void> job : jobs) {
        job.get();
      }
    } finally {
      users.shutdown();
    }
    assertRouted("write", "read");
  }

  private void writeAndRead(FileIO io) {
    String file = folder + "/" + UUID.randomUUID();
    try (IoScope scope = IoScope.open(io)) {
      writeAll(scope.openWrite(file), CONTENT, 400_000).join();
      assertReadsRanges(scope, file);
      assertThat(load(io.newInputFile(file))).isEqualTo(CONTENT);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Waits for the last range first, and gives nothing back until the end. */
  private static void assertReadsRanges(IoScope scope, String file) throws IOException {
    List<ByteRange> ranges = new ArrayList<>(ranges(3, 1000, 500_000));
    ranges.addAll(
        List.of(
            new ByteRange(500, 1000), new ByteRange(7, 0), new ByteRange(CONTENT.length - 8, 8)));
    try (FileRead read = scope.openRead(file, CONTENT.length)) {
      List<PendingRead> results = read.read(ranges);
      for (int i = ranges.size() - 1; i >= 0; i--) {
        assertThat(bytesOf(results.get(i))).isEqualTo(slice(CONTENT, ranges.get(i)));
      }
    }
  }
}
