package dev.frazil.arrow.internal.append;

import dev.frazil.arrow.internal.ArrowTypes;
import dev.frazil.engine.batch.Batch;
import dev.frazil.engine.batch.RepeatedVector;
import dev.frazil.engine.batch.StructVector;
import dev.frazil.engine.batch.Vector;
import dev.frazil.engine.internal.VectorValues;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.ExtensionTypeVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.NullVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.BaseListVector;
import org.apache.arrow.vector.complex.FixedSizeListVector;
import org.apache.arrow.vector.complex.LargeListVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.MapVector;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Copies rows of an Arrow batch into batches of a table's schema, matching fields by name. */
public final class RootCopy {
  private final String tableName;
  private final ValueCopy[] columns;

  public RootCopy(String tableName, Schema schema, VectorSchemaRoot root) {
    this.tableName = tableName;
    try {
      this.columns = fields(schema.asStruct(), root.getFieldVectors(), "");
    } catch (IllegalArgumentException e) {
      throw cannotWrite(tableName, e);
    }
  }

  /** Resets the batch and fills it with so many rows, from one on. */
  public void fill(Batch batch, int first, int count) {
    batch.reset();
    try {
      for (int column = 0; column < columns.length; column++) {
        ValueCopy values = columns[column];
        Vector target = batch.column(column);
        for (int row = 0; row < count; row++) {
          values.copy(first + row, target, row);
        }
      }
    } catch (IllegalArgumentException e) {
      throw cannotWrite(tableName, e);
    }
    batch.setRowCount(count);
  }

  private static ValueCopy[] fields(Types.StructType type, List<FieldVector> given, String prefix) {
    Map<String, FieldVector> byName = new LinkedHashMap<>();
    for (FieldVector vector : given) {
      String name = vector.getField().getName();
      if (type.field(name) == null) {
        throw new IllegalArgumentException(
            "it has no column '%s'. It has %s"
                .formatted(
                    prefix + name,
                    type.fields().stream().map(field -> prefix + field.name()).toList()));
      }
      if (byName.put(name, vector) != null) {
        throw new IllegalArgumentException("column %s is given twice".formatted(prefix + name));
      }
    }
    return type.fields().stream()
        .map(field -> field(field, byName.get(field.name()), prefix + field.name()))
        .toArray(ValueCopy[]::new);
  }

  private static ValueCopy field(
      Types.NestedField field, @Nullable FieldVector given, String name) {
    if (given == null) {
      if (field.isRequired() && field.writeDefault() == null) {
        throw new IllegalArgumentException(
            "the batch lacks column %s, which is required and has no default".formatted(name));
      }
      return (index, target, row) ->
          VectorValues.set(target, field.type(), row, field.writeDefault());
    }
    FieldVector source =
        given instanceof ExtensionTypeVector<?> extension
            ? (FieldVector) extension.getUnderlyingVector()
            : given;
    if (source instanceof NullVector) {
      return (index, target, row) -> target.setNull(row);
    }
    if (given.getField().getDictionary() != null) {
      throw new IllegalArgumentException(
          "column %s is dictionary-encoded. Decode it first".formatted(name));
    }
    ValueCopy values = values(field.type(), source, name);
    if (values == null) {
      throw new IllegalArgumentException(
          "column %s has type %s, which cannot take Arrow's %s. Give it as %s"
              .formatted(
                  name, field.type(), source.getField().getType(), ArrowTypes.type(field.type())));
    }
    return (index, target, row) -> {
      if (source.isNull(index)) {
        target.setNull(row);
      } else {
        values.copy(index, target, row);
      }
    };
  }

  private static @Nullable ValueCopy values(Type type, FieldVector source, String name) {
    boolean isList =
        source instanceof ListVector
            || source instanceof LargeListVector
            || source instanceof FixedSizeListVector;
    return switch (type.typeId()) {
      case STRUCT -> struct(type.asStructType(), source, name);
      case VARIANT -> variant(source, name);
      case LIST ->
          isList && !(source instanceof MapVector) ? repeated(type, source, source, name) : null;
      case MAP ->
          source instanceof MapVector map ? repeated(type, map, map.getDataVector(), name) : null;
      default -> PrimitiveCopies.of(type, source, name);
    };
  }

  private static @Nullable ValueCopy struct(
      Types.StructType type, FieldVector source, String name) {
    if (!(source instanceof org.apache.arrow.vector.complex.StructVector)) {
      return null;
    }
    ValueCopy[] fields = fields(type, source.getChildrenFromFields(), name + ".");
    return (index, target, row) -> {
      for (int child = 0; child < fields.length; child++) {
        fields[child].copy(index, ((StructVector) target).child(child), row);
      }
    };
  }

  private static @Nullable ValueCopy variant(FieldVector source, String name) {
    ValueCopy parts = struct(ArrowTypes.VARIANT_PARTS, source, name);
    if (parts == null) {
      return null;
    }
    return (index, target, row) -> {
      parts.copy(index, target, row);
      StructVector variant = (StructVector) target;
      if (variant.child(StructVector.VARIANT_METADATA).isNull(row)
          || variant.child(StructVector.VARIANT_VALUE).isNull(row)) {
        throw new IllegalArgumentException(
            "variant %d of column %s has no metadata or no value. Give both, or make it null"
                .formatted(index, name));
      }
    };
  }

  /** The children of lists and maps are matched by position, since producers name them freely. */
  private static ValueCopy repeated(
      Type type, FieldVector source, FieldVector parentOfEntries, String name) {
    List<Types.NestedField> fields = type.asNestedType().fields();
    ValueCopy[] children = new ValueCopy[fields.size()];
    for (int child = 0; child < children.length; child++) {
      Types.NestedField field = fields.get(child);
      children[child] =
          field(
              field, parentOfEntries.getChildrenFromFields().get(child), name + "." + field.name());
    }
    return (index, target, row) -> {
      RepeatedVector repeated = (RepeatedVector) target;
      int start = offset(source, index, false);
      int length = offset(source, index, true) - start;
      int first = repeated.startRow(row, length);
      for (int child = 0; child < children.length; child++) {
        for (int entry = 0; entry < length; entry++) {
          children[child].copy(start + entry, repeated.child(child), first + entry);
        }
      }
    };
  }

  private static int offset(FieldVector list, int index, boolean end) {
    if (list instanceof LargeListVector large) {
      return Math.toIntExact(
          end ? large.getElementEndIndex(index) : large.getElementStartIndex(index));
    }
    BaseListVector small = (BaseListVector) list;
    return end ? small.getElementEndIndex(index) : small.getElementStartIndex(index);
  }

  private static IllegalArgumentException cannotWrite(String table, IllegalArgumentException e) {
    return new IllegalArgumentException(
        "Cannot write to table %s: %s".formatted(table, e.getMessage()), e);
  }
}
