package dev.frazil.flink.sql.internal.source;

import dev.frazil.flink.internal.types.FlinkTypes;
import dev.frazil.flink.sql.internal.change.AddressColumn;
import dev.frazil.flink.sql.internal.table.PlannedTable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.types.DataType;
import org.apache.iceberg.MetadataColumns;

/** Iceberg's metadata columns, as the keys of Flink's METADATA columns. */
public final class MetadataKeys {
  public static final List<String> ALL =
      List.of(
          MetadataColumns.FILE_PATH.name(),
          MetadataColumns.ROW_POSITION.name(),
          MetadataColumns.SPEC_ID.name(),
          MetadataColumns.PARTITION_COLUMN_NAME,
          MetadataColumns.ROW_ID.name(),
          MetadataColumns.LAST_UPDATED_SEQUENCE_NUMBER.name());

  private MetadataKeys() {}

  /** Leaves out keys that nothing asks for, since some specs have no partition type. */
  static Map<String, DataType> types(PlannedTable source) {
    Map<String, DataType> types = new LinkedHashMap<>();
    for (Column column : source.declared().getColumns()) {
      if (column instanceof Column.MetadataColumn metadata) {
        String key = metadata.getMetadataKey().orElse(metadata.getName());
        types.put(
            key,
            DataTypes.of(FlinkTypes.toFlink(MetadataColumns.metadataColumn(source.table(), key)))
                .nullable());
      }
    }
    AddressColumn.offer(types);
    return types;
  }
}
