package dev.frazil.benchmarks.driver.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.frazil.benchmarks.checksum.Checksum;
import dev.frazil.benchmarks.checksum.RowHash;
import java.math.BigDecimal;
import java.time.LocalDate;
import org.apache.iceberg.data.Record;
import org.jspecify.annotations.Nullable;

/** The checksum of records as they are generated, which no reader or writer has touched. */
final class RecordChecksum {
  private long rows;
  private long sum;

  void add(Record record) {
    long hash = RowHash.SEED;
    for (int i = 0; i < record.size(); i++) {
      hash = addValue(hash, record.get(i));
    }
    rows++;
    sum += RowHash.finish(hash);
  }

  Checksum total() {
    return new Checksum(rows, sum);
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
    }
    throw new IllegalArgumentException("The checksum does not cover " + value.getClass());
  }
}
