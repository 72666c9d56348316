package dev.frazil.vectorized.internal.read.column;

import dev.frazil.engine.batch.RepeatedVector;
import dev.frazil.engine.batch.StructVector;
import dev.frazil.engine.batch.Vector;
import dev.frazil.engine.internal.VectorValues;
import dev.frazil.vectorized.internal.read.decode.StoredType;
import dev.frazil.vectorized.internal.read.file.SchemaNode;
import dev.frazil.vectorized.internal.read.file.UnreadableException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.variants.PhysicalType;
import org.apache.iceberg.variants.ShreddedObject;
import org.apache.iceberg.variants.ValueArray;
import org.apache.iceberg.variants.VariantMetadata;
import org.apache.iceberg.variants.VariantValue;
import org.apache.iceberg.variants.Variants;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/**
 * How a file splits one variant value into {@code value}, its encoded bytes, and {@code
 * typed_value}, its ordinary columns. The two are read as a struct, and put together from there.
 */
final class Shredding {
  static final String METADATA = "metadata";
  static final String VALUE = "value";

  /** The place of the metadata in {@link #partsWithMetadata}. */
  static final int METADATA_PART = 2;

  /** The parts of a variant that is not shredded, in the order of a variant's vector. */
  static final Types.StructType WHOLE = Types.StructType.of(bytes(METADATA), bytes(VALUE));

  private static final String TYPED_VALUE = "typed_value";
  private static final int VALUE_PART = 0;
  private static final int TYPED_PART = 1;

  /** The parts are matched by name, and this id meets no constant and no filter. */
  private static final int NO_ID = -1;

  private final @Nullable Typed typed;
  private final Types.StructType parts;

  /** Reads a typed value that is not null, given the encoded rest if there is one. */
  interface Typed {
    Type type();

    VariantValue value(
        Vector vector, int row, @Nullable VariantValue rest, VariantMetadata metadata);
  }

  private Shredding(@Nullable Typed typed) {
    this.typed = typed;
    this.parts =
        Types.StructType.of(
            bytes(VALUE),
            part(TYPED_VALUE, typed == null ? Types.UnknownType.get() : typed.type()));
  }

  static Shredding of(SchemaNode group) {
    SchemaNode node = group.child(TYPED_VALUE);
    if (node == null) {
      return new Shredding(null);
    }
    if (node.isLeaf()) {
      return new Shredding(ShreddedPrimitive.of(StoredType.of(node.element())));
    }
    SchemaElement element = node.element();
    if (node.children().size() == 1
        && (element.converted_type == ConvertedType.LIST
            || (element.logicalType != null && element.logicalType.isSetLIST()))) {
      return new Shredding(new Elements(of(ReaderBuilder.elementOf(node))));
    }
    return new Shredding(
        new Fields(
            node.children().stream().map(SchemaNode::name).toList(),
            node.children().stream().map(Shredding::of).toList()));
  }

  private static NestedField bytes(String name) {
    return part(name, Types.BinaryType.get());
  }

  private static NestedField part(String name, Type type) {
    return NestedField.optional(NO_ID, name, type);
  }

  boolean isShredded() {
    return typed != null;
  }

  Types.StructType partsWithMetadata() {
    List<NestedField> fields = new ArrayList<>(parts.fields());
    fields.add(METADATA_PART, bytes(METADATA));
    return Types.StructType.of(fields);
  }

  /** Returns the value in a row of the parts' vector, or null if it is missing. */
  @Nullable VariantValue value(Vector vector, int row, VariantMetadata metadata) {
    if (vector.isNull(row)) {
      return null;
    }
    Vector encoded = ((StructVector) vector).child(VALUE_PART);
    Vector columns = ((StructVector) vector).child(TYPED_PART);
    VariantValue rest = encoded.isNull(row) ? null : Variants.value(metadata, buffer(encoded, row));
    if (typed == null || columns.isNull(row)) {
      return rest;
    }
    if (rest != null && !(typed instanceof Fields && rest.type() == PhysicalType.OBJECT)) {
      throw UnreadableException.damaged("a variant has both a value and a typed value");
    }
    return typed.value(columns, row, rest, metadata);
  }

  /** Returns the value where one must be, so that a missing one is the variant null. */
  VariantValue requiredValue(Vector vector, int row, VariantMetadata metadata) {
    VariantValue value = value(vector, row, metadata);
    return value == null ? Variants.ofNull() : value;
  }

  static ByteBuffer buffer(Vector bytes, int row) {
    return ByteBuffer.wrap(VectorValues.bytes(bytes, row)).order(ByteOrder.LITTLE_ENDIAN);
  }

  private record Elements(Shredding element) implements Typed {
    @Override
    public Type type() {
      return Types.ListType.ofOptional(NO_ID, element.parts);
    }

    @Override
    public VariantValue value(
        Vector vector, int row, @Nullable VariantValue rest, VariantMetadata metadata) {
      RepeatedVector list = (RepeatedVector) vector;
      ValueArray array = Variants.array();
      for (int i = 0; i < list.lengths()[row]; i++) {
        array.add(
            element.requiredValue(
                list.child(RepeatedVector.ELEMENTS), list.starts()[row] + i, metadata));
      }
      return array;
    }
  }

  private record Fields(List<String> names, List<Shredding> fields) implements Typed {
    @Override
    public Type type() {
      List<NestedField> types = new ArrayList<>();
      for (int field = 0; field < names.size(); field++) {
        types.add(part(names.get(field), fields.get(field).parts));
      }
      return Types.StructType.of(types);
    }

    @Override
    public VariantValue value(
        Vector vector, int row, @Nullable VariantValue rest, VariantMetadata metadata) {
      ShreddedObject object =
          rest == null ? Variants.object(metadata) : Variants.object(metadata, rest.asObject());
      for (int field = 0; field < names.size(); field++) {
        VariantValue value =
            fields.get(field).value(((StructVector) vector).child(field), row, metadata);
        if (value == null) {
          object.remove(names.get(field));
        } else {
          object.put(names.get(field), value);
        }
      }
      return object;
    }
  }
}
