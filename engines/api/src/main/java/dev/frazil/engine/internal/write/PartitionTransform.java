package dev.frazil.engine.internal.write;

import dev.frazil.engine.batch.Batch;
import dev.frazil.engine.batch.BytesVector;
import dev.frazil.engine.batch.IntVector;
import dev.frazil.engine.batch.LongVector;
import dev.frazil.engine.batch.Vector;
import dev.frazil.engine.internal.FieldPath;
import dev.frazil.engine.internal.VectorValues;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.Schema;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.transforms.UnknownTransform;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/**
 * One partition field's value for a row. Iceberg's transform decides; it boxes and may build dates,
 * so its answers for recent source values are remembered.
 */
final class PartitionTransform {
  private static final int CACHE_SLOTS = 4096;
  private static final int MAX_CACHED_BYTES = 64;
  private static final Set<String> TIME_TRANSFORMS = Set.of("year", "month", "day", "hour");

  private final FieldPath path;
  private final Type sourceType;
  private final Function<Object, Object> transform;
  private final long unitsPerKey;
  private final @Nullable Object[] cachedValues = new Object[CACHE_SLOTS];
  private final long[] cachedNumbers = new long[CACHE_SLOTS];
  private final byte[][] cachedBytes = new byte[CACHE_SLOTS][];

  @SuppressWarnings("unchecked")
  PartitionTransform(Schema schema, PartitionField field) {
    if (field.transform() instanceof UnknownTransform
        || schema.findField(field.sourceId()) == null) {
      throw new IllegalArgumentException(
          "Cannot compute partition field %s: its transform is unknown, or its source is not among the written columns"
              .formatted(field));
    }
    this.path = FieldPath.of(schema, field.sourceId());
    this.sourceType = schema.findType(field.sourceId());
    this.transform = ((Transform<Object, Object>) field.transform()).bind(sourceType);
    this.unitsPerKey =
        TIME_TRANSFORMS.contains(field.transform().toString()) ? unitsPerHour(sourceType) : 1;
  }

  private static long unitsPerHour(Type type) {
    return switch (type.typeId()) {
      case TIMESTAMP -> TimeUnit.HOURS.toMicros(1);
      case TIMESTAMP_NANO -> TimeUnit.HOURS.toNanos(1);
      default -> 1;
    };
  }

  @Nullable Object of(Batch batch, int row) {
    if (path.nullDepth(batch, row) != FieldPath.NOT_NULL) {
      return null;
    }
    Vector vector = path.vector(batch);
    if (vector instanceof IntVector ints) {
      return ofNumber(ints.values()[row], vector, row);
    } else if (vector instanceof LongVector longs) {
      // Before 1970 Iceberg's hours are not exactly a floor, so only equal values share an answer.
      long value = longs.values()[row];
      return ofNumber(value > 0 && unitsPerKey > 1 ? value / unitsPerKey : value, vector, row);
    } else if (vector instanceof BytesVector bytes && bytes.lengths()[row] <= MAX_CACHED_BYTES) {
      return ofBytes(bytes, row);
    }
    return compute(vector, row);
  }

  private Object ofNumber(long key, Vector vector, int row) {
    int slot = slot(key);
    Object value = cachedValues[slot];
    if (value == null || cachedNumbers[slot] != key) {
      value = compute(vector, row);
      cachedValues[slot] = value;
      cachedNumbers[slot] = key;
    }
    return value;
  }

  private Object ofBytes(BytesVector vector, int row) {
    byte[] data = vector.data();
    int from = vector.starts()[row];
    int to = from + vector.lengths()[row];
    long hash = 0;
    for (int index = from; index < to; index++) {
      hash = 31 * hash + data[index];
    }
    int slot = slot(hash);
    Object value = cachedValues[slot];
    byte[] key = cachedBytes[slot];
    if (value == null || !Arrays.equals(key, 0, key.length, data, from, to)) {
      value = compute(vector, row);
      cachedValues[slot] = value;
      cachedBytes[slot] = Arrays.copyOfRange(data, from, to);
    }
    return value;
  }

  private static int slot(long key) {
    return (int) ((key * 0x9E3779B97F4A7C15L) >>> Long.numberOfLeadingZeros(CACHE_SLOTS - 1));
  }

  private Object compute(Vector vector, int row) {
    return transform.apply(VectorValues.get(vector, sourceType, row));
  }
}
