package dev.frazil.flinkparquet.internal;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/** Gives a file's top-level columns their field ids, as Iceberg's own reader does. */
final class FieldIds {
  private FieldIds() {}

  /** Takes the file's ids, or else the mapping's, or else counts from 1. */
  static Map<Integer, Type> of(MessageType schema, @Nullable NameMapping mapping) {
    boolean hasIds = hasIds(schema);
    Map<Integer, Type> byId = new HashMap<>();
    Set<String> names = new HashSet<>();
    for (int index = 0; index < schema.getFieldCount(); index++) {
      Type column = schema.getType(index);
      // parquet-java finds a column's pages by its name.
      if (!names.add(column.getName())) {
        throw new IllegalArgumentException("it has two columns named " + column.getName());
      }
      Integer id;
      if (hasIds) {
        id = column.getId() == null ? null : column.getId().intValue();
      } else if (mapping != null) {
        id = mapping.asMappedFields().id(column.getName());
      } else {
        id = index + 1;
      }
      if (id != null && byId.put(id, column) != null) {
        throw new IllegalArgumentException("it has two columns with field id " + id);
      }
    }
    return byId;
  }

  private static boolean hasIds(GroupType group) {
    return group.getFields().stream()
        .anyMatch(
            field ->
                field.getId() != null || (!field.isPrimitive() && hasIds(field.asGroupType())));
  }
}
