package dev.frazil.arrow;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.testing.data.NormalForm;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.validate.ValidateVectorBufferVisitor;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.variants.Variant;
import org.apache.iceberg.variants.VariantMetadata;
import org.apache.iceberg.variants.VariantValue;

/** Reads batches through Arrow's own accessors, into {@link NormalForm}. */
final class ArrowRows {
  private ArrowRows() {}

  /** Drains and closes the reader. */
  static List<List<Object>> sorted(Schema schema, ArrowReader reader) throws IOException {
    List<Record> rows = new ArrayList<>();
    try (reader) {
      VectorSchemaRoot root = reader.getVectorSchemaRoot();
      while (reader.loadNextBatch()) {
        assertThat(root.getRowCount()).isPositive();
        // Arrow's fuller checks refuse every map, and decimals that use all of their digits.
        root.getFieldVectors()
            .forEach(vector -> vector.accept(new ValidateVectorBufferVisitor(), null));
        for (int row = 0; row < root.getRowCount(); row++) {
          rows.add(struct(schema.asStruct(), root.getFieldVectors(), row));
        }
      }
    }
    return NormalForm.sortedRows(schema, rows);
  }

  private static Record struct(Types.StructType type, List<FieldVector> vectors, int row) {
    assertThat(vectors).hasSameSizeAs(type.fields());
    Record record = GenericRecord.create(type);
    for (int index = 0; index < vectors.size(); index++) {
      record.set(index, value(type.fields().get(index).type(), vectors.get(index), row));
    }
    return record;
  }

  private static Object value(Type type, FieldVector vector, int row) {
    if (vector.isNull(row)) {
      return null;
    }
    List<FieldVector> children = vector.getChildrenFromFields();
    return switch (type.typeId()) {
      case STRING -> new String(((VarCharVector) vector).get(row), UTF_8);
      case TIMESTAMP, TIMESTAMP_NANO -> ((TimeStampVector) vector).get(row);
      case STRUCT -> struct(type.asStructType(), children, row);
      case LIST ->
          entries(vector, row)
              .mapToObj(entry -> value(type.asListType().elementType(), children.get(0), entry))
              .toList();
      case MAP -> {
        List<FieldVector> pair = children.get(0).getChildrenFromFields();
        Map<Object, Object> map = new LinkedHashMap<>();
        entries(vector, row)
            .forEach(
                entry ->
                    map.put(
                        value(type.asMapType().keyType(), pair.get(0), entry),
                        value(type.asMapType().valueType(), pair.get(1), entry)));
        yield map;
      }
      case VARIANT -> {
        VariantMetadata metadata = VariantMetadata.from(littleEndian(children.get(0), row));
        yield Variant.of(metadata, VariantValue.from(metadata, littleEndian(children.get(1), row)));
      }
      default -> vector.getObject(row);
    };
  }

  private static IntStream entries(FieldVector vector, int row) {
    ListVector list = (ListVector) vector;
    return IntStream.range(list.getElementStartIndex(row), list.getElementEndIndex(row));
  }

  private static ByteBuffer littleEndian(FieldVector vector, int row) {
    return ByteBuffer.wrap((byte[]) vector.getObject(row)).order(ByteOrder.LITTLE_ENDIAN);
  }
}
