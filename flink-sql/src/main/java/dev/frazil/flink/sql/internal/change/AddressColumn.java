package dev.frazil.flink.sql.internal.change;

import dev.frazil.flink.sql.internal.table.PlannedTable;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.types.DataType;
import org.apache.iceberg.MetadataColumns;

/** The metadata columns by which a DELETE or an UPDATE knows a row, in the order of its plan. */
public enum AddressColumn {
  ROW_ID(MetadataColumns.ROW_ID.name(), DataTypes.BIGINT()),
  FILE(MetadataColumns.FILE_PATH.name(), DataTypes.STRING()),
  POSITION(MetadataColumns.ROW_POSITION.name(), DataTypes.BIGINT());

  private final String key;

  @SuppressWarnings("ImmutableEnumChecker")
  private final DataType type;

  AddressColumn(String key, DataType type) {
    this.key = key;
    this.type = type;
  }

  /** Adds these columns to the metadata that a scan offers. */
  public static void offer(Map<String, DataType> readable) {
    for (AddressColumn column : values()) {
      readable.putIfAbsent(column.key, column.type);
    }
  }

  /**
   * Declares these columns on the table that a DELETE or an UPDATE changes, if it has others that
   * are not physical. Flink can add them itself, but drops a table's computed and metadata columns
   * from the plan as it does, and then takes one column for another. A subquery's tables must not
   * get them, since they would change what DISTINCT * means.
   */
  public static void declareIfNeeded(List<Schema.UnresolvedColumn> columns) {
    if (columns.stream().allMatch(Schema.UnresolvedPhysicalColumn.class::isInstance)
        || !PlannerStack.wantsTableToChange()) {
      return;
    }
    for (AddressColumn column : values()) {
      if (columns.stream().noneMatch(column::isDeclaredBy)) {
        columns.add(
            new Schema.UnresolvedMetadataColumn(
                column.hiddenName(), column.type, column.key, true));
      }
    }
  }

  private boolean isDeclaredBy(Schema.UnresolvedColumn column) {
    return column instanceof Schema.UnresolvedMetadataColumn metadata
        && key.equals(Objects.requireNonNullElse(metadata.getMetadataKey(), metadata.getName()));
  }

  private String hiddenName() {
    return "$frazil" + key;
  }

  /** Returns the column to ask the planner for. */
  Column in(PlannedTable table) {
    List<Column> declared = table.declared().getColumns();
    if (declared.stream().allMatch(Column::isPhysical)) {
      return Column.metadata(hiddenName(), type, key, true);
    }
    for (Column column : declared) {
      if (column instanceof Column.MetadataColumn metadata
          && metadata.getMetadataKey().orElse(metadata.getName()).equals(key)
          && metadata.getDataType().nullable().getLogicalType().equals(type.getLogicalType())) {
        return column;
      }
    }
    throw new ValidationException(
        "Table %s has computed or metadata columns, so Flink can change its rows only if it also declares %s. Add them, with these types."
            .formatted(table.name(), Stream.of(values()).map(AddressColumn::declaration).toList()));
  }

  private String declaration() {
    return "%s %s METADATA VIRTUAL".formatted(key, type);
  }
}
