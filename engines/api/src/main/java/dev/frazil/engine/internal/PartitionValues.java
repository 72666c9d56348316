package dev.frazil.engine.internal;

import java.nio.ByteBuffer;
import java.util.UUID;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.util.UUIDUtil;
import org.jspecify.annotations.Nullable;

/** Reads partition values, whose class follows the schema that their manifest was read with. */
public final class PartitionValues {
  private PartitionValues() {}

  /** Returns a value in Iceberg's internal representation of the type that is being read. */
  public static @Nullable Object valueAt(StructLike partition, int position, Type type) {
    Object value = partition.get(position, Object.class);
    if (value == null) {
      return null;
    }
    if (value instanceof byte[] bytes) {
      value = ByteBuffer.wrap(bytes);
    }
    return switch (type.typeId()) {
      case INTEGER, DATE -> Math.toIntExact(((Number) value).longValue());
      case LONG -> ((Number) value).longValue();
      case FLOAT -> ((Number) value).floatValue();
      case DOUBLE -> ((Number) value).doubleValue();
      case STRING -> value.toString();
      case UUID -> value instanceof UUID ? value : UUIDUtil.convert(((ByteBuffer) value).slice());
      case UNKNOWN -> null;
      default -> value;
    };
  }
}
