package dev.frazil.testing.data;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * Seeded generic records. Each column draws its own share of nulls, from none to all, and its own
 * cardinality. A top-level long named {@code id} counts the rows.
 */
public final class RandomRecords {
  private static final double[] NULL_SHARES = {0, 0, 0.01, 0.1, 0.1, 0.1, 0.3, 0.5, 0.95, 1};

  private final Random random;
  private final RandomValues values;

  private RandomRecords(long seed) {
    this.random = new Random(seed * 0x9E3779B97F4A7C15L + 1);
    this.values = new RandomValues(random);
  }

  public static List<Record> generate(Schema schema, int count, long seed) {
    return generate(schema, count, seed, 0);
  }

  public static List<Record> generate(Schema schema, int count, long seed, long firstId) {
    Supplier<Record> rows = new RandomRecords(seed).structs(schema.asStruct());
    NestedField id = schema.asStruct().field(RandomSchemas.ID);
    List<Record> records = new ArrayList<>(count);
    for (int row = 0; row < count; row++) {
      Record record = rows.get();
      if (id != null && id.type() instanceof Types.LongType) {
        record.setField(RandomSchemas.ID, firstId + row);
      }
      records.add(record);
    }
    return records;
  }

  private Supplier<@Nullable Object> column(NestedField field) {
    if (field.type() instanceof Types.UnknownType) {
      return () -> null;
    }
    double nullShare = field.isRequired() ? 0 : NULL_SHARES[random.nextInt(NULL_SHARES.length)];
    Supplier<?> present = present(field.type());
    return () -> random.nextDouble() < nullShare ? null : present.get();
  }

  private Supplier<?> present(Type type) {
    return switch (type.typeId()) {
      case STRUCT -> structs(type.asStructType());
      case LIST -> lists(type.asListType());
      case MAP -> maps(type.asMapType());
      default -> leaves(type);
    };
  }

  private Supplier<Record> structs(Types.StructType type) {
    List<Supplier<@Nullable Object>> columns = type.fields().stream().map(this::column).toList();
    GenericRecord template = GenericRecord.create(type);
    return () -> {
      Record record = template.copy();
      for (int index = 0; index < columns.size(); index++) {
        record.set(index, columns.get(index).get());
      }
      return record;
    };
  }

  private Supplier<?> lists(Types.ListType type) {
    Supplier<@Nullable Object> elements = column(type.fields().get(0));
    return () -> Stream.generate(elements).limit(entryCount()).toList();
  }

  private Supplier<?> maps(Types.MapType type) {
    Supplier<?> keys = present(type.keyType());
    Supplier<@Nullable Object> mapped = column(type.fields().get(1));
    return () -> {
      Map<Object, @Nullable Object> map = new LinkedHashMap<>();
      for (int left = entryCount(); left > 0; left--) {
        map.put(keys.get(), mapped.get());
      }
      return map;
    };
  }

  private int entryCount() {
    return random.nextInt(100) == 0 ? random.nextInt(30) : random.nextInt(4);
  }

  private Supplier<?> leaves(Type type) {
    // Without them a column's bounds are ordinary values, which filters can fall between.
    boolean extremes = random.nextInt(3) > 0;
    Supplier<Object> fresh = () -> values.next(type, extremes && random.nextInt(8) == 0);
    return switch (random.nextInt(6)) {
      case 0 -> pooled(fresh, 1 + random.nextInt(4));
      case 1, 2 -> pooled(fresh, 5 + random.nextInt(300));
      case 3 -> runs(fresh);
      default -> fresh;
    };
  }

  private Supplier<Object> pooled(Supplier<Object> fresh, int size) {
    List<Object> pool = Stream.generate(fresh).limit(size).toList();
    return () -> pool.get(random.nextInt(size));
  }

  private Supplier<Object> runs(Supplier<Object> fresh) {
    Object[] current = {fresh.get()};
    return () -> {
      if (random.nextInt(12) == 0) {
        current[0] = fresh.get();
      }
      return current[0];
    };
  }
}
