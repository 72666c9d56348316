package dev.frazil.flink.sink.internal.upsert;

import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.engine.batch.Batch;
import dev.frazil.flink.internal.rows.BatchAppender;
import dev.frazil.flink.internal.types.FlinkTypes;
import dev.frazil.flink.sink.internal.disk.LocalDisk;
import dev.frazil.flink.sink.internal.keys.KeyEncoder;
import dev.frazil.flink.sink.internal.keys.KeyIndex;
import dev.frazil.flink.sink.internal.keys.Keys;
import dev.frazil.flink.sink.internal.keys.RowAddress;
import dev.frazil.flink.sink.testing.Accounts;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BulkLoadTest {
  private static final int KEYS = 100_000;

  private final BatchAppender row =
      BatchAppender.of(FlinkTypes.toFlink(Accounts.SCHEMA), new Batch(Accounts.SCHEMA, 1));

  private Keys key(KeyEncoder encoder, int id) {
    row.reset();
    row.append(
        Accounts.change("+I " + id + " " + id + (id % 10_000 == 0 ? "x".repeat(20_000) : "")));
    return encoder.encode(row.batch());
  }

  /** Field 1 is a number. Field 2 is text, some of which is longer than a block. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void spilledAndBufferedRowsJoinThoseThatTheIndexHas(int field) throws IOException {
    KeyEncoder encoder = new KeyEncoder(Accounts.SCHEMA, List.of(field));
    try (KeyIndex index = new KeyIndex(LocalDisk.ofThisJvm(), file -> false)) {
      load(index, encoder, 0, KEYS / 100, 1);
      load(index, encoder, 2 * KEYS, KEYS, 2, 3);

      assertThat(index.size()).isEqualTo(KEYS);
      for (int id = 0; id < KEYS; id++) {
        List<Long> rows = takeRows(index, key(encoder, id));
        List<Long> inEachFile =
            List.of(RowAddress.of(1, id), RowAddress.of(2, id), RowAddress.of(3, id));
        assertThat(rows).isEqualTo(inEachFile.subList(id < KEYS / 100 ? 0 : 1, 3));
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "1, 1", "1, 70000", "1, 160000", "1, 200000", "1, 1000000",
    "2, 1", "2, 70000", "2, 160000", "2, 200000", "2, 1000000"
  })
  void anEmptyIndexGetsAllRowsWhateverWasExpected(int field, long expectedRows) throws IOException {
    KeyEncoder encoder = new KeyEncoder(Accounts.SCHEMA, List.of(field));
    try (KeyIndex index = new KeyIndex(LocalDisk.ofThisJvm(), file -> false)) {
      load(index, encoder, expectedRows, KEYS, 1, 2);

      assertThat(index.size()).isEqualTo(KEYS);
      for (int id = 0; id < KEYS; id++) {
        assertThat(takeRows(index, key(encoder, id)))
            .isEqualTo(List.of(RowAddress.of(1, id), RowAddress.of(2, id)));
      }
      assertThat(index.size()).isZero();
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void aLoadThatIsGivenUpLeavesNothingBehind(int field) throws IOException {
    KeyEncoder encoder = new KeyEncoder(Accounts.SCHEMA, List.of(field));
    try (KeyIndex index = new KeyIndex(LocalDisk.ofThisJvm(), file -> false)) {
      long emptyBytes = index.bytes();
      try (BulkLoad rows = new BulkLoad(index, LocalDisk.ofThisJvm())) {
        rows.expect(1000);
        for (int id = 0; id < 1000; id++) {
          rows.add(key(encoder, id), 0, RowAddress.of(1, id));
        }
      }
      assertThat(index.bytes()).isEqualTo(emptyBytes);

      load(index, encoder, 1000, 1000, 2);

      for (int id = 0; id < 1000; id++) {
        assertThat(takeRows(index, key(encoder, id))).containsExactly(RowAddress.of(2, id));
      }
    }
  }

  private static List<Long> takeRows(KeyIndex index, Keys key) throws IOException {
    List<Long> rows = new ArrayList<>();
    index.replace(key, 0, RowAddress.NONE, rows::add);
    rows.sort(null);
    return rows;
  }

  private void load(KeyIndex index, KeyEncoder encoder, long expectedRows, int keys, int... files)
      throws IOException {
    try (BulkLoad rows = new BulkLoad(index, LocalDisk.ofThisJvm())) {
      rows.expect(expectedRows);
      for (int file : files) {
        for (int id = 0; id < keys; id++) {
          rows.add(key(encoder, id), 0, RowAddress.of(file, id));
        }
      }
      rows.finish();
    }
  }
}
