package dev.frazil.flink.source.internal.scan;

import dev.frazil.flink.internal.options.Options;
import dev.frazil.flink.internal.options.ReadOptions;
import java.io.Serializable;
import java.util.Comparator;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/**
 * The order that a user wants files read in, if any.
 *
 * @param comparator is serializable
 * @param allStatistics whether the comparator sees the statistics of columns
 */
public record FileOrder(
    @Nullable WatermarkColumn watermark,
    @Nullable Comparator<DataFile> comparator,
    boolean allStatistics)
    implements Serializable {

  public FileOrder {
    if (watermark != null && comparator != null) {
      throw new IllegalArgumentException(
          "Option %s orders the splits itself. Remove it, or the split comparator."
              .formatted(ReadOptions.WATERMARK_COLUMN.key()));
    }
  }

  public static FileOrder of(
      Schema schema, Options options, @Nullable Comparator<DataFile> comparator) {
    return new FileOrder(
        WatermarkColumn.of(schema, options),
        comparator,
        options.get(ReadOptions.INCLUDE_COLUMN_STATS));
  }

  public boolean isAny() {
    return watermark == null && comparator == null;
  }
}
