package dev.frazil.vectorized.internal.write;

import dev.frazil.vectorized.internal.write.column.Leaf;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.avro.AvroSchemaUtil;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.LogicalTypes;
import org.apache.parquet.format.SchemaElement;

/**
 * An Iceberg schema as Parquet's elements and leaf columns, and the shredders that feed those. What
 * Parquet cannot hold is an UnsupportedOperationException.
 */
final class ParquetSchema {
  // Levels are held in bytes.
  private static final int MAX_DEFINITION_LEVEL = Byte.MAX_VALUE;
  private static final byte VARIANT_VERSION = 1;

  private final Schema schema;
  private final ParquetOptions options;
  private final List<SchemaElement> elements = new ArrayList<>();
  private final List<Leaf> leaves = new ArrayList<>();
  private final List<Integer> countedFieldIds = new ArrayList<>();
  private final List<FieldShredder> columns;

  private record Place(List<String> path, int definition, int repetition) {
    Place below(String name, boolean optional, boolean repeated) {
      List<String> longer = new ArrayList<>(path);
      longer.add(name);
      int level = definition + (optional || repeated ? 1 : 0);
      if (level > MAX_DEFINITION_LEVEL) {
        throw new UnsupportedOperationException(
            "column %s is nested beyond definition level %d"
                .formatted(path.get(0), MAX_DEFINITION_LEVEL));
      }
      return new Place(longer, level, repetition + (repeated ? 1 : 0));
    }
  }

  ParquetSchema(Schema schema, ParquetOptions options) {
    this.schema = schema;
    this.options = options;
    this.columns =
        addGroup(new SchemaElement("table"), schema.columns(), new Place(List.of(), 0, 0));
  }

  List<SchemaElement> elements() {
    return elements;
  }

  List<Leaf> leaves() {
    return leaves;
  }

  /** Returns the field whose Iceberg counts a leaf's counts are, or -1. */
  int countedFieldId(int leaf) {
    return countedFieldIds.get(leaf);
  }

  List<FieldShredder> columns() {
    return columns;
  }

  private List<FieldShredder> addGroup(SchemaElement group, List<NestedField> fields, Place place) {
    elements.add(group);
    List<FieldShredder> children = new ArrayList<>();
    for (int position = 0; position < fields.size(); position++) {
      // The type unknown is always null, and is not stored.
      if (!(fields.get(position).type() instanceof Types.UnknownType)) {
        children.add(addField(fields.get(position), position, place));
      }
    }
    boolean isRepeated = group.getRepetition_type() == FieldRepetitionType.REPEATED;
    if (children.isEmpty() || (isRepeated && children.size() < fields.size())) {
      throw new UnsupportedOperationException(
          "Parquet cannot hold '%s', which is empty or of unknown type"
              .formatted(String.join(".", place.path())));
    }
    group.setNum_children(children.size());
    return children;
  }

  private FieldShredder addField(NestedField field, int position, Place parent) {
    Type type = field.type();
    String name = AvroSchemaUtil.makeCompatibleName(field.name());
    Place place = parent.below(name, field.isOptional(), false);
    SchemaElement element =
        (type.isPrimitiveType() ? PrimitiveElements.of(type) : new SchemaElement())
            .setName(name)
            .setField_id(field.fieldId())
            .setRepetition_type(
                field.isOptional() ? FieldRepetitionType.OPTIONAL : FieldRepetitionType.REQUIRED);
    FieldShredder.Content content =
        switch (type.typeId()) {
          case STRUCT ->
              FieldShredder.struct(addGroup(element, type.asStructType().fields(), place));
          case LIST -> {
            element.setLogicalType(LogicalTypes.LIST).setConverted_type(ConvertedType.LIST);
            yield addRepeated(element, "list", type, place);
          }
          case MAP -> {
            element.setLogicalType(LogicalTypes.MAP).setConverted_type(ConvertedType.MAP);
            yield addRepeated(element, "key_value", type, place);
          }
          case VARIANT -> addVariant(element, field, place);
          default -> addLeaf(element, field.fieldId(), type, place, true);
        };
    return new FieldShredder(position, field.isOptional(), parent.definition(), content);
  }

  private FieldShredder.Content addRepeated(
      SchemaElement outer, String name, Type type, Place place) {
    elements.add(outer.setNum_children(1));
    Place inner = place.below(name, false, true);
    SchemaElement group = new SchemaElement(name).setRepetition_type(FieldRepetitionType.REPEATED);
    return new RepeatedShredder(
        place.definition(),
        inner.repetition(),
        addGroup(group, type.asNestedType().fields(), inner));
  }

  private FieldShredder.Content addVariant(SchemaElement group, NestedField field, Place place) {
    elements.add(group.setLogicalType(LogicalTypes.VARIANT(VARIANT_VERSION)).setNum_children(2));
    List<FieldShredder> parts = new ArrayList<>();
    Type binary = Types.BinaryType.get();
    for (String name : List.of("metadata", "value")) {
      SchemaElement element =
          PrimitiveElements.of(binary)
              .setName(name)
              .setRepetition_type(FieldRepetitionType.REQUIRED);
      FieldShredder.Content leaf =
          addLeaf(
              element, field.fieldId(), binary, place.below(name, false, false), parts.isEmpty());
      parts.add(new FieldShredder(parts.size(), false, place.definition(), leaf));
    }
    return FieldShredder.struct(parts);
  }

  private FieldShredder.Content addLeaf(
      SchemaElement element, int fieldId, Type type, Place place, boolean counted) {
    String name = schema.findColumnName(fieldId);
    elements.add(element);
    countedFieldIds.add(counted && place.repetition() == 0 ? fieldId : -1);
    leaves.add(
        new Leaf(
            name,
            type,
            element,
            place.path(),
            place.definition(),
            place.repetition(),
            options.forColumn(name, type)));
    return FieldShredder.leaf(leaves.size() - 1);
  }
}
