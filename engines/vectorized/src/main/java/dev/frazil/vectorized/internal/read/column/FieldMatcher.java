package dev.frazil.vectorized.internal.read.column;

import dev.frazil.vectorized.internal.read.file.SchemaNode;
import dev.frazil.vectorized.internal.read.file.UnreadableException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.iceberg.mapping.MappedField;
import org.apache.iceberg.mapping.MappedFields;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** Finds the node of a file's group that holds a field. */
sealed interface FieldMatcher {
  /** Returns the way that Iceberg's own reader chooses for a file. */
  static FieldMatcher of(SchemaNode root, @Nullable NameMapping mapping) {
    if (root.hasFieldIds()) {
      return new ById();
    }
    return mapping == null ? new ByPosition(root) : new ByMapping(mapping.asMappedFields());
  }

  /** Returns a lookup among the group's children, which gives null for a field that is absent. */
  Function<NestedField, @Nullable SchemaNode> in(SchemaNode group);

  /** Returns the matcher for what is nested in a field. */
  default FieldMatcher below(int fieldId) {
    return this;
  }

  private static Function<NestedField, @Nullable SchemaNode> index(
      SchemaNode group, Function<SchemaNode, @Nullable Integer> idOf) {
    Map<Integer, SchemaNode> byId = new HashMap<>();
    for (SchemaNode child : group.children()) {
      Integer id = idOf.apply(child);
      SchemaNode other = id == null ? null : byId.put(id, child);
      if (other != null) {
        throw UnreadableException.mismatch(
            "%s and %s both have field id %d".formatted(other.path(), child.path(), id));
      }
    }
    return field -> byId.get(field.fieldId());
  }

  record ById() implements FieldMatcher {
    @Override
    public Function<NestedField, @Nullable SchemaNode> in(SchemaNode group) {
      return index(
          group, child -> child.element().isSetField_id() ? child.element().field_id : null);
    }
  }

  record ByMapping(@Nullable MappedFields fields) implements FieldMatcher {
    @Override
    public Function<NestedField, @Nullable SchemaNode> in(SchemaNode group) {
      return index(group, child -> fields == null ? null : fields.id(child.name()));
    }

    @Override
    public FieldMatcher below(int fieldId) {
      MappedField field = fields == null ? null : fields.field(fieldId);
      return new ByMapping(field == null ? null : field.nestedMapping());
    }
  }

  /** With neither ids nor a mapping, the top-level columns count from 1. */
  record ByPosition(SchemaNode root) implements FieldMatcher {
    @Override
    public Function<NestedField, @Nullable SchemaNode> in(SchemaNode group) {
      if (!group.equals(root)) {
        throw UnreadableException.mismatch(
            "its fields have no ids, and the table has no schema.name-mapping.default");
      }
      List<SchemaNode> columns = root.children();
      return field ->
          field.fieldId() >= 1 && field.fieldId() <= columns.size()
              ? columns.get(field.fieldId() - 1)
              : null;
    }
  }

  /** For the parts of a variant, which have no ids. */
  record ByName() implements FieldMatcher {
    @Override
    public Function<NestedField, @Nullable SchemaNode> in(SchemaNode group) {
      return field -> group.child(field.name());
    }
  }
}
