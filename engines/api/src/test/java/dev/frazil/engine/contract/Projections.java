package dev.frazil.engine.contract;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Seeded projections, and what they leave of a row. */
final class Projections {
  private Projections() {}

  /** Returns some of the columns, perhaps none, shuffled, and with some struct fields left out. */
  static Schema random(Schema schema, Random random) {
    List<Types.NestedField> fields = new ArrayList<>(schema.columns());
    Collections.shuffle(fields, random);
    return new Schema(
        fields.subList(0, random.nextInt(fields.size() + 1)).stream()
            .map(field -> prune(field, random))
            .toList());
  }

  /** Takes the fields of a projection, by id, from a row that has them all. */
  static Record apply(Types.StructType projection, Record row) {
    Record result = GenericRecord.create(projection);
    for (int index = 0; index < result.size(); index++) {
      Types.NestedField field = projection.fields().get(index);
      Object value = row.getField(row.struct().field(field.fieldId()).name());
      Type type = field.type();
      result.set(
          index, value instanceof Record nested ? apply(type.asStructType(), nested) : value);
    }
    return result;
  }

  private static Types.NestedField prune(Types.NestedField field, Random random) {
    if (!field.type().isStructType()) {
      return field;
    }
    List<Types.NestedField> children = field.type().asStructType().fields();
    Types.NestedField surely = children.get(random.nextInt(children.size()));
    List<Types.NestedField> kept =
        children.stream()
            .filter(child -> child == surely || random.nextBoolean())
            .map(child -> prune(child, random))
            .toList();
    return Types.NestedField.from(field).ofType(Types.StructType.of(kept)).build();
  }
}
