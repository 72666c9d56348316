package dev.frazil.benchmarks.checksum;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import org.apache.flink.core.memory.MemorySegment;
import org.apache.flink.core.memory.MemorySegmentFactory;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.binary.BinaryStringData;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.flink.table.types.logical.BigIntType;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.logical.IntType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.VarCharType;
import org.junit.jupiter.api.Test;

class RowDataHasherTest {
  private static final RowType TYPE =
      RowType.of(new IntType(), new DecimalType(15, 2), VarCharType.STRING_TYPE, new BigIntType());
  private final RowDataHasher hasher = new RowDataHasher(TYPE);

  @Test
  void everyFieldAndEveryNullCounts() {
    List<GenericRowData> rows =
        new ArrayList<>(
            List.of(row(0, 0, "", 0), row(1, 0, "", 0), row(0, 1, "", 0), row(0, 0, "", 1)));
    for (int field = 0; field < TYPE.getFieldCount(); field++) {
      GenericRowData row = row(0, 0, "", 0);
      row.setField(field, null);
      rows.add(row);
    }
    assertThat(rows.stream().map(hasher::hash)).doesNotHaveDuplicates();
  }

  @Test
  void everyByteAndTheLengthOfAStringCount() {
    List<Long> hashes = new ArrayList<>();
    for (int length = 0; length <= 40; length++) {
      String blank = "\0".repeat(length);
      hashes.add(hasher.hash(row(0, 0, blank, 0)));
      for (int i = 0; i < length; i++) {
        hashes.add(
            hasher.hash(row(0, 0, new StringBuilder(blank).replace(i, i + 1, "a").toString(), 0)));
      }
    }
    assertThat(hashes).doesNotHaveDuplicates();
  }

  @Test
  void theSumChangesWhenRowsTradeValues() {
    for (int value = 1; value < 1_000; value++) {
      assertThat(hasher.hash(row(1, 0, "", 0)) + hasher.hash(row(2, 0, "", value)))
          .isNotEqualTo(hasher.hash(row(1, 0, "", value)) + hasher.hash(row(2, 0, "", 0)));
    }
  }

  @Test
  void theFormOfARowDoesNotCount() {
    for (String text : List.of("é", "seven77", "eight888", "a longer text, ünïcode too")) {
      GenericRowData row = row(-1, -2, text, -3);
      assertThat(hasher.hash(new RowDataSerializer(TYPE).toBinaryRow(row)))
          .isEqualTo(hasher.hash(row));
    }
    MemorySegment[] halves = {
      MemorySegmentFactory.wrap(new byte[] {0, 'a'}), MemorySegmentFactory.wrap(new byte[] {'b', 0})
    };
    GenericRowData split = row(0, 0, "", 0);
    split.setField(2, BinaryStringData.fromAddress(halves, 1, 2));
    assertThat(hasher.hash(split)).isEqualTo(hasher.hash(row(0, 0, "ab", 0)));
  }

  @Test
  void refusesATypeThatItWouldNotReadInFull() {
    assertThatThrownBy(() -> new RowDataHasher(RowType.of(new DecimalType(38, 2))))
        .hasMessageContaining("DECIMAL(38, 2)");
  }

  private static GenericRowData row(int first, long cents, String text, long last) {
    return GenericRowData.of(
        first, DecimalData.fromUnscaledLong(cents, 15, 2), StringData.fromString(text), last);
  }
}
