package dev.frazil.benchmarks.driver.data;

import static org.apache.iceberg.types.Types.NestedField.optional;

import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** A shop's click events: a struct, a list of strings, a list of structs and a map, with nulls. */
public record Events(long rows, int files) implements Dataset {
  private static final Type LONG = Types.LongType.get();
  private static final Type STRING = Types.StringType.get();
  private static final Types.StructType VISITOR =
      Types.StructType.of(
          optional(8, "visitor_id", LONG),
          optional(9, "country", STRING),
          optional(10, "device", STRING));
  private static final Types.StructType ITEM =
      Types.StructType.of(
          optional(13, "sku", LONG),
          optional(14, "quantity", Types.IntegerType.get()),
          optional(15, "price", Types.DecimalType.of(15, 2)));
  private static final Schema SCHEMA =
      new Schema(
          optional(1, "event_id", LONG),
          optional(2, "epoch_millis", LONG),
          optional(3, "url", STRING),
          optional(4, "visitor", VISITOR),
          optional(5, "tags", Types.ListType.ofOptional(11, STRING)),
          optional(6, "items", Types.ListType.ofOptional(12, ITEM)),
          optional(7, "attributes", Types.MapType.ofOptional(16, 17, STRING, STRING)));
  private static final long FIRST_MILLIS = 1_700_000_000_000L;

  @Override
  public String name() {
    return "events_" + rows + "_in_" + files;
  }

  @Override
  public Schema schema() {
    return SCHEMA;
  }

  @Override
  public Stream<Record> records(int file) {
    SplittableRandom random = new SplittableRandom(file);
    return LongStream.range(rows * file / files, rows * (file + 1) / files)
        .mapToObj(id -> event(id, random));
  }

  private static Record event(long id, SplittableRandom random) {
    Record event = GenericRecord.create(SCHEMA);
    event.set(0, id);
    event.set(1, FIRST_MILLIS + 10 * id + random.nextInt(10));
    event.set(2, "/products/" + random.nextInt(1_000_000) + "?from=" + random.nextInt(100));
    event.set(3, random.nextInt(10) == 0 ? null : visitor(random));
    event.set(
        4, Stream.generate(() -> "tag-" + random.nextInt(500)).limit(random.nextInt(6)).toList());
    event.set(5, Stream.generate(() -> item(random)).limit(random.nextInt(4)).toList());
    Map<String, String> attributes = new LinkedHashMap<>();
    for (int left = random.nextInt(6); left > 0; left--) {
      attributes.put("attribute-" + random.nextInt(40), "value-" + random.nextInt(5_000));
    }
    event.set(6, attributes);
    return event;
  }

  private static Record visitor(SplittableRandom random) {
    Record visitor = GenericRecord.create(VISITOR);
    visitor.set(0, random.nextLong(5_000_000));
    visitor.set(1, "country-" + random.nextInt(60));
    visitor.set(2, random.nextInt(5) == 0 ? null : "device-" + random.nextInt(300));
    return visitor;
  }

  private static Record item(SplittableRandom random) {
    Record item = GenericRecord.create(ITEM);
    item.set(0, random.nextLong(50_000));
    item.set(1, 1 + random.nextInt(5));
    item.set(2, BigDecimal.valueOf(random.nextInt(20_000), 2));
    return item;
  }
}
