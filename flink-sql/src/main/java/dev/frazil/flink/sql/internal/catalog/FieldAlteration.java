package dev.frazil.flink.sql.internal.catalog;

import dev.frazil.flink.internal.types.FlinkTypes;
import dev.frazil.flink.sql.internal.layout.Partitioning;
import dev.frazil.flink.sql.internal.layout.Sorting;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.Table;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Adds, drops and retypes a column, or a field at any depth within one. */
record FieldAlteration(Table table, UpdateSchema update) {
  void add(@Nullable String parent, Types.NestedField field) {
    if (field.isRequired()) {
      throw new IllegalArgumentException(
          "The new column %s cannot be NOT NULL, since existing rows have no value for it."
              .formatted(parent == null ? field.name() : parent + "." + field.name()));
    }
    update.addColumn(parent, field.name(), field.type(), field.doc());
  }

  /** Iceberg refuses to drop what is in use too, but names only a field id. */
  void drop(Types.NestedField field) {
    Set<Integer> ids = TypeUtil.indexById(Types.StructType.of(field)).keySet();
    boolean partitions =
        table.spec().fields().stream()
            .anyMatch(part -> !part.transform().isVoid() && ids.contains(part.sourceId()));
    if (partitions
        || table.sortOrder().fields().stream().anyMatch(part -> ids.contains(part.sourceId()))) {
      throw new IllegalArgumentException(
          "Column %s is in use. Set or reset the option %s first."
              .formatted(path(field), partitions ? Partitioning.KEY : Sorting.KEY));
    }
    update.deleteColumn(path(field));
  }

  /** Gives a stored field the type and the nullability of another, whose ids mean nothing. */
  void retype(Types.NestedField stored, Types.NestedField wanted) {
    if (stored.isOptional() && wanted.isRequired()) {
      throw new IllegalArgumentException(
          "Column %s cannot become NOT NULL, since existing rows may hold NULL."
              .formatted(path(stored)));
    }
    if (stored.isRequired() && wanted.isOptional()) {
      update.makeColumnOptional(path(stored));
    }
    // Flink's types are the measure, since a uuid is declared as the bytes that it is shown as.
    if (FlinkTypes.toFlink(stored.asOptional()).equals(FlinkTypes.toFlink(wanted.asOptional()))) {
      return;
    }
    Type from = stored.type();
    Type to = wanted.type();
    if (from.isPrimitiveType() && to.isPrimitiveType()) {
      update.updateColumn(path(stored), to.asPrimitiveType());
    } else if (from.typeId() != to.typeId()) {
      throw new IllegalArgumentException(
          "Column %s cannot change from %s to %s. Add a new column, and fill it with UPDATE."
              .formatted(path(stored), from.typeId(), to.typeId()));
    } else if (from.isStructType()) {
      retypeFields(path(stored), from.asStructType(), to.asStructType());
    } else {
      List<Types.NestedField> parts = from.asNestedType().fields();
      for (int i = 0; i < parts.size(); i++) {
        retype(parts.get(i), to.asNestedType().fields().get(i));
      }
    }
  }

  private void retypeFields(String parent, Types.StructType from, Types.StructType to) {
    List<Types.NestedField> dropped = missing(from, to);
    List<Types.NestedField> added = missing(to, from);
    if (!dropped.isEmpty() && !added.isEmpty()) {
      throw new IllegalArgumentException(
          "Column %s would lose %s with its values, and gain an empty %s. A field cannot be renamed this way; to drop one and add another, use two statements."
              .formatted(parent, dropped.get(0).name(), added.get(0).name()));
    }
    dropped.forEach(this::drop);
    added.forEach(field -> add(parent, field));
    for (Types.NestedField wanted : to.fields()) {
      Types.NestedField stored = from.field(wanted.name());
      if (stored != null) {
        retype(stored, wanted);
      }
    }
    for (int i = to.fields().size() - 1; i >= 0; i--) {
      update.moveFirst(parent + "." + to.fields().get(i).name());
    }
  }

  private static List<Types.NestedField> missing(Types.StructType of, Types.StructType in) {
    return of.fields().stream().filter(field -> in.field(field.name()) == null).toList();
  }

  private String path(Types.NestedField stored) {
    return table.schema().findColumnName(stored.fieldId());
  }
}
