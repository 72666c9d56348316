package dev.frazil.arrow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.frazil.testing.data.TempTables;
import dev.frazil.testing.storage.StorageProbe;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** Fails a test that leaves Arrow memory, a stream or a thread behind. */
abstract class ArrowFixture {
  final BufferAllocator allocator = new RootAllocator();
  final StorageProbe probe = StorageProbe.create();
  @TempDir Path folder;

  @AfterEach
  void leavesNothingBehind() {
    try (probe;
        allocator) {
      assertThat(allocator.getAllocatedMemory()).isZero();
      await()
          .atMost(Duration.ofSeconds(3))
          .pollDelay(Duration.ZERO)
          .untilAsserted(
              () -> {
                assertThat(probe.openStreams()).isEmpty();
                assertThat(Thread.getAllStackTraces().keySet())
                    .noneMatch(thread -> thread.getName().startsWith("frazil-"));
              });
    }
  }

  Table table(Schema schema) {
    return TempTables.create(
        folder, schema, PartitionSpec.unpartitioned(), Map.of(), probe.newFileIO());
  }
}
