package dev.frazil.engine.internal;

import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/** Adds to a projection the fields that only a filter or a delete needs. */
public final class SchemaWidening {
  private SchemaWidening() {}

  /**
   * Returns the struct with a field of the source, which may lie inside structs. Whatever is new
   * comes last at its level, so the present fields keep their places.
   */
  public static Types.StructType withField(Types.StructType struct, Schema source, int fieldId) {
    List<Types.NestedField> path = new ArrayList<>();
    path.add(source.findField(fieldId));
    for (Types.NestedField ancestor : TypeUtil.ancestorFields(source, fieldId)) {
      if (!ancestor.type().isStructType()) {
        throw new UnsupportedOperationException(
            "Cannot compare rows by %s, which lies inside a list or a map"
                .formatted(source.findColumnName(fieldId)));
      }
      path.add(0, ancestor);
    }
    return withPath(struct, path);
  }

  private static Types.StructType withPath(Types.StructType struct, List<Types.NestedField> path) {
    Types.NestedField wanted = path.get(0);
    Types.NestedField present = struct.field(wanted.fieldId());
    Types.NestedField field = present != null ? present : withFreeName(wanted, struct);
    if (path.size() > 1) {
      Types.StructType children =
          present != null ? present.type().asStructType() : Types.StructType.of();
      field =
          Types.NestedField.from(field)
              .ofType(withPath(children, path.subList(1, path.size())))
              .build();
    }
    List<Types.NestedField> fields = new ArrayList<>(struct.fields());
    if (present == null) {
      fields.add(field);
    } else {
      fields.set(fields.indexOf(present), field);
    }
    return Types.StructType.of(fields);
  }

  /** A dropped column that deletes still name may have passed its name on to another. */
  private static Types.NestedField withFreeName(Types.NestedField field, Types.StructType struct) {
    String name = field.name();
    while (struct.field(name) != null) {
      name += "_" + field.fieldId();
    }
    return Types.NestedField.from(field).withName(name).build();
  }
}
