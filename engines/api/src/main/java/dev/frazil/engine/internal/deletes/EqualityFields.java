package dev.frazil.engine.internal.deletes;

import dev.frazil.engine.internal.SchemaWidening;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Types;

/** Finds the columns that equality deletes compare. They still apply once a column is dropped. */
public final class EqualityFields {
  private final Table table;
  private final Schema tableSchema;

  public EqualityFields(Table table, Schema tableSchema) {
    this.table = table;
    this.tableSchema = tableSchema;
  }

  /** Returns the ids of all fields that any of the files compares, ascending. */
  public static Set<Integer> idsOf(List<DeleteFile> deletes) {
    Set<Integer> ids = new TreeSet<>();
    for (DeleteFile file : deletes) {
      if (file.content() == FileContent.EQUALITY_DELETES) {
        if (file.equalityFieldIds() == null || file.equalityFieldIds().isEmpty()) {
          throw new IllegalArgumentException(
              "Equality delete file %s names no column to compare".formatted(file.location()));
        }
        ids.addAll(file.equalityFieldIds());
      }
    }
    return ids;
  }

  /** Returns the schema being read if it has the field, and else the last one that had it. */
  public Schema schemaWith(int fieldId) {
    if (tableSchema.findField(fieldId) != null) {
      return tableSchema;
    }
    return table.schemas().values().stream()
        .filter(schema -> schema.findField(fieldId) != null)
        .max(Comparator.comparingInt(Schema::schemaId))
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "Equality deletes compare field id %d, which no schema of the table has"
                        .formatted(fieldId)));
  }

  /** Returns the projection that reads these fields from a delete file. */
  Schema projection(Set<Integer> fieldIds) {
    Types.StructType struct = Types.StructType.of();
    for (int id : fieldIds) {
      Schema schema = schemaWith(id);
      if (!schema.findType(id).isPrimitiveType()) {
        throw new UnsupportedOperationException(
            "Equality deletes compare column %s of type %s, but only primitive types are allowed"
                .formatted(schema.findColumnName(id), schema.findType(id)));
      }
      struct = SchemaWidening.withField(struct, schema, id);
    }
    return new Schema(struct.fields());
  }
}
