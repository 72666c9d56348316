package dev.frazil.vectorized.internal.read.column;

import static java.util.Objects.requireNonNull;

import dev.frazil.engine.FileScan;
import dev.frazil.engine.internal.scan.AbsentFields;
import dev.frazil.vectorized.internal.read.decode.LeafFormat;
import dev.frazil.vectorized.internal.read.decode.StoredType;
import dev.frazil.vectorized.internal.read.file.SchemaNode;
import dev.frazil.vectorized.internal.read.file.UnreadableException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.parquet.format.FieldRepetitionType;
import org.jspecify.annotations.Nullable;

/** Builds the readers of one top-level column, by walking its type beside the file's schema. */
final class ReaderBuilder {
  private final FileScan scan;
  private final List<LeafReader> leaves = new ArrayList<>();
  private final Map<Integer, LeafReader> flatLeaves = new HashMap<>();

  ReaderBuilder(FileScan scan) {
    this.scan = scan;
  }

  List<LeafReader> leaves() {
    return leaves;
  }

  /** Returns the primitive fields outside lists and maps that the file holds, by id. */
  Map<Integer, LeafReader> flatLeaves() {
    return flatLeaves;
  }

  /** Returns the source of a struct's field, given its node if the file has one. */
  FieldSource field(NestedField field, @Nullable SchemaNode node, FieldMatcher matcher) {
    if (scan.constants().containsKey(field.fieldId())) {
      return new Constant(field.type(), scan.constants().get(field.fieldId()));
    }
    if (node == null || node.firstLeaf() == null) {
      return new Constant(field.type(), AbsentFields.valueOf(field, scan.file().location()));
    }
    if (!node.isRepeated()) {
      return value(field, node, matcher);
    }
    // A repeated field with no list around it is a list of itself.
    require(field.type().isListType(), "a repeated field", field.type());
    return list(field.type().asListType(), node, node, matcher.below(field.fieldId()));
  }

  /** Reads a node as one value. If it repeats, a list or map above has seen to that. */
  private FieldSource value(NestedField field, SchemaNode node, FieldMatcher outer) {
    Type type = field.type();
    if (type.typeId() == Type.TypeID.UNKNOWN || node.firstLeaf() == null) {
      return new Constant(type, null);
    }
    if (node.isLeaf()) {
      return leaf(field, node);
    }
    FieldMatcher matcher = outer.below(field.fieldId());
    return switch (type.typeId()) {
      case STRUCT -> struct(type.asStructType(), node, matcher);
      case LIST -> list(type.asListType(), repeatedChild(node, type), elementOf(node), matcher);
      case MAP -> map(type.asMapType(), repeatedChild(node, type), matcher);
      case VARIANT -> variant(node);
      default -> throw mismatch("a group", type);
    };
  }

  private FieldSource leaf(NestedField field, SchemaNode node) {
    StoredType stored = StoredType.of(node.element());
    if (stored.meaning() == StoredType.Meaning.ALWAYS_NULL) {
      return new Constant(field.type(), null);
    }
    LeafReader reader = LeafReader.of(node, new LeafFormat(stored, field.type()));
    leaves.add(reader);
    if (node.repetition() == 0) {
      flatLeaves.put(field.fieldId(), reader);
    }
    return reader;
  }

  private FieldReader struct(Types.StructType type, SchemaNode group, FieldMatcher matcher) {
    Function<NestedField, @Nullable SchemaNode> nodes = matcher.in(group);
    List<FieldSource> fields = new ArrayList<>();
    for (NestedField field : type.fields()) {
      fields.add(field(field, nodes.apply(field), matcher));
    }
    return new StructReader(group, children(fields, group));
  }

  private FieldReader list(
      Types.ListType type, SchemaNode repeated, SchemaNode element, FieldMatcher matcher) {
    return new RepeatedReader(
        repeated, children(List.of(value(type.fields().get(0), element, matcher)), repeated));
  }

  /** Applies the format's rules for the lists of older writers, which have no middle level. */
  static SchemaNode elementOf(SchemaNode list) {
    SchemaNode repeated = list.children().get(0);
    boolean isElement =
        repeated.children().size() != 1
            || repeated.children().get(0).isRepeated()
            || repeated.name().equals("array")
            || repeated.name().equals(list.name() + "_tuple");
    return isElement ? repeated : repeated.children().get(0);
  }

  private FieldReader map(Types.MapType type, SchemaNode repeated, FieldMatcher matcher) {
    List<SchemaNode> parts = repeated.children();
    require(
        (parts.size() == 1 || parts.size() == 2)
            && parts.stream().noneMatch(SchemaNode::isRepeated),
        "a list",
        type);
    FieldSource keys = value(type.fields().get(0), parts.get(0), matcher);
    FieldSource values =
        parts.size() == 2
            ? value(type.fields().get(1), parts.get(1), matcher)
            : new Constant(type.valueType(), null);
    return new RepeatedReader(repeated, children(List.of(keys, values), repeated));
  }

  private FieldReader variant(SchemaNode group) {
    require(group.child(Shredding.METADATA) != null, "a struct", Types.VariantType.get());
    Shredding shredding = Shredding.of(group);
    SchemaNode value = group.child(Shredding.VALUE);
    boolean whole =
        !shredding.isShredded()
            && value != null
            && value.element().repetition_type == FieldRepetitionType.REQUIRED;
    Types.StructType parts = whole ? Shredding.WHOLE : shredding.partsWithMetadata();
    FieldReader reader = struct(parts, group, new FieldMatcher.ByName());
    return whole ? reader : new ShreddedVariantReader(reader, parts, shredding);
  }

  private Children children(List<FieldSource> sources, SchemaNode parent) {
    for (FieldSource source : sources) {
      if (source instanceof FieldReader reader) {
        return new Children(sources, reader);
      }
    }
    LeafReader shape = LeafReader.of(requireNonNull(parent.firstLeaf()), null);
    leaves.add(shape);
    return new Children(sources, shape);
  }

  private static SchemaNode repeatedChild(SchemaNode group, Type type) {
    require(group.children().size() == 1 && group.children().get(0).isRepeated(), "a struct", type);
    return group.children().get(0);
  }

  private static void require(boolean fits, String stored, Type type) {
    if (!fits) {
      throw mismatch(stored, type);
    }
  }

  private static UnreadableException mismatch(String stored, Type type) {
    return UnreadableException.mismatch(
        "it holds %s, which cannot be read as %s".formatted(stored, type));
  }
}
