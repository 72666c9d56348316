package dev.frazil.flink.sink.internal.change;

import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.flink.sink.internal.commit.PendingCommit;
import dev.frazil.flink.sink.internal.commit.PendingCommitSerializer;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import org.apache.flink.core.io.SimpleVersionedSerialization;
import org.junit.jupiter.api.Test;

/** The stored form of a DELETE or an UPDATE. The fixture never changes. */
class ChangeFormatTest {
  private static byte[] fixture(String name) throws IOException {
    try (InputStream in = ChangeFormatTest.class.getResourceAsStream("/state/" + name)) {
      return in.readAllBytes();
    }
  }

  @Test
  void pendingCommitOfVersion2() throws IOException {
    PendingCommit commit =
        SimpleVersionedSerialization.readVersionAndDeSerialize(
            new PendingCommitSerializer(), fixture("pending-commit-v2-change-rows.bin"));

    assertThat(commit.change())
        .isEqualTo(
            new ChangeRows(
                new ChangeRules(ChangeRules.Statement.UPDATE, true, false),
                77,
                new ReadFilter(3, "true"),
                true,
                new CarriedColumns(Map.of(4, 1000L)),
                new FileEngines("auto", "iceberg", 1 << 20)));
  }
}
