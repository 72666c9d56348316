package dev.frazil.vectorized.internal.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.frazil.vectorized.internal.write.column.Decimals;
import dev.frazil.vectorized.internal.write.column.Leaf;
import dev.frazil.vectorized.internal.write.column.ValueStats;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.MetricsModes;
import org.apache.iceberg.MetricsModes.MetricsMode;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.BinaryUtil;
import org.apache.iceberg.util.UnicodeUtil;
import org.jspecify.annotations.Nullable;

/** Makes a manifest entry's metrics from the statistics that were kept while writing. */
final class IcebergMetrics {
  private final ParquetSchema schema;
  private final MetricsMode[] modes;

  IcebergMetrics(ParquetSchema schema, MetricsConfig config) {
    this.schema = schema;
    this.modes =
        schema.leaves().stream()
            .map(leaf -> config.columnMode(leaf.name()))
            .toArray(MetricsMode[]::new);
  }

  Metrics of(long rows, ValueStats[] stats, long[] columnBytes) {
    Map<Integer, Long> sizes = new HashMap<>();
    Map<Integer, Long> values = new HashMap<>();
    Map<Integer, Long> nulls = new HashMap<>();
    Map<Integer, Long> nans = new HashMap<>();
    Map<Integer, ByteBuffer> lower = new HashMap<>();
    Map<Integer, ByteBuffer> upper = new HashMap<>();
    Map<Integer, Type> types = new HashMap<>();
    for (int index = 0; index < stats.length; index++) {
      Leaf leaf = schema.leaves().get(index);
      if (modes[index] instanceof MetricsModes.None) {
        continue;
      }
      // Only a variant's two parts have no id.
      boolean isField = leaf.element().isSetField_id();
      if (isField) {
        sizes.put(leaf.element().getField_id(), columnBytes[index]);
      }
      Integer id = schema.countedFieldId(index);
      if (id < 0) {
        continue;
      }
      values.put(id, stats[index].values());
      nulls.put(id, stats[index].nulls());
      if (leaf.type() instanceof Types.FloatType || leaf.type() instanceof Types.DoubleType) {
        nans.put(id, stats[index].nans());
      }
      byte[] min = stats[index].min();
      byte[] max = stats[index].max();
      boolean wantsBounds = isField && !(modes[index] instanceof MetricsModes.Counts);
      if (wantsBounds && min != null && max != null && stats[index].hasAgreedOrder()) {
        int length =
            modes[index] instanceof MetricsModes.Truncate mode ? mode.length() : Integer.MAX_VALUE;
        types.put(id, leaf.type());
        lower.compute(id, (key, none) -> lowerBound(leaf, min, length));
        upper.compute(id, (key, none) -> upperBound(leaf, max, length));
      }
    }
    return new Metrics(rows, sizes, values, nulls, nans, lower, upper, types);
  }

  private static @Nullable ByteBuffer lowerBound(Leaf leaf, byte[] min, int length) {
    return switch (leaf.type().typeId()) {
      case STRING -> text(min, value -> UnicodeUtil.truncateStringMin(value, length));
      case BINARY -> BinaryUtil.truncateBinaryMin(ByteBuffer.wrap(min), length);
      default -> exact(leaf, min);
    };
  }

  private static @Nullable ByteBuffer upperBound(Leaf leaf, byte[] max, int length) {
    return switch (leaf.type().typeId()) {
      case STRING -> text(max, value -> UnicodeUtil.truncateStringMax(value, length));
      case BINARY -> BinaryUtil.truncateBinaryMax(ByteBuffer.wrap(max), length);
      default -> exact(leaf, max);
    };
  }

  /** Returns no bound for bytes that are not UTF-8, since decoding them changes how they sort. */
  private static @Nullable ByteBuffer text(byte[] bytes, UnaryOperator<String> truncate) {
    String value = new String(bytes, UTF_8);
    String bound = Arrays.equals(value.getBytes(UTF_8), bytes) ? truncate.apply(value) : null;
    return bound == null ? null : ByteBuffer.wrap(bound.getBytes(UTF_8));
  }

  /** Iceberg serializes a single value as Parquet's PLAIN does, but for decimals. */
  private static ByteBuffer exact(Leaf leaf, byte[] plain) {
    return ByteBuffer.wrap(
        leaf.type() instanceof Types.DecimalType
            ? Decimals.unscaled(leaf, plain).toByteArray()
            : plain);
  }
}
