package dev.frazil.flink.sql.internal.source;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.TimestampData;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ContentFileUtil;
import org.apache.iceberg.util.DateTimeUtil;
import org.jspecify.annotations.Nullable;

/** An aggregate that is built from the metrics of files instead of from their rows. */
sealed interface FileAggregate {
  /** Takes a file in, and returns false if its metrics do not give its share exactly. */
  boolean add(FileScanTask task);

  /** Returns the value in Flink's internal form. */
  @Nullable Object result();

  private static <T> @Nullable T metric(@Nullable Map<Integer, T> metrics, int fieldId) {
    return metrics == null ? null : metrics.get(fieldId);
  }

  /** Returns how many of a file's values are not null, if that is known. */
  private static @Nullable Long valuesIn(FileScanTask task, int fieldId) {
    DataFile file = task.file();
    Long values = metric(file.valueCounts(), fieldId);
    Long nulls = metric(file.nullValueCounts(), fieldId);
    boolean exact = task.deletes().isEmpty() && file.format() == FileFormat.PARQUET;
    return exact && values != null && nulls != null && nulls >= 0 && values == file.recordCount()
        ? values - nulls
        : null;
  }

  /** {@code COUNT(*)}. */
  final class CountRows implements FileAggregate {
    private long rows;

    @Override
    public boolean add(FileScanTask task) {
      // A deletion vector names each row once. Other delete files may repeat or miss.
      List<DeleteFile> deletes = task.deletes();
      rows += task.file().recordCount() - deletes.stream().mapToLong(DeleteFile::recordCount).sum();
      return task.file().recordCount() >= 0 && deletes.stream().allMatch(ContentFileUtil::isDV);
    }

    @Override
    public Object result() {
      return rows;
    }
  }

  /** {@code COUNT(column)}. */
  final class CountValues implements FileAggregate {
    private final int fieldId;
    private long count;

    CountValues(int fieldId) {
      this.fieldId = fieldId;
    }

    @Override
    public boolean add(FileScanTask task) {
      Long values = valuesIn(task, fieldId);
      if (values == null) {
        return false;
      }
      count += values;
      return true;
    }

    @Override
    public Object result() {
      return count;
    }
  }

  /** {@code MIN} or {@code MAX}. */
  final class Extreme implements FileAggregate {
    private final Types.NestedField field;
    private final boolean isMax;
    private final Comparator<Object> order;
    private @Nullable Object best;

    Extreme(Types.NestedField field, boolean isMax) {
      Comparator<Object> ascending = Comparators.forType(field.type().asPrimitiveType());
      this.field = field;
      this.isMax = isMax;
      this.order = isMax ? ascending : ascending.reversed();
    }

    /** The bounds of strings and bytes are cut short, and those of floats leave NaN out. */
    static boolean hasExactBounds(Type type) {
      return switch (type.typeId()) {
        case BOOLEAN, INTEGER, LONG, DECIMAL, DATE, TIMESTAMP, TIMESTAMP_NANO -> true;
        default -> false;
      };
    }

    @Override
    public boolean add(FileScanTask task) {
      Long values = valuesIn(task, field.fieldId());
      if (values == null) {
        return false;
      }
      ByteBuffer bound =
          metric(isMax ? task.file().upperBounds() : task.file().lowerBounds(), field.fieldId());
      if (values == 0 || bound == null) {
        return values == 0;
      }
      // A column that was promoted from date has its old bounds in days.
      if (isTimestamp() && bound.remaining() != Long.BYTES) {
        return false;
      }
      Object value = Conversions.fromByteBuffer(field.type(), bound);
      if (best == null || order.compare(value, best) > 0) {
        best = value;
      }
      return true;
    }

    @Override
    public @Nullable Object result() {
      if (best instanceof BigDecimal number && field.type() instanceof Types.DecimalType type) {
        return DecimalData.fromBigDecimal(number, type.precision(), type.scale());
      }
      if (best instanceof Long ticks && isTimestamp()) {
        return TimestampData.fromLocalDateTime(
            field.type() instanceof Types.TimestampType
                ? DateTimeUtil.timestampFromMicros(ticks)
                : DateTimeUtil.timestampFromNanos(ticks));
      }
      return best;
    }

    private boolean isTimestamp() {
      return field.type() instanceof Types.TimestampType
          || field.type() instanceof Types.TimestampNanoType;
    }
  }
}
