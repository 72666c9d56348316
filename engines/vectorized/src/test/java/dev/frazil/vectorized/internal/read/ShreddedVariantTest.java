package dev.frazil.vectorized.internal.read;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.testing.data.NormalForm;
import dev.frazil.testing.data.RandomRecords;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.iceberg.Files;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.FileAppender;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.variants.ShreddedObject;
import org.apache.iceberg.variants.ValueArray;
import org.apache.iceberg.variants.Variant;
import org.apache.iceberg.variants.VariantMetadata;
import org.apache.iceberg.variants.VariantValue;
import org.apache.iceberg.variants.Variants;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.schema.MessageTypeParser;
import org.apache.parquet.schema.Type;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Variants that Iceberg's writer has shredded come back whole, whether they fit the columns or not.
 */
class ShreddedVariantTest {
  private static final VariantMetadata KEYS = Variants.metadata("a", "b", "name");
  private static final Schema SCHEMA =
      new Schema(
          required(1, "id", Types.LongType.get()),
          optional(2, "v", Types.VariantType.get()),
          optional(3, "many", Types.ListType.ofOptional(4, Types.VariantType.get())));

  @TempDir Path folder;

  static Stream<VariantValue> shapes() {
    return Stream.of(
        Variants.of(false),
        Variants.of((byte) -3),
        Variants.of((short) -300),
        Variants.of(7),
        Variants.of(7L),
        Variants.of(1.5f),
        Variants.of(1.5),
        Variants.of(new BigDecimal("-1.25")),
        Variants.of(new BigDecimal("123456789012.345")),
        Variants.of(new BigDecimal("-12345678901234567890123.4")),
        Variants.ofDate(-5),
        Variants.ofTime(5),
        Variants.ofTimestamptz(-5),
        Variants.ofTimestampntz(5),
        Variants.ofTimestamptzNanos(-5),
        Variants.ofTimestampntzNanos(5),
        Variants.of("é"),
        Variants.of(ByteBuffer.wrap(new byte[] {1, 2})),
        Variants.ofUUID(new UUID(-1, 2)),
        array(Variants.of(1)),
        array(object(Variants.of(1), array(Variants.of("x")))),
        object(Variants.of(1L), Variants.of("x")),
        object(object(Variants.of(1.0), Variants.of(true)), array(array(Variants.of(1)))));
  }

  private static VariantValue array(VariantValue element) {
    ValueArray array = Variants.array();
    array.add(element);
    return array;
  }

  private static VariantValue object(VariantValue a, VariantValue name) {
    ShreddedObject object = Variants.object(KEYS);
    object.put("a", a);
    object.put("name", name);
    return object;
  }

  private static Type parse(String field) {
    return MessageTypeParser.parseMessageType("message m {" + field + "}").getType(0);
  }

  /** Returns the columns that hold values like this one. */
  private static String typedValue(VariantValue shape) {
    return switch (shape.type()) {
      case ARRAY ->
          "optional group typed_value (LIST) { repeated group list { %s } }"
              .formatted(parts("element", shape.asArray().get(0)));
      case OBJECT ->
          "optional group typed_value { %s %s }"
              .formatted(
                  parts("a", shape.asObject().get("a")),
                  parts("name", shape.asObject().get("name")));
      default -> "optional " + leaf(shape).formatted("typed_value") + ";";
    };
  }

  private static String parts(String name, VariantValue shape) {
    return "required group %s { optional binary value; %s }".formatted(name, typedValue(shape));
  }

  private static String leaf(VariantValue shape) {
    return switch (shape.type()) {
      case INT8 -> "int32 %s (INTEGER(8,true))";
      case INT16 -> "int32 %s (INTEGER(16,true))";
      case INT32 -> "int32 %s";
      case INT64 -> "int64 %s";
      case FLOAT -> "float %s";
      case DOUBLE -> "double %s";
      case DECIMAL4 -> "int32 %s (DECIMAL(9,2))";
      case DECIMAL8 -> "int64 %s (DECIMAL(18,3))";
      case DECIMAL16 -> "fixed_len_byte_array(16) %s (DECIMAL(38,1))";
      case DATE -> "int32 %s (DATE)";
      case TIME -> "int64 %s (TIME(MICROS,false))";
      case TIMESTAMPTZ -> "int64 %s (TIMESTAMP(MICROS,true))";
      case TIMESTAMPNTZ -> "int64 %s (TIMESTAMP(MICROS,false))";
      case TIMESTAMPTZ_NANOS -> "int64 %s (TIMESTAMP(NANOS,true))";
      case TIMESTAMPNTZ_NANOS -> "int64 %s (TIMESTAMP(NANOS,false))";
      case STRING -> "binary %s (STRING)";
      case BINARY -> "binary %s";
      case UUID -> "fixed_len_byte_array(16) %s (UUID)";
      default -> "boolean %s";
    };
  }

  @ParameterizedTest
  @MethodSource("shapes")
  void putsTheValuesTogetherAgain(VariantValue shape) throws IOException {
    List<Record> rows = new ArrayList<>(RandomRecords.generate(SCHEMA, 300, shape.sizeInBytes()));
    Variant fitting = Variant.of(KEYS, shape);
    rows.add(GenericRecord.create(SCHEMA).copy("id", 300L, "v", fitting, "many", List.of(fitting)));
    Path path = folder.resolve("variants.parquet");
    try (FileAppender<Record> writer =
        Parquet.write(Files.localOutput(path.toFile()))
            .schema(SCHEMA)
            .set("write.parquet.page-row-limit", "50")
            .variantShreddingFunc((id, name) -> parse(typedValue(shape)))
            .createWriterFunc(GenericParquetWriter::create)
            .build()) {
      writer.addAll(rows);
    }
    try (ParquetFileReader reader = ParquetFileReader.open(new LocalInputFile(path))) {
      assertThat(reader.getFileMetaData().getSchema().getType("v").toString())
          .contains("typed_value");
    }
    List<List<Object>> expected = NormalForm.rows(SCHEMA, rows);

    assertThat(new ReadOf(path, SCHEMA).batchRows(64).rows()).isEqualTo(expected);
    assertThat(new ReadOf(path, SCHEMA).where(Expressions.in("id", 110L, 148L, 300L)).rows())
        .containsExactly(expected.get(110), expected.get(148), expected.get(300));
  }
}
