package dev.frazil.vectorized.internal.read;

import static org.apache.parquet.schema.Type.Repetition.REPEATED;

import dev.frazil.testing.data.NormalForm;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.parquet.ParquetSchemaUtil;
import org.apache.iceberg.types.Types;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.ListLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.MapKeyValueTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.MapLogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;

/** Any Parquet file as parquet-java sees it, under the nearest Iceberg schema. */
final class ParquetJava {
  private static final long JULIAN_DAY_OF_EPOCH = 2_440_588;
  private static final long DAY_MICROS = 86_400_000_000L;

  private final Path path;
  private final MessageType fileSchema;
  private final Value root;
  private int lastId;

  /** An Iceberg type, and the way from a parquet-java group to a value of it. */
  private record Value(org.apache.iceberg.types.Type type, Function<Group, Object> of) {}

  /** The same for one repetition of a group's field. */
  private record Repetition(
      org.apache.iceberg.types.Type type, BiFunction<Group, Integer, Object> of) {}

  ParquetJava(Path path) throws IOException {
    this.path = path;
    try (ParquetFileReader reader = ParquetFileReader.open(new LocalInputFile(path))) {
      fileSchema = reader.getFileMetaData().getSchema();
    }
    root = struct(fileSchema);
  }

  /** Writes rows that a function fills, given each one's number. */
  static Path write(
      Path folder,
      String fields,
      int rows,
      UnaryOperator<ExampleParquetWriter.Builder> options,
      BiConsumer<Group, Integer> filler)
      throws IOException {
    MessageType schema = MessageTypeParser.parseMessageType("message m {" + fields + "}");
    Path path = Files.createTempDirectory(folder, "file").resolve("data.parquet");
    try (ParquetWriter<Group> writer =
        options
            .apply(ExampleParquetWriter.builder(new LocalOutputFile(path)).withType(schema))
            .build()) {
      for (int row = 0; row < rows; row++) {
        Group group = new SimpleGroup(schema);
        filler.accept(group, row);
        writer.write(group);
      }
    }
    return path;
  }

  Schema schema() {
    return new Schema(root.type().asStructType().fields());
  }

  List<List<Object>> rows() throws IOException {
    List<Record> rows = new ArrayList<>();
    try (ParquetFileReader reader = ParquetFileReader.open(new LocalInputFile(path))) {
      for (PageReadStore pages = reader.readNextRowGroup();
          pages != null;
          pages = reader.readNextRowGroup()) {
        RecordReader<Group> records =
            new ColumnIOFactory()
                .getColumnIO(fileSchema)
                .getRecordReader(pages, new GroupRecordConverter(fileSchema));
        for (long row = 0; row < pages.getRowCount(); row++) {
          rows.add((Record) root.of().apply(records.read()));
        }
      }
    }
    return NormalForm.rows(schema(), rows);
  }

  private Value struct(GroupType group) {
    List<Types.NestedField> fields = new ArrayList<>();
    List<Value> values = new ArrayList<>();
    for (Type field : group.getFields()) {
      Value value = field(field);
      values.add(value);
      int id = field.getId() == null ? nextId() : field.getId().intValue();
      fields.add(Types.NestedField.optional(id, field.getName(), value.type()));
    }
    Types.StructType type = Types.StructType.of(fields);
    return new Value(
        type,
        parent -> {
          Record record = GenericRecord.create(type);
          for (int index = 0; index < values.size(); index++) {
            record.set(index, values.get(index).of().apply(parent));
          }
          return record;
        });
  }

  private int nextId() {
    return 10_000 + ++lastId;
  }

  private Value field(Type field) {
    Repetition each = repetition(field);
    if (field.isRepetition(REPEATED)) {
      return list(field, each);
    }
    return new Value(
        each.type(),
        parent ->
            parent.getFieldRepetitionCount(field.getName()) == 0
                ? null
                : each.of().apply(parent, 0));
  }

  private Value list(Type repeated, Repetition element) {
    return new Value(
        Types.ListType.ofOptional(nextId(), element.type()),
        parent ->
            IntStream.range(0, parent.getFieldRepetitionCount(repeated.getName()))
                .mapToObj(index -> element.of().apply(parent, index))
                .toList());
  }

  private Repetition repetition(Type field) {
    if (field.isPrimitive()) {
      return primitive(field.asPrimitiveType());
    }
    GroupType group = field.asGroupType();
    LogicalTypeAnnotation logical = group.getLogicalTypeAnnotation();
    if (logical instanceof ListLogicalTypeAnnotation) {
      Type repeated = group.getType(0);
      Type element = ParquetSchemaUtil.determineListElementType(group);
      return inside(
          group,
          element.isRepetition(REPEATED)
              ? field(repeated)
              : list(repeated, inside(repeated, field(element))));
    }
    boolean isMap =
        logical instanceof MapLogicalTypeAnnotation || logical instanceof MapKeyValueTypeAnnotation;
    return inside(group, isMap ? map(group.getType(0).asGroupType()) : struct(group));
  }

  private static Repetition inside(Type group, Value value) {
    return new Repetition(
        value.type(), (parent, index) -> value.of().apply(parent.getGroup(group.getName(), index)));
  }

  private Value map(GroupType pairs) {
    Value key = field(pairs.getType(0));
    Value value =
        pairs.getFieldCount() == 2
            ? field(pairs.getType(1))
            : new Value(Types.IntegerType.get(), pair -> null);
    return new Value(
        Types.MapType.ofOptional(nextId(), nextId(), key.type(), value.type()),
        parent -> {
          Map<Object, Object> map = new LinkedHashMap<>();
          for (int index = 0; index < parent.getFieldRepetitionCount(0); index++) {
            Group pair = parent.getGroup(0, index);
            map.put(key.of().apply(pair), value.of().apply(pair));
          }
          return map;
        });
  }

  private static Repetition primitive(PrimitiveType leaf) {
    String name = leaf.getName();
    LogicalTypeAnnotation logical = leaf.getLogicalTypeAnnotation();
    if (logical instanceof DecimalLogicalTypeAnnotation decimal) {
      return new Repetition(
          Types.DecimalType.of(decimal.getPrecision(), decimal.getScale()),
          (group, i) -> new BigDecimal(unscaled(leaf, group, i), decimal.getScale()));
    }
    boolean unsigned = logical instanceof IntLogicalTypeAnnotation integer && !integer.isSigned();
    return switch (leaf.getPrimitiveTypeName()) {
      case BOOLEAN -> new Repetition(Types.BooleanType.get(), (g, i) -> g.getBoolean(name, i));
      case INT32 ->
          unsigned
              ? new Repetition(
                  Types.LongType.get(), (g, i) -> Integer.toUnsignedLong(g.getInteger(name, i)))
              : new Repetition(Types.IntegerType.get(), (g, i) -> g.getInteger(name, i));
      case INT64 ->
          unsigned
              ? new Repetition(
                  Types.DecimalType.of(20, 0),
                  (g, i) -> new BigDecimal(Long.toUnsignedString(g.getLong(name, i))))
              : new Repetition(Types.LongType.get(), (g, i) -> g.getLong(name, i));
      case INT96 -> new Repetition(Types.TimestampType.withZone(), (g, i) -> micros(g, name, i));
      case FLOAT -> new Repetition(Types.FloatType.get(), (g, i) -> g.getFloat(name, i));
      case DOUBLE -> new Repetition(Types.DoubleType.get(), (g, i) -> g.getDouble(name, i));
      case BINARY, FIXED_LEN_BYTE_ARRAY ->
          new Repetition(Types.BinaryType.get(), (g, i) -> g.getBinary(name, i).getBytes());
    };
  }

  private static BigInteger unscaled(PrimitiveType leaf, Group group, int index) {
    return switch (leaf.getPrimitiveTypeName()) {
      case INT32 -> BigInteger.valueOf(group.getInteger(leaf.getName(), index));
      case INT64 -> BigInteger.valueOf(group.getLong(leaf.getName(), index));
      default -> new BigInteger(group.getBinary(leaf.getName(), index).getBytes());
    };
  }

  private static long micros(Group group, String name, int index) {
    ByteBuffer bytes = group.getInt96(name, index).toByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
    return bytes.getLong() / 1000 + (bytes.getInt() - JULIAN_DAY_OF_EPOCH) * DAY_MICROS;
  }
}
