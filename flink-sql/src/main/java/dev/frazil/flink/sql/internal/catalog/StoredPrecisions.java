package dev.frazil.flink.sql.internal.catalog;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.table.types.logical.ArrayType;
import org.apache.flink.table.types.logical.LocalZonedTimestampType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.MapType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.TimestampType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.apache.iceberg.types.Types;

/**
 * Keeps the declared precision of the timestamps behind a watermark. Flink takes no more than
 * milliseconds there, and Iceberg has no less than microseconds.
 */
final class StoredPrecisions {
  private static final String PRECISION = StoredColumns.PREFIX + "precision.";
  private static final int MILLI_DIGITS = 3;

  private StoredPrecisions() {}

  /** Returns the properties for the timestamps of a column that are, or lie in, a used field. */
  static Map<String, String> properties(
      Types.NestedField field, LogicalType declared, Set<Integer> usedIds) {
    Map<String, String> properties = new HashMap<>();
    collect(field, declared, usedIds, false, properties);
    return properties;
  }

  private static void collect(
      Types.NestedField field,
      LogicalType declared,
      Set<Integer> usedIds,
      boolean withinUsed,
      Map<String, String> properties) {
    boolean used = withinUsed || usedIds.contains(field.fieldId());
    if (used
        && declared.is(LogicalTypeFamily.TIMESTAMP)
        && LogicalTypeChecks.getPrecision(declared) <= MILLI_DIGITS) {
      properties.put(
          PRECISION + field.fieldId(), String.valueOf(LogicalTypeChecks.getPrecision(declared)));
    }
    List<LogicalType> children = declared.getChildren();
    for (int i = 0; i < children.size(); i++) {
      collect(child(field, i), children.get(i), usedIds, used, properties);
    }
  }

  /** Returns a field's Flink type with the stored precisions. */
  static LogicalType apply(
      Types.NestedField field, LogicalType type, Map<String, String> properties) {
    boolean nullable = type.isNullable();
    String digits = properties.get(PRECISION + field.fieldId());
    if (digits != null && type instanceof TimestampType) {
      return new TimestampType(nullable, Integer.parseInt(digits));
    }
    if (digits != null && type instanceof LocalZonedTimestampType) {
      return new LocalZonedTimestampType(nullable, Integer.parseInt(digits));
    }
    List<LogicalType> children = new ArrayList<>();
    for (LogicalType child : type.getChildren()) {
      children.add(apply(child(field, children.size()), child, properties));
    }
    if (type instanceof RowType row) {
      List<RowType.RowField> fields = new ArrayList<>();
      for (RowType.RowField old : row.getFields()) {
        fields.add(
            new RowType.RowField(
                old.getName(), children.get(fields.size()), old.getDescription().orElse(null)));
      }
      return new RowType(nullable, fields);
    }
    if (type instanceof MapType) {
      return new MapType(nullable, children.get(0), children.get(1));
    }
    return type instanceof ArrayType ? new ArrayType(nullable, children.get(0)) : type;
  }

  private static Types.NestedField child(Types.NestedField field, int position) {
    return field.type().asNestedType().fields().get(position);
  }
}
