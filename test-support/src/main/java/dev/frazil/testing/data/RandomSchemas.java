package dev.frazil.testing.data;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/**
 * Seeded schemas. Each starts with a required long named {@code id}, and has the field ids that a
 * new table would give it. Format version 3 adds nanosecond timestamps and, if nested, variant.
 */
public final class RandomSchemas {
  public static final String ID = "id";

  private static final int MAX_DEPTH = 3;

  private final Random random;
  private final int formatVersion;
  private int lastId = 1;

  private RandomSchemas(long seed, int formatVersion) {
    this.random = new Random(seed * 0x9E3779B97F4A7C15L);
    this.formatVersion = formatVersion;
  }

  /** Returns every primitive type, with a decimal of each of Parquet's three representations. */
  public static List<Type> primitiveTypes(int formatVersion) {
    List<Type> types =
        new ArrayList<>(
            List.of(
                Types.BooleanType.get(),
                Types.IntegerType.get(),
                Types.LongType.get(),
                Types.FloatType.get(),
                Types.DoubleType.get(),
                Types.DateType.get(),
                Types.TimeType.get(),
                Types.TimestampType.withoutZone(),
                Types.TimestampType.withZone(),
                Types.StringType.get(),
                Types.UUIDType.get(),
                Types.FixedType.ofLength(7),
                Types.BinaryType.get(),
                Types.DecimalType.of(9, 2),
                Types.DecimalType.of(18, 6),
                Types.DecimalType.of(38, 10)));
    if (formatVersion >= 3) {
      types.add(Types.TimestampNanoType.withoutZone());
      types.add(Types.TimestampNanoType.withZone());
    }
    return types;
  }

  /** Returns an optional and a required column of each of {@link #primitiveTypes}. */
  public static Schema everyPrimitive(int formatVersion) {
    List<NestedField> fields = new ArrayList<>();
    for (Type type : primitiveTypes(formatVersion)) {
      String name = type.toString().replaceAll("\\W+", "_").replaceAll("_$", "");
      fields.add(NestedField.optional(fields.size() + 2, "optional_" + name, type));
      fields.add(NestedField.required(fields.size() + 2, "required_" + name, type));
    }
    return withId(fields);
  }

  public static Schema flat(long seed, int formatVersion) {
    RandomSchemas schemas = new RandomSchemas(seed, formatVersion);
    return withId(schemas.fields(3 + schemas.random.nextInt(12), 0));
  }

  /** Returns a schema with at least one struct, list or map, up to three levels deep. */
  public static Schema nested(long seed, int formatVersion) {
    RandomSchemas schemas = new RandomSchemas(seed, formatVersion);
    List<NestedField> fields = schemas.fields(2 + schemas.random.nextInt(5), MAX_DEPTH);
    fields.add(schemas.field(schemas.container(MAX_DEPTH)));
    return withId(fields);
  }

  private static Schema withId(List<NestedField> fields) {
    fields.add(0, NestedField.required(1, ID, Types.LongType.get()));
    return TypeUtil.assignFreshIds(new Schema(fields), new AtomicInteger()::incrementAndGet);
  }

  private List<NestedField> fields(int count, int depth) {
    List<NestedField> fields = new ArrayList<>();
    for (int index = 0; index < count; index++) {
      fields.add(field(type(depth)));
    }
    return fields;
  }

  private NestedField field(Type type) {
    int id = nextId();
    return optional()
        ? NestedField.optional(id, "c" + id, type)
        : NestedField.required(id, "c" + id, type);
  }

  private int nextId() {
    return ++lastId;
  }

  private boolean optional() {
    return random.nextInt(3) > 0;
  }

  private Type type(int depth) {
    if (depth == 0 || random.nextBoolean()) {
      return primitive();
    }
    return formatVersion >= 3 && random.nextInt(5) == 0
        ? Types.VariantType.get()
        : container(depth);
  }

  private Type container(int depth) {
    return switch (random.nextInt(3)) {
      case 0 -> Types.StructType.of(fields(1 + random.nextInt(3), depth - 1));
      case 1 ->
          optional()
              ? Types.ListType.ofOptional(nextId(), type(depth - 1))
              : Types.ListType.ofRequired(nextId(), type(depth - 1));
      default ->
          optional()
              ? Types.MapType.ofOptional(nextId(), nextId(), key(), type(depth - 1))
              : Types.MapType.ofRequired(nextId(), nextId(), key(), type(depth - 1));
    };
  }

  private Type key() {
    List<Type> keys =
        List.of(
            Types.StringType.get(),
            Types.StringType.get(),
            Types.IntegerType.get(),
            Types.LongType.get(),
            Types.DateType.get());
    return keys.get(random.nextInt(keys.size()));
  }

  private Type primitive() {
    List<Type> types = primitiveTypes(formatVersion);
    Type type = types.get(random.nextInt(types.size()));
    if (type instanceof Types.DecimalType) {
      int precision = 1 + random.nextInt(38);
      return Types.DecimalType.of(precision, random.nextInt(precision + 1));
    }
    return type instanceof Types.FixedType
        ? Types.FixedType.ofLength(1 + random.nextInt(24))
        : type;
  }
}
