package dev.frazil.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.frazil.testing.storage.Operation;
import dev.frazil.testing.storage.StorageProbe;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.apache.iceberg.io.FileIO;

/** A folder behind a probe, and the runtimes and scopes that a test opens on it. */
final class ProbedStorage implements AutoCloseable {
  final StorageProbe probe = StorageProbe.create();

  private final Path folder;
  private final List<AutoCloseable> opened = new ArrayList<>();

  ProbedStorage(Path folder) {
    this.folder = folder;
  }

  String location(String name) {
    return folder.resolve(name).toString();
  }

  /** Makes a file behind the probe's back, and returns its location. */
  String file(String name, byte[] content) throws IOException {
    return Files.write(folder.resolve(name), content).toString();
  }

  FileIO bound(IoSettings.Builder settings) {
    IoRuntime runtime = IoRuntime.shared(settings.build());
    opened.add(0, runtime);
    return runtime.bind(probe.newFileIO());
  }

  IoScope scope(IoSettings.Builder settings) {
    IoScope scope = IoScope.open(bound(settings));
    opened.add(0, scope);
    return scope;
  }

  /** Holds the calls of an operation until the returned latch is counted down. */
  CountDownLatch hold(Operation operation, long times) {
    CountDownLatch release = new CountDownLatch(1);
    probe.on(operation, "").times(times).holdUntil(release);
    opened.add(0, release::countDown);
    return release;
  }

  int count(Operation operation) {
    return probe.calls(operation, "").size();
  }

  /** Waits until an operation has been called this often, and checks that it stays so. */
  void awaitSteady(Operation operation, int count) {
    await()
        .pollInterval(Duration.ofMillis(10))
        .during(Duration.ofMillis(80))
        .untilAsserted(() -> assertThat(count(operation)).isEqualTo(count));
  }

  @Override
  public void close() throws Exception {
    for (AutoCloseable resource : opened) {
      resource.close();
    }
    await().pollDelay(Duration.ZERO).untilAsserted(() -> assertThat(probe.openStreams()).isEmpty());
    probe.close();
  }
}
