package dev.frazil.flink.source.internal.scan;

import dev.frazil.flink.internal.options.Options;
import dev.frazil.flink.internal.options.ReadOptions;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** The column whose lower bounds give the order of files, and watermarks. */
public record WatermarkColumn(int fieldId, String name, TimeUnit unit) implements Serializable {
  static @Nullable WatermarkColumn of(Schema schema, Options options) {
    String name = options.find(ReadOptions.WATERMARK_COLUMN).orElse(null);
    if (name == null) {
      return null;
    }
    Types.NestedField field =
        options.get(ReadOptions.CASE_SENSITIVE)
            ? schema.findField(name)
            : schema.caseInsensitiveFindField(name);
    if (field == null) {
      throw new IllegalArgumentException(
          "Option %s names no column: '%s'. The columns are %s"
              .formatted(
                  ReadOptions.WATERMARK_COLUMN.key(),
                  name,
                  schema.columns().stream().map(Types.NestedField::name).toList()));
    }
    return new WatermarkColumn(field.fieldId(), name, unit(name, field.type(), options));
  }

  private static TimeUnit unit(String name, Type type, Options options) {
    return switch (type.typeId()) {
      case TIMESTAMP -> TimeUnit.MICROSECONDS;
      case TIMESTAMP_NANO -> TimeUnit.NANOSECONDS;
      case LONG -> options.get(ReadOptions.WATERMARK_UNIT);
      default ->
          throw new IllegalArgumentException(
              "Option %s needs a timestamp or a long, but column '%s' has the type %s"
                  .formatted(ReadOptions.WATERMARK_COLUMN.key(), name, type));
    };
  }

  /** Returns a time that no row of a file lies before, or null if the file's statistics lack it. */
  public @Nullable Long earliestMillis(DataFile file) {
    Map<Integer, ByteBuffer> bounds = file.lowerBounds();
    Long least =
        bounds == null
            ? null
            : Conversions.fromByteBuffer(Types.LongType.get(), bounds.get(fieldId));
    if (least == null) {
      return null;
    }
    long perMilli = unit.convert(1, TimeUnit.MILLISECONDS);
    return perMilli > 0 ? Math.floorDiv(least, perMilli) : unit.toMillis(least);
  }
}
