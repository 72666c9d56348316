package dev.frazil.flink.internal.rows;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.frazil.engine.batch.Batch;
import dev.frazil.engine.internal.VectorValues;
import dev.frazil.flink.internal.types.FlinkTypes;
import dev.frazil.testing.data.InternalValues;
import dev.frazil.testing.data.NormalForm;
import dev.frazil.testing.data.RandomRecords;
import dev.frazil.testing.data.RandomSchemas;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.flink.core.memory.MemorySegment;
import org.apache.flink.core.memory.MemorySegmentFactory;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericMapData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.table.data.binary.BinarySegmentUtils;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.variant.BinaryVariant;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.UUIDUtil;
import org.apache.iceberg.variants.Variant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class BatchAppenderTest {
  static List<Schema> schemas() {
    List<Schema> schemas = new ArrayList<>(List.of(RandomSchemas.everyPrimitive(3)));
    IntStream.range(0, 25).forEach(seed -> schemas.add(RandomSchemas.nested(seed, 3)));
    return schemas;
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("schemas")
  void genericAndBinaryRowsKeepTheirValues(Schema schema) {
    RowType type = FlinkTypes.toFlink(schema);
    RowDataSerializer serializer = new RowDataSerializer(type);
    List<Record> records =
        RandomRecords.generate(schema, 60, 1).stream()
            .map(
                record ->
                    (Record)
                        toMillis(schema.asStruct(), InternalValues.row(schema.asStruct(), record)))
            .toList();
    List<UnaryOperator<RowData>> forms =
        List.of(
            row -> row,
            serializer::copy,
            serializer::toBinaryRow,
            row -> offHeap(serializer.toBinaryRow(row), false),
            row -> offHeap(serializer.toBinaryRow(row), true));

    BatchAppender appender = BatchAppender.of(type, new Batch(schema, records.size()));
    for (UnaryOperator<RowData> form : forms) {
      appender.reset();
      records.forEach(
          record -> appender.append(form.apply((RowData) toFlink(schema.asStruct(), record))));
      assertThat(appender.isFull()).isTrue();
      assertThat(NormalForm.rows(schema, content(appender.batch())))
          .isEqualTo(NormalForm.rows(schema, records));
    }
  }

  /** Moves a row to an offset, in one segment or in the smallest that hold its fixed part. */
  private static RowData offHeap(BinaryRowData row, boolean split) {
    int offset = 8;
    byte[] bytes = BinarySegmentUtils.copyToBytes(row.getSegments(), 0, row.getSizeInBytes());
    int size = offset + (split ? row.getFixedLengthPartSize() : bytes.length);
    MemorySegment[] segments = new MemorySegment[(offset + bytes.length + size - 1) / size];
    Arrays.setAll(segments, i -> MemorySegmentFactory.allocateUnpooledOffHeapMemory(size));
    BinarySegmentUtils.copyFromBytes(segments, offset, bytes, 0, bytes.length);
    BinaryRowData moved = new BinaryRowData(row.getArity());
    moved.pointTo(segments, offset, bytes.length);
    return moved;
  }

  private static List<Record> content(Batch batch) {
    List<Record> rows = new ArrayList<>();
    for (int row = 0; row < batch.rowCount(); row++) {
      Record record = GenericRecord.create(batch.schema());
      for (int i = 0; i < batch.columnCount(); i++) {
        record.set(
            i, VectorValues.get(batch.column(i), batch.schema().columns().get(i).type(), row));
      }
      rows.add(record);
    }
    return rows;
  }

  /** Flink's times hold milliseconds. */
  private static Object toMillis(Type type, Object value) {
    if (value == null) {
      return null;
    }
    return switch (type.typeId()) {
      case TIME -> (Long) value / 1000 * 1000;
      case STRUCT -> {
        Record record = (Record) value;
        for (int i = 0; i < record.size(); i++) {
          record.set(i, toMillis(type.asStructType().fields().get(i).type(), record.get(i)));
        }
        yield record;
      }
      case LIST ->
          ((List<?>) value)
              .stream().map(e -> toMillis(type.asListType().elementType(), e)).toList();
      case MAP -> {
        Map<Object, Object> map = new LinkedHashMap<>();
        ((Map<?, ?>) value)
            .forEach(
                (k, v) ->
                    map.put(
                        toMillis(type.asMapType().keyType(), k),
                        toMillis(type.asMapType().valueType(), v)));
        yield map;
      }
      default -> value;
    };
  }

  private static Object toFlink(Type type, Object value) {
    if (value == null) {
      return null;
    }
    return switch (type.typeId()) {
      case STRING -> StringData.fromString(value.toString());
      case BINARY, FIXED -> ByteBuffers.toByteArray((ByteBuffer) value);
      case UUID -> UUIDUtil.convert((UUID) value);
      case TIME -> (int) ((Long) value / 1000);
      case TIMESTAMP -> timestamp((Long) value, 1_000);
      case TIMESTAMP_NANO -> timestamp((Long) value, 1_000_000);
      case DECIMAL -> {
        Types.DecimalType decimal = (Types.DecimalType) type;
        yield DecimalData.fromBigDecimal((BigDecimal) value, decimal.precision(), decimal.scale());
      }
      case STRUCT -> {
        List<Types.NestedField> fields = type.asStructType().fields();
        yield GenericRowData.of(
            IntStream.range(0, fields.size())
                .mapToObj(
                    i -> toFlink(fields.get(i).type(), ((StructLike) value).get(i, Object.class)))
                .toArray());
      }
      case LIST ->
          new GenericArrayData(
              ((List<?>) value)
                  .stream().map(e -> toFlink(type.asListType().elementType(), e)).toArray());
      case MAP -> {
        Map<Object, Object> map = new LinkedHashMap<>();
        ((Map<?, ?>) value)
            .forEach(
                (k, v) ->
                    map.put(
                        toFlink(type.asMapType().keyType(), k),
                        toFlink(type.asMapType().valueType(), v)));
        yield new GenericMapData(map);
      }
      case VARIANT -> variant((Variant) value);
      default -> value;
    };
  }

  private static TimestampData timestamp(long value, int perMilli) {
    return TimestampData.fromEpochMillis(
        Math.floorDiv(value, perMilli), Math.floorMod(value, perMilli) * (1_000_000 / perMilli));
  }

  private static BinaryVariant variant(Variant variant) {
    byte[] metadata = new byte[variant.metadata().sizeInBytes()];
    variant.metadata().writeTo(ByteBuffer.wrap(metadata).order(ByteOrder.LITTLE_ENDIAN), 0);
    byte[] value = new byte[variant.value().sizeInBytes()];
    variant.value().writeTo(ByteBuffer.wrap(value).order(ByteOrder.LITTLE_ENDIAN), 0);
    return new BinaryVariant(value, metadata);
  }

  private static BatchAppender appender(DataType input, Type stored) {
    return BatchAppender.of(
        (RowType) DataTypes.ROW(DataTypes.FIELD("c", input)).getLogicalType(),
        new Batch(new Schema(optional(1, "c", stored)), 1000));
  }

  private static Object stored(DataType input, Object value, Type type) {
    BatchAppender appender = appender(input, type);
    appender.append(GenericRowData.of(value));
    return content(appender.batch()).get(0).get(0);
  }

  private static DecimalData decimal(String text, int precision) {
    BigDecimal number = new BigDecimal(text);
    return DecimalData.fromBigDecimal(number, precision, number.scale());
  }

  @Test
  void narrowerTypesWiden() {
    assertThat(stored(DataTypes.TINYINT(), (byte) -1, Types.LongType.get())).isEqualTo(-1L);
    assertThat(stored(DataTypes.SMALLINT(), (short) -2, Types.IntegerType.get())).isEqualTo(-2);
    assertThat(stored(DataTypes.FLOAT(), 0.5f, Types.DoubleType.get())).isEqualTo(0.5);
    assertThat(stored(DataTypes.NULL(), null, Types.UnknownType.get())).isNull();
    assertThat(
            stored(
                DataTypes.TIMESTAMP(3),
                TimestampData.fromEpochMillis(-1),
                Types.TimestampNanoType.withoutZone()))
        .isEqualTo(-1_000_000L);
    assertThat(
            stored(
                DataTypes.TIMESTAMP(6),
                timestamp(Long.MIN_VALUE, 1000),
                Types.TimestampType.withoutZone()))
        .isEqualTo(Long.MIN_VALUE);
    for (int precision : new int[] {9, 30}) {
      assertThat(
              stored(
                  DataTypes.DECIMAL(5, 2), decimal("-1.5", 5), Types.DecimalType.of(precision, 2)))
          .isEqualTo(new BigDecimal("-1.50"));
    }
  }

  @Test
  void aMissingColumnGetsItsWriteDefault() {
    Schema schema =
        new Schema(
            optional(1, "c", Types.IntegerType.get()),
            Types.NestedField.required("d")
                .withId(2)
                .ofType(Types.StringType.get())
                .withWriteDefault(Literal.of("x"))
                .build(),
            optional(3, "e", Types.StringType.get()));
    RowType input = FlinkTypes.toFlink(schema.select("c"));
    BatchAppender appender = BatchAppender.of(input, new Batch(schema, 1));
    appender.append(GenericRowData.of(1));

    assertThat(content(appender.batch()))
        .containsExactly(GenericRecord.create(schema).copy("c", 1, "d", "x"));
    assertThatThrownBy(
            () ->
                BatchAppender.check(
                    input,
                    new Schema(schema.columns().get(0), required(2, "d", Types.LongType.get()))))
        .hasMessageContaining("lacks column d");
  }

  @Test
  void typesThatWouldLoseSomethingAreRefused() {
    Map.of(
            DataTypes.BIGINT(), Types.IntegerType.get(),
            DataTypes.DOUBLE(), Types.FloatType.get(),
            DataTypes.DECIMAL(10, 2), Types.DecimalType.of(9, 2),
            DataTypes.DECIMAL(9, 3), Types.DecimalType.of(9, 2),
            DataTypes.TIMESTAMP(9), Types.TimestampType.withoutZone(),
            DataTypes.TIMESTAMP_LTZ(6), Types.TimestampType.withoutZone(),
            DataTypes.STRING(), Types.UUIDType.get(),
            DataTypes.ARRAY(DataTypes.DATE()),
                Types.ListType.ofOptional(2, Types.IntegerType.get()))
        .forEach(
            (input, type) ->
                assertThatThrownBy(() -> appender(input, type))
                    .hasMessageMatching("Column c.* cannot hold.*"));
  }

  @Test
  void valuesThatDoNotFitAreRefused() {
    assertThatThrownBy(() -> stored(DataTypes.BYTES(), new byte[15], Types.UUIDType.get()))
        .hasMessage("Column c of type uuid cannot hold a value of 15 bytes");
    assertThatThrownBy(() -> stored(DataTypes.TIME(), 86_400_000, Types.TimeType.get()))
        .hasMessageContaining("cannot hold 86400000 ms");
    assertThatThrownBy(
            () ->
                stored(
                    DataTypes.TIMESTAMP(3),
                    TimestampData.fromEpochMillis(10_000_000_000_000L),
                    Types.TimestampNanoType.withoutZone()))
        .hasMessageContaining("cannot hold 2286-11-20");
    for (String text : List.of("0.001", "1000.00", "1000")) {
      assertThatThrownBy(
              () -> stored(DataTypes.DECIMAL(5, 2), decimal(text, 9), Types.DecimalType.of(5, 2)))
          .hasMessageEndingWith("cannot hold " + text);
    }
    assertThatThrownBy(
            () ->
                stored(
                    DataTypes.ARRAY(DataTypes.INT()),
                    new GenericArrayData(new Integer[] {1, null}),
                    Types.ListType.ofRequired(2, Types.IntegerType.get())))
        .hasMessageContaining("Column c.element is required");
    assertThatThrownBy(
            () ->
                appender(DataTypes.INT(), Types.IntegerType.get()).append(GenericRowData.of(1, 2)))
        .hasMessageContaining("has 2 fields");
  }

  @Test
  void wideRowsFillABatchEarly() {
    BatchAppender appender =
        appender(
            DataTypes.ARRAY(DataTypes.BYTES()),
            Types.ListType.ofOptional(2, Types.BinaryType.get()));
    while (!appender.isFull()) {
      appender.append(GenericRowData.of(new GenericArrayData(new Object[] {new byte[1 << 20]})));
    }
    assertThat(appender.batch().rowCount()).isEqualTo(4);
  }
}
