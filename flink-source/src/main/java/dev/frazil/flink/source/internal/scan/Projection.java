package dev.frazil.flink.source.internal.scan;

import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/** A user's choice of columns, which is checked once the table's schema is known. */
public interface Projection {
  /** Returns the fields to read, given the schema of the snapshots that are read. */
  Schema resolve(Table table, Schema schema, boolean caseSensitive);

  static Schema byName(Schema schema, List<String> names, boolean caseSensitive) {
    List<Types.NestedField> fields = new ArrayList<>();
    for (String name : names) {
      Types.NestedField field =
          caseSensitive
              ? schema.asStruct().field(name)
              : schema.asStruct().caseInsensitiveField(name);
      if (field == null) {
        throw new IllegalArgumentException(
            "There is no column '%s'. The columns are %s"
                .formatted(name, schema.columns().stream().map(Types.NestedField::name).toList()));
      }
      if (fields.contains(field)) {
        throw new IllegalArgumentException("Column '%s' is selected twice".formatted(name));
      }
      fields.add(field);
    }
    return new Schema(fields);
  }

  /** Refuses fields whose ids never meant the same in the table, which would be misread. */
  static Schema byId(Table table, Schema fields) {
    for (Types.NestedField column : fields.columns()) {
      if (MetadataColumns.metadataFieldIds().contains(column.fieldId())) {
        continue;
      }
      for (int id : TypeUtil.indexById(Types.StructType.of(column)).keySet()) {
        if (table.schemas().values().stream().noneMatch(schema -> sameField(fields, schema, id))) {
          throw new IllegalArgumentException(
              "The projected field %s is not in the table's schema under that id, name and type. Take the projection from the table's schema."
                  .formatted(fields.findField(id)));
        }
      }
    }
    return fields;
  }

  private static boolean sameField(Schema projection, Schema schema, int id) {
    Types.NestedField projected = projection.findField(id);
    Types.NestedField stored = schema.findField(id);
    return stored != null
        && stored.name().equals(projected.name())
        && (projected.type().isNestedType()
            ? projected.type().typeId() == stored.type().typeId()
            : projected.type().equals(stored.type()));
  }
}
