package dev.frazil.engine.internal.scan;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.mapping.MappedField;
import org.apache.iceberg.mapping.MappedFields;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMapping;
import org.jspecify.annotations.Nullable;

/** Recognises a name mapping that was made before the table's fields got their final ids. */
final class NameMappings {
  private static final int TOP_LEVEL = -1;

  private NameMappings() {}

  /**
   * Returns the mapping, or that of the table's first schema if this one has exactly its names but
   * puts an id under another parent. No schema change does that, so the ids can't be the table's.
   * Some tables that were migrated from Hive have such a mapping.
   */
  static @Nullable NameMapping repaired(Table table, @Nullable NameMapping mapping) {
    if (mapping == null) {
      return null;
    }
    Schema first =
        table.schemas().values().stream()
            .min(Comparator.comparingInt(Schema::schemaId))
            .orElseThrow();
    NameMapping derived = MappingUtil.create(first);
    if (!sameNames(mapping.asMappedFields(), derived.asMappedFields())) {
      return mapping;
    }
    Map<Integer, Integer> given = parents(mapping.asMappedFields(), TOP_LEVEL);
    Map<Integer, Integer> actual = parents(derived.asMappedFields(), TOP_LEVEL);
    boolean foreign = given.keySet().equals(actual.keySet()) && !given.equals(actual);
    return foreign ? derived : mapping;
  }

  private static boolean sameNames(@Nullable MappedFields left, @Nullable MappedFields right) {
    List<MappedField> lefts = left == null ? List.of() : left.fields();
    List<MappedField> rights = right == null ? List.of() : right.fields();
    if (lefts.size() != rights.size()) {
      return false;
    }
    for (int i = 0; i < lefts.size(); i++) {
      if (lefts.get(i).id() == null
          || !lefts.get(i).names().equals(rights.get(i).names())
          || !sameNames(lefts.get(i).nestedMapping(), rights.get(i).nestedMapping())) {
        return false;
      }
    }
    return true;
  }

  private static Map<Integer, Integer> parents(@Nullable MappedFields fields, int parent) {
    Map<Integer, Integer> parents = new HashMap<>();
    if (fields != null) {
      for (MappedField field : fields.fields()) {
        parents.put(field.id(), parent);
        parents.putAll(parents(field.nestedMapping(), field.id()));
      }
    }
    return parents;
  }
}
