package dev.frazil.flink.sql.internal.source;

import dev.frazil.flink.internal.options.Options;
import dev.frazil.flink.internal.options.ReadOptions;
import dev.frazil.flink.sql.internal.table.PlannedTable;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.catalog.WatermarkSpec;
import org.apache.flink.table.connector.ChangelogMode;

/** What a table's definition and options say about reading it as a stream. */
final class StreamSettings {
  private StreamSettings() {}

  static boolean isChangelog(PlannedTable source) {
    Options options = source.options();
    return options.get(ReadOptions.STREAMING)
        && options.get(ReadOptions.CHANGES) == ReadOptions.NonAppends.CHANGELOG;
  }

  /** A changelog has whole old rows, so Flink need not keep the table in state to find them. */
  static ChangelogMode changelogMode(PlannedTable source) {
    return isChangelog(source) ? ChangelogMode.all() : ChangelogMode.insertOnly();
  }

  /** Returns the column behind {@code SOURCE_WATERMARK()}: the option's, or else the clause's. */
  static String watermarkColumn(PlannedTable source) {
    if (isChangelog(source)) {
      throw new ValidationException(
          "A changelog of table %s retracts rows of any age, so its files give no SOURCE_WATERMARK(). Declare a watermark by an expression."
              .formatted(source.name()));
    }
    return source
        .options()
        .find(ReadOptions.WATERMARK_COLUMN)
        .or(
            () ->
                source.declared().getWatermarkSpecs().stream()
                    .map(WatermarkSpec::getRowtimeAttribute)
                    .filter(
                        name ->
                            source
                                .declared()
                                .getColumn(name)
                                .filter(Column::isPhysical)
                                .isPresent())
                    .findFirst())
        .orElseThrow(
            () ->
                new ValidationException(
                    "SOURCE_WATERMARK() of table %s is declared for a column that is not stored. Set '%s' to the stored column that it comes from."
                        .formatted(source.name(), ReadOptions.WATERMARK_COLUMN.key())));
  }
}
