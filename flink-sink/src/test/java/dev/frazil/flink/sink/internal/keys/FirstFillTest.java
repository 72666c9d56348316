package dev.frazil.flink.sink.internal.keys;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.flink.sink.internal.disk.LocalDisk;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FirstFillTest {
  /** Groups of three keys share a hash: one without bytes, and two with. */
  private record Key(long hash, int variant) {
    Keys alone() {
      Keys keys = new Keys();
      byte[] bytes = variant == 0 ? new byte[0] : ("key " + variant).getBytes(UTF_8);
      keys.add(hash, bytes, 0, bytes.length);
      return keys;
    }
  }

  /**
   * More rows come than fit, so every region is as full as it may be and keys run over its end. The
   * sizes give one region, a last region of a few slots, and several.
   */
  @ParameterizedTest
  @ValueSource(ints = {100, 10_660, 21_310, 50_000})
  void eachRowThatWasTakenIsFoundUnderItsKey(int expectedRows) throws IOException {
    Random random = new Random(expectedRows);
    Map<Key, Set<Long>> model = new HashMap<>();
    List<Key> seen = new ArrayList<>();
    int refused = 0;
    try (KeyIndex index = new KeyIndex(LocalDisk.ofThisJvm(), file -> false)) {
      try (FirstFill fill = new FirstFill(index, expectedRows)) {
        for (int row = 0; row < 2 * expectedRows + 10_000; row++) {
          long hash = row % 4 == 3 ? seen.get(random.nextInt(row)).hash() : random.nextLong();
          Key key = new Key(hash, random.nextInt(3));
          seen.add(key);
          if (fill.offer(key.alone(), 0, RowAddress.of(1, row))) {
            model.computeIfAbsent(key, absent -> new HashSet<>()).add(RowAddress.of(1, row));
          } else {
            refused++;
          }
        }
        fill.finish();
      }

      assertThat(refused).isPositive();
      assertThat(index.size()).isEqualTo(model.size()).isGreaterThan(expectedRows);
      for (Map.Entry<Key, Set<Long>> entry : model.entrySet()) {
        Set<Long> rows = new HashSet<>();
        index.replace(entry.getKey().alone(), 0, RowAddress.NONE, rows::add);
        assertThat(rows).isEqualTo(entry.getValue());
      }
    }
  }
}
