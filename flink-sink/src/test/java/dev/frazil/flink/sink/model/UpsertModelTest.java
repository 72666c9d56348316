package dev.frazil.flink.sink.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.testing.data.PyIceberg;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Upsert jobs through crashes, rescales and compactions, against a map. For more seeds, or for one:
 * {@code -Dfrazil.histories=50 -Dfrazil.seed=0}.
 */
class UpsertModelTest {
  @TempDir Path folder;

  static LongStream seeds() {
    long first = Long.getLong("frazil.seed", 0);
    return LongStream.range(first, first + Integer.getInteger("frazil.histories", 4));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void everySnapshotAndTheChangelogEqualTheMap(long seed) throws Exception {
    try (History history = new History(seed, folder)) {
      run(seed, history);
    }
  }

  @Tag("services")
  @ParameterizedTest
  @ValueSource(longs = {4, 5})
  void pyIcebergReadsTheFinalTable(long seed) throws Exception {
    try (History history = new History(seed, folder)) {
      List<String> rows = run(seed, history);

      assertThat(PyIceberg.read(history.table())).containsExactlyInAnyOrderElementsOf(rows);
    }
  }

  private static List<String> run(long seed, History history) {
    try {
      return history.run();
    } catch (Exception | AssertionError e) {
      throw new AssertionError("Seed %d failed after %s".formatted(seed, history.log()), e);
    }
  }
}
