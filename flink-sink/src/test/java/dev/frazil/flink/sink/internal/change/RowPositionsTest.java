package dev.frazil.flink.sink.internal.change;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.junit.jupiter.api.Test;

class RowPositionsTest {
  @Test
  void readsVersion1() throws IOException {
    RowPositions rows = new RowPositions();

    try (InputStream in = getClass().getResourceAsStream("/state/changed-rows-v1.bin")) {
      rows.addFrom(new DataInputDeserializer(in.readAllBytes()));
    }

    assertThat(rows.files()).containsExactly("s3://lake/a.parquet");
    assertThat(rows.in("s3://lake/a.parquet").toArray()).containsExactly(1, 5);
  }
}
