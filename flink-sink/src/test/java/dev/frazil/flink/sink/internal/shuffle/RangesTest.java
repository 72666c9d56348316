package dev.frazil.flink.sink.internal.shuffle;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.frazil.flink.internal.options.WriteOptions.StatisticsType;
import dev.frazil.flink.internal.types.FlinkTypes;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.StringData;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;

class RangesTest {
  private final SplittableRandom random = new SplittableRandom(7);

  /** Takes values in ascending order. A second column shows that the first one ends cleanly. */
  private static void checkOrder(Type type, Object... ascending) {
    Schema schema = new Schema(optional(1, "a", type), optional(2, "b", Types.IntegerType.get()));
    List<Object> values = new ArrayList<>(Arrays.asList(ascending));
    values.add(0, null);
    for (SortOrder order :
        List.of(
            SortOrder.builderFor(schema).asc("a").asc("b").build(),
            SortOrder.builderFor(schema).desc("a").asc("b").build())) {
      SortKeys keys = new SortKeys(FlinkTypes.toFlink(schema), order);
      List<String> encoded = new ArrayList<>();
      for (Object value : values) {
        encoded.add(keys.of(GenericRowData.of(value, Integer.MIN_VALUE)));
        encoded.add(keys.of(GenericRowData.of(value, Integer.MAX_VALUE)));
      }
      assertThat(encoded).as("%s by %s", type, order).isSorted().doesNotHaveDuplicates();
      Collections.reverse(values);
    }
  }

  @Test
  void keysCompareAsTheSortOrderDoes() {
    checkOrder(Types.BooleanType.get(), false, true);
    checkOrder(Types.LongType.get(), Long.MIN_VALUE, -1L, 0L, 255L, 256L, Long.MAX_VALUE);
    checkOrder(
        Types.DoubleType.get(), Double.NEGATIVE_INFINITY, -2.5, -0.0, 0.0, 1e300, Double.NaN);
    checkOrder(
        Types.StringType.get(),
        Stream.of("", "\0", "a", "a\0", "ab", "é", "😀").map(StringData::fromString).toArray());
    checkOrder(Types.BinaryType.get(), new byte[0], new byte[] {1}, new byte[] {-1});
    checkOrder(
        Types.DecimalType.of(38, 2),
        Stream.of("-1e35", "-0.01", "0", "1e17", "1e18", "1e35")
            .map(text -> DecimalData.fromBigDecimal(new BigDecimal(text), 38, 2))
            .toArray());
  }

  private KeyWeights observe(StatisticsType type, IntStream keys) {
    KeySampler sampler = new KeySampler(type, random);
    keys.forEach(key -> sampler.add("%06d".formatted(key)));
    return KeyWeights.fromBytes(sampler.weights().toBytes());
  }

  @Test
  void autoCountsFewKeysAndSamplesMany() {
    assertThat(observe(StatisticsType.AUTO, IntStream.range(0, 10_000)).exact()).isTrue();
    assertThat(observe(StatisticsType.MAP, IntStream.range(0, 10_001)).exact()).isTrue();
    assertThat(observe(StatisticsType.SKETCH, IntStream.range(0, 10)).exact()).isFalse();

    KeyWeights merged =
        KeyWeights.merge(
            List.of(
                observe(StatisticsType.AUTO, IntStream.range(0, 90_000)),
                observe(StatisticsType.AUTO, IntStream.range(90_000, 100_000))),
            1000);
    assertThat(merged.weights()).hasSizeLessThanOrEqualTo(1001);
    KeyRanges ranges = new KeyRanges(merged, 0);
    for (int key = 5000; key < 100_000; key += 10_000) {
      assertThat(ranges.position("%06d".formatted(key), random)).isCloseTo(key / 1e5, within(0.03));
    }
  }

  @Test
  void aHeavyOrUnseenKeySpreadsAndTheBaseWeightGivesRareKeysRoom() {
    KeyWeights weights =
        observe(
            StatisticsType.MAP,
            IntStream.concat(IntStream.range(0, 10), IntStream.generate(() -> 10).limit(990)));
    KeyRanges plain = new KeyRanges(weights, 0);
    for (String key : List.of("000010", "999999")) {
      assertThat(
              IntStream.range(0, 100).map(i -> (int) (plain.position(key, random) * 4)).distinct())
          .containsExactlyInAnyOrder(0, 1, 2, 3);
    }

    assertThat(plain.position("000009", random)).isBetween(0.009, 0.01);
    assertThat(new KeyRanges(weights, 0.1).position("000009", random)).isBetween(0.45, 0.51);
  }
}
