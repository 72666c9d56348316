package dev.frazil.flink.source.internal.changelog;

import dev.frazil.flink.internal.types.FlinkTypes;
import dev.frazil.flink.source.internal.scan.Projection;
import dev.frazil.flink.source.internal.scan.RowChoice;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.flink.table.types.logical.RowType;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * The columns that a changelog reads: those that it emits, and then the rest of the key.
 *
 * @param keyIds ascending; none if a row is its own key
 */
record ChangeLayout(Schema read, int outputColumns, List<Integer> keyIds) implements Serializable {
  /** Takes the named columns for the key, or else the table's identifier fields. */
  static ChangeLayout of(RowChoice rows, @Nullable List<String> keyColumns) {
    Set<Integer> key = new TreeSet<>();
    if (keyColumns == null) {
      key.addAll(rows.schema().identifierFieldIds());
    } else {
      Projection.byName(rows.schema(), keyColumns, rows.caseSensitive())
          .columns()
          .forEach(column -> key.add(column.fieldId()));
    }
    Schema output = rows.projection();
    Set<Integer> missing = new TreeSet<>(key);
    missing.removeIf(id -> output.findField(id) != null);
    List<Types.NestedField> read = new ArrayList<>(output.columns());
    for (Types.NestedField column : TypeUtil.select(rows.schema(), missing).columns()) {
      if (output.findField(column.fieldId()) != null) {
        throw new IllegalArgumentException(
            "A changelog cannot read column %s without the part of the key that is in it. Read all of that column."
                .formatted(column.name()));
      }
      read.add(column);
    }
    return new ChangeLayout(new Schema(read), output.columns().size(), List.copyOf(key));
  }

  RowType readType() {
    return FlinkTypes.toFlink(read);
  }

  /** Returns a text that is equal for two layouts if rows in their binary forms mean the same. */
  String fingerprint() {
    List<String> fields = new ArrayList<>();
    describe(read.columns(), fields);
    return fields + " by " + keyIds;
  }

  private static void describe(List<Types.NestedField> fields, List<String> into) {
    for (Types.NestedField field : fields) {
      into.add(
          field.fieldId()
              + ":"
              + (field.type().isNestedType() ? field.type().typeId() : field.type()));
      if (field.type().isNestedType()) {
        describe(field.type().asNestedType().fields(), into);
      }
    }
  }
}
