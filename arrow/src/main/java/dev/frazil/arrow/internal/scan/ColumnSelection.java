package dev.frazil.arrow.internal.scan;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/** Turns column names into a projection. */
public final class ColumnSelection {
  private ColumnSelection() {}

  /** Returns the named columns in the order in which they are first named. */
  public static Schema select(Table table, Schema schema, List<String> names, boolean exactCase) {
    Set<Integer> ids = new HashSet<>();
    Map<Integer, Types.NestedField> columns = new LinkedHashMap<>();
    for (String name : names) {
      Types.NestedField field =
          exactCase ? schema.findField(name) : schema.caseInsensitiveFindField(name);
      if (field != null) {
        ids.add(field.fieldId());
        field = columnOf(schema, field, name);
      } else if (MetadataColumns.isMetadataColumn(name)) {
        field = MetadataColumns.metadataColumn(table, name);
      } else {
        throw new IllegalArgumentException(
            "it has no column '%s'. Its columns are %s"
                .formatted(name, schema.columns().stream().map(Types.NestedField::name).toList()));
      }
      columns.put(field.fieldId(), field);
    }
    TypeUtil.select(schema, ids).columns().forEach(pruned -> columns.put(pruned.fieldId(), pruned));
    return new Schema(List.copyOf(columns.values()));
  }

  private static Types.NestedField columnOf(Schema schema, Types.NestedField field, String name) {
    Types.NestedField column = field;
    for (Types.NestedField ancestor : TypeUtil.ancestorFields(schema, field.fieldId())) {
      if (!ancestor.type().isStructType()) {
        throw new IllegalArgumentException(
            "'%s' lies inside a list or a map. Select '%s' as a whole"
                .formatted(name, schema.findColumnName(ancestor.fieldId())));
      }
      column = ancestor;
    }
    return column;
  }
}
