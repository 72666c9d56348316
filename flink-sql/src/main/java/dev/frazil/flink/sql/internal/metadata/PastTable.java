package dev.frazil.flink.sql.internal.metadata;

import dev.frazil.flink.internal.options.Option;
import dev.frazil.flink.internal.options.ReadOptions;
import dev.frazil.flink.source.internal.scan.SnapshotName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.util.SnapshotUtil;

/** A table with the schema of one snapshot, and with properties that make a read choose it. */
final class PastTable extends BaseTable {
  static final String SUFFIX = "snapshot_id_";

  private static final long serialVersionUID = 1L;
  private static final Pattern SUFFIX_WITH_ID =
      Pattern.compile(SUFFIX + "(-?\\d+)", Pattern.CASE_INSENSITIVE);
  private static final List<Option<?>> OTHER_CHOICES =
      List.of(
          ReadOptions.AS_OF_TIMESTAMP,
          ReadOptions.TAG,
          ReadOptions.BRANCH,
          ReadOptions.START_SNAPSHOT_ID,
          ReadOptions.START_TAG,
          ReadOptions.START_SNAPSHOT_TIMESTAMP,
          ReadOptions.END_SNAPSHOT_ID,
          ReadOptions.END_TAG);

  private final long snapshotId;
  private final Schema schema;

  PastTable(Table table, long snapshotId) {
    super(((HasTableOperations) table).operations(), table.name());
    new SnapshotName.Id(snapshotId).resolve(table);
    this.snapshotId = snapshotId;
    this.schema = SnapshotUtil.schemaFor(table, snapshotId);
  }

  static Optional<Long> snapshotIdIn(String suffix) {
    Matcher matcher = SUFFIX_WITH_ID.matcher(suffix);
    try {
      return matcher.matches() ? Optional.of(Long.valueOf(matcher.group(1))) : Optional.empty();
    } catch (NumberFormatException tooLong) {
      return Optional.empty();
    }
  }

  @Override
  public Schema schema() {
    return schema;
  }

  @Override
  public Map<String, String> properties() {
    Map<String, String> properties = new HashMap<>(super.properties());
    OTHER_CHOICES.forEach(option -> properties.remove(option.key()));
    properties.put(ReadOptions.SNAPSHOT_ID.key(), String.valueOf(snapshotId));
    properties.put(ReadOptions.STREAMING.key(), "false");
    return properties;
  }
}
