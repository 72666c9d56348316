package dev.frazil.flink.sink.internal.keys;

import static org.apache.iceberg.expressions.Expressions.and;
import static org.apache.iceberg.expressions.Expressions.equal;
import static org.apache.iceberg.expressions.Expressions.greaterThanOrEqual;
import static org.apache.iceberg.expressions.Expressions.lessThanOrEqual;
import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.engine.batch.Batch;
import dev.frazil.flink.internal.rows.BatchAppender;
import dev.frazil.flink.internal.types.FlinkTypes;
import dev.frazil.flink.sink.internal.disk.LocalDisk;
import dev.frazil.flink.sink.internal.disk.MappedFile;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.StringData;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeyIndexTest {
  private static final LocalDisk DISK = LocalDisk.ofThisJvm();

  /** Groups of four keys share a hash: one without bytes, and three with. */
  private static Keys key(int number) {
    Keys keys = new Keys();
    byte[] bytes =
        number % 4 == 0 ? new byte[0] : ("key " + number).getBytes(StandardCharsets.UTF_8);
    keys.add(number / 4 * 0x9E3779B97F4A7C15L, bytes, 0, bytes.length);
    return keys;
  }

  @ParameterizedTest
  @ValueSource(ints = {3000, 40_000})
  void itIsAMapOfListsThroughCollisionsGrowthAndDeletes(int distinctKeys) throws IOException {
    Random random = new Random(distinctKeys);
    Map<Integer, Set<Long>> model = new HashMap<>();
    BitSet gone = new BitSet();
    try (KeyIndex index = new KeyIndex(DISK, gone::get)) {
      for (int step = 0; step < 400_000; step++) {
        int number = random.nextInt(distinctKeys);
        Keys keys = key(number);
        long address = RowAddress.of(1 + step / 10_000, step);
        if (step % 30_000 == 29_999) {
          gone.set(step / 10_000);
        }
        index.prepare(keys);
        Set<Long> rows = model.computeIfAbsent(number, absent -> new HashSet<>());
        int action = random.nextInt(3);
        if (action == 0) {
          index.add(keys, 0, address);
        } else {
          Set<Long> former = new HashSet<>();
          index.replace(keys, 0, action == 1 ? address : RowAddress.NONE, former::add);
          former.removeIf(row -> gone.get(RowAddress.file(row)));
          rows.removeIf(row -> gone.get(RowAddress.file(row)));
          if (!former.equals(rows)) {
            throw new AssertionError(
                "At step %d key %d had %s, not %s".formatted(step, number, former, rows));
          }
          rows.clear();
        }
        if (action != 2) {
          rows.add(address);
        }
      }
      assertThat(index.bytes())
          .as("the room, which garbage must not fill")
          .isLessThan(1_500_000L + 200L * distinctKeys);
    }
  }

  @Test
  void theKeysOfDroppedFilesDoNotPileUp() throws IOException {
    BitSet gone = new BitSet();
    try (KeyIndex index = new KeyIndex(DISK, gone::get)) {
      for (int number = 0; number < 100_000; number++) {
        gone.set(number / 1000);
        index.prepare(key(number));
        index.add(key(number), 0, RowAddress.of(1 + number / 1000, number));
      }
      assertThat(index.size()).isBetween(1000L, 4000L);
    }
  }

  @Test
  void bytesSpanTheSegmentsOfAMapping() throws IOException {
    byte[] bytes = "on both sides of the border".getBytes(StandardCharsets.UTF_8);
    byte[] read = new byte[bytes.length];
    try (MappedFile file = MappedFile.create(DISK, 64)) {
      file.putLong(56, 7);
      file.growTo((1 << 27) + 64);
      file.put((1 << 27) - 8, bytes, 0, bytes.length);
      file.get((1 << 27) - 8, read, read.length);
      assertThat(read).isEqualTo(bytes);
      assertThat(file.getLong(56)).isEqualTo(7);

      long[] longs = new long[4];
      file.putLong((1 << 27) - 16, 1);
      file.putLong((1 << 27) + 8, 2);
      file.clear((1 << 27) - 8, 16);
      file.getLongs((1 << 27) - 16, longs, longs.length);
      assertThat(longs).containsExactly(1, 0, 0, 2);
    }
  }

  private static List<Object> encoded(List<Type> types, Object... values) {
    Schema schema =
        new Schema(
            IntStream.range(0, types.size())
                .mapToObj(id -> Types.NestedField.optional(id + 1, "c" + id, types.get(id)))
                .toList());
    BatchAppender row = BatchAppender.of(FlinkTypes.toFlink(schema), new Batch(schema, 1));
    row.append(GenericRowData.of(values));
    Keys keys =
        new KeyEncoder(schema, IntStream.rangeClosed(1, types.size()).boxed().toList())
            .encode(row.batch());
    return List.of(keys.hash(0), HexFormat.of().formatHex(keys.bytes(), 0, keys.length(0)));
  }

  @Test
  void aWidenedColumnHasTheSameKeys() {
    assertThat(encoded(List.of(Types.IntegerType.get()), -5))
        .isEqualTo(encoded(List.of(Types.LongType.get()), -5L));
    for (String text : List.of("-0.01", "0", "1.28", "-9999999999999999.99")) {
      BigDecimal value = new BigDecimal(text);
      assertThat(
              encoded(
                  List.of(Types.DecimalType.of(18, 2), Types.IntegerType.get()),
                  DecimalData.fromBigDecimal(value, 18, 2),
                  1))
          .isEqualTo(
              encoded(
                  List.of(Types.DecimalType.of(38, 2), Types.LongType.get()),
                  DecimalData.fromBigDecimal(value, 38, 2),
                  1L));
    }
  }

  @Test
  void theRangeOfKeysBoundsEachColumnThatHasNoNull() {
    Schema schema =
        new Schema(
            Types.NestedField.optional(1, "id", Types.LongType.get()),
            Types.NestedField.optional(2, "note", Types.StringType.get()),
            Types.NestedField.optional(3, "name", Types.StringType.get()),
            Types.NestedField.optional(4, "day", Types.DateType.get()));
    BatchAppender rows = BatchAppender.of(FlinkTypes.toFlink(schema), new Batch(schema, 2));
    rows.append(GenericRowData.of(Long.MAX_VALUE, null, StringData.fromString("é"), 7));
    rows.append(GenericRowData.of(-3L, StringData.fromString("n"), StringData.fromString("z"), 7));
    Expression ids = and(greaterThanOrEqual("id", -3L), lessThanOrEqual("id", Long.MAX_VALUE));
    Map.of(
            List.of(1),
            ids,
            List.of(1, 2, 3, 4),
            and(
                ids,
                and(greaterThanOrEqual("name", "z"), lessThanOrEqual("name", "é")),
                equal("day", 7)))
        .forEach(
            (fields, expected) -> {
              KeyRange range = new KeyRange(fields);
              range.add(new KeyEncoder(schema, fields).encode(rows.batch()));
              assertThat(range.filter(schema)).hasToString(expected.toString());
            });
  }

  @Test
  void differentKeysHaveDifferentBytes() {
    List<StringData> parts =
        new ArrayList<>(
            List.of("", "\0", "a", "aa", "\1", "\2").stream().map(StringData::fromString).toList());
    parts.add(null);
    List<Type> types = List.of(Types.StringType.get(), Types.StringType.get());
    assertThat(
            parts.stream()
                .flatMap(
                    first -> parts.stream().map(second -> encoded(types, first, second).get(1))))
        .doesNotHaveDuplicates();
    assertThat(encoded(List.of(Types.LongType.get()), 0L))
        .isNotEqualTo(encoded(List.of(Types.LongType.get()), (Object) null));
  }
}
