package dev.frazil.io;

import static dev.frazil.io.TestFiles.randomBytes;
import static dev.frazil.io.TestFiles.serializedCopy;
import static dev.frazil.io.TestFiles.writeAll;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.frazil.io.internal.storage.SchemeFileIO;
import dev.frazil.testing.storage.Operation;
import dev.frazil.testing.storage.StorageProbe;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ref.WeakReference;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.iceberg.aws.s3.S3FileIO;
import org.apache.iceberg.encryption.EncryptingFileIO;
import org.apache.iceberg.encryption.PlaintextEncryptionManager;
import org.apache.iceberg.hadoop.HadoopFileIO;
import org.apache.iceberg.inmemory.InMemoryFileIO;
import org.apache.iceberg.io.CredentialSupplier;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.SupportsBulkOperations;
import org.apache.iceberg.io.SupportsPrefixOperations;
import org.apache.iceberg.io.SupportsRecoveryOperations;
import org.apache.iceberg.io.SupportsStorageCredentials;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class IoRuntimeTest {
  private static final ThreadLocal<Object> INHERITED = new InheritableThreadLocal<>();
  private static final List<Class<?>> ABILITIES =
      List.of(
          SupportsBulkOperations.class,
          SupportsPrefixOperations.class,
          SupportsStorageCredentials.class,
          SupportsRecoveryOperations.class,
          CredentialSupplier.class);

  /** Unlike those of any other test, so that no other handle keeps the threads alive. */
  private final IoSettings settings = IoSettings.builder().ioThreads(1).retries(77).build();

  @AutoClose private final StorageProbe probe = StorageProbe.create();
  @TempDir private Path folder;

  private static Thread threadOf(Executor executor) {
    return CompletableFuture.supplyAsync(Thread::currentThread, executor).join();
  }

  private String threadOfACall(FileIO io) {
    probe.reset();
    io.newInputFile(folder + "/none").exists();
    return probe.calls().get(0).thread();
  }

  @Test
  void equalSettingsShareThreadsThatEndWithTheLastHandle() {
    IoRuntime first = IoRuntime.shared(settings);
    IoRuntime second = IoRuntime.shared(settings.toBuilder().build());
    Thread io = threadOf(first.io());
    Thread cpu = threadOf(first.cpu());
    assertThat(io.getName()).matches("frazil-io-\\d+");
    assertThat(cpu.getName()).matches("frazil-cpu-\\d+");

    FileIO bound = first.bind(probe.newFileIO());
    first.close();
    first.close();
    assertThat(threadOf(second.io())).isSameAs(io);

    second.close();
    await().until(() -> !io.isAlive() && !cpu.isAlive());
    assertThat(threadOfACall(bound)).isEqualTo(Thread.currentThread().getName());
  }

  @Test
  void threadsBorrowTheCallersClassLoaderButDoNotPinIt() throws Exception {
    try (IoRuntime runtime = IoRuntime.shared(settings)) {
      WeakReference<ClassLoader> loader = startThreadsFromAJob(runtime);

      await()
          .until(
              () -> {
                System.gc();
                return loader.get() == null;
              });
    }
  }

  private static WeakReference<ClassLoader> startThreadsFromAJob(IoRuntime runtime)
      throws InterruptedException {
    ClassLoader loader = new ClassLoader(IoRuntimeTest.class.getClassLoader()) {};
    List<ClassLoader> seen = new ArrayList<>();
    Thread job =
        new Thread(
            () -> {
              INHERITED.set(loader);
              for (Executor executor : List.of(runtime.io(), runtime.cpu())) {
                seen.add(
                    CompletableFuture.supplyAsync(
                            () -> Thread.currentThread().getContextClassLoader(), executor)
                        .join());
              }
            });
    job.setContextClassLoader(loader);
    job.start();
    job.join();
    assertThat(seen).containsExactly(loader, loader);
    return new WeakReference<>(loader);
  }

  @Test
  void usersExecutorsAreUsedAndLeftRunning() {
    ExecutorService one = Executors.newSingleThreadExecutor(task -> new Thread(task, "mine"));
    try (IoRuntime runtime = IoRuntime.on(one, one, settings)) {
      FileIO bound = runtime.bind(probe.newFileIO());
      assertThat(threadOfACall(bound)).isEqualTo("mine");
      assertThat(CompletableFuture.supplyAsync(() -> threadOfACall(bound), runtime.cpu()).join())
          .isEqualTo("mine");
    }
    assertThat(one.isShutdown()).isFalse();
    one.shutdown();
  }

  @Test
  void bindingAgainMovesToTheNewRuntime() {
    ExecutorService one = Executors.newSingleThreadExecutor(task -> new Thread(task, "mine"));
    try (IoRuntime shared = IoRuntime.shared(settings);
        IoRuntime own = IoRuntime.on(one, one, settings)) {
      FileIO bound = own.bind(probe.newFileIO());

      assertThat(threadOfACall(shared.bind(bound))).startsWith("frazil-io-");
      assertThat(threadOfACall(bound)).isEqualTo("mine");
    }
    one.shutdown();
  }

  @Test
  void scopeFindsTheRuntimeBelowEncryption() throws IOException {
    try (IoRuntime runtime = IoRuntime.shared(settings)) {
      FileIO encrypting =
          EncryptingFileIO.combine(
              runtime.bind(probe.newFileIO()), PlaintextEncryptionManager.instance());
      try (IoScope scope = IoScope.open(encrypting)) {
        assertThat(scope.fileIO()).isInstanceOf(EncryptingFileIO.class);
        assertThat(threadOfACall(scope.fileIO())).startsWith("frazil-io-");
        writeAll(scope.openWrite(folder + "/file"), randomBytes(10), 10).join();

        assertThat(probe.calls()).allMatch(call -> call.thread().startsWith("frazil-io-"));
        assertThat(scope.stats().requests()).isEqualTo(2);
      }
    }
  }

  @Test
  void boundFileIOClaimsJustTheAbilitiesOfItsBackEnd() {
    try (IoRuntime runtime = IoRuntime.shared(settings);
        S3FileIO s3 = new S3FileIO()) {
      List<FileIO> backends =
          new ArrayList<>(
              List.of(
                  new InMemoryFileIO(),
                  new LocalFileIO(),
                  new HadoopFileIO(),
                  new SchemeFileIO(),
                  s3));
      for (Class<?> ability : ABILITIES.subList(0, 4)) {
        backends.add(
            (FileIO)
                Proxy.newProxyInstance(
                    getClass().getClassLoader(),
                    new Class<?>[] {FileIO.class, ability},
                    (proxy, method, arguments) -> null));
      }
      for (FileIO backend : backends) {
        FileIO bound = runtime.bind(backend);
        assertThat(ABILITIES.stream().filter(ability -> ability.isInstance(bound)))
            .containsExactlyElementsOf(
                ABILITIES.stream().filter(ability -> ability.isInstance(backend)).toList());
      }
    }
  }

  @Test
  void interruptReachesTheCallAndSparesTheNextOne() throws Exception {
    try (IoRuntime runtime = IoRuntime.shared(settings)) {
      FileIO bound = runtime.bind(probe.newFileIO());
      probe.on(Operation.EXISTS, "").times(1).holdUntil(new CountDownLatch(1));
      CompletableFuture<Boolean> stillInterrupted = new CompletableFuture<>();
      Thread caller =
          new Thread(
              () -> {
                try {
                  bound.newInputFile(folder + "/none").exists();
                } catch (UncheckedIOException e) {
                  stillInterrupted.complete(Thread.interrupted());
                }
              });
      caller.start();
      await().until(() -> !probe.calls().isEmpty());

      caller.interrupt();
      assertThat(stillInterrupted.get()).isTrue();
      assertThat(threadOfACall(bound)).startsWith("frazil-io-");
    }
  }

  @Test
  void interruptedCallerCanStillCleanUp() throws IOException {
    Path file = Files.write(folder.resolve("file"), new byte[1]);
    try (IoRuntime runtime = IoRuntime.shared(settings)) {
      Thread.currentThread().interrupt();
      runtime.bind(probe.newFileIO()).deleteFile(file.toString());

      assertThat(Thread.interrupted()).isTrue();
      assertThat(file).doesNotExist();
    }
  }

  @Test
  void settingsAreValuesAndRefuseNonsense() throws Exception {
    IoSettings changed =
        IoSettings.builder()
            .ioThreads(1)
            .cpuThreads(2)
            .readerBudgetBytes(3)
            .writerBudgetBytes(4)
            .jvmBudgetBytes(5)
            .requestBytes(6)
            .requestsInFlight(7)
            .retries(9)
            .retryBackoff(Duration.ofMillis(10))
            .stragglerDelay(Duration.ZERO)
            .build();

    assertThat(serializedCopy(changed)).isEqualTo(changed).hasSameHashCodeAs(changed);
    assertThat(changed.toBuilder().build()).isEqualTo(changed).isNotEqualTo(IoSettings.defaults());
    assertThatThrownBy(() -> IoSettings.builder().ioThreads(0))
        .hasMessage("The IO setting ioThreads must be at least 1, but is 0.");
    assertThatThrownBy(() -> IoSettings.builder().retryBackoff(Duration.ofMillis(-1)))
        .hasMessageContaining("retryBackoff");
  }
}
