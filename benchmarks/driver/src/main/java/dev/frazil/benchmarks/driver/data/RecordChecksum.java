package dev.frazil.benchmarks.driver.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.frazil.benchmarks.checksum.Checksum;
import dev.frazil.benchmarks.checksum.RowHash;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.iceberg.data.Record;
import org.jspecify.annotations.Nullable;

/** The checksum of records as they are generated, which no reader or writer has touched. */
final class RecordChecksum {
  private long rows;
  private long sum;

  void add(Record record) {
    rows++;
    sum += hash(record);
  }

  Checksum total() {
    return new Checksum(rows, sum);
  }

  private static long hash(Record record) {
    return hash(IntStream.range(0, record.size()).mapToObj(record::get).toList());
  }

  private static long hash(List<?> values) {
    long hash = RowHash.SEED;
    for (Object value : values) {
      hash = addValue(hash, value);
    }
    return RowHash.finish(hash);
  }

  private static long addValue(long hash, @Nullable Object value) {
    if (value == null) {
      return RowHash.addNull(hash);
    } else if (value instanceof Long || value instanceof Integer) {
      return RowHash.add(hash, ((Number) value).longValue());
    } else if (value instanceof BigDecimal decimal) {
      return RowHash.add(hash, decimal.unscaledValue().longValueExact());
    } else if (value instanceof LocalDate date) {
      return RowHash.add(hash, date.toEpochDay());
    } else if (value instanceof String text) {
      byte[] bytes = text.getBytes(UTF_8);
      return RowHash.add(hash, bytes, 0, bytes.length);
    } else if (value instanceof Record struct) {
      return RowHash.add(hash, hash(struct));
    } else if (value instanceof List<?> list) {
      return RowHash.add(hash, hash(list));
    } else if (value instanceof Map<?, ?> map) {
      return RowHash.add(
          hash,
          map.entrySet().stream()
              .mapToLong(entry -> hash(Arrays.asList(entry.getKey(), entry.getValue())))
              .sum());
    }
    throw new IllegalArgumentException("The checksum does not cover " + value.getClass());
  }
}
