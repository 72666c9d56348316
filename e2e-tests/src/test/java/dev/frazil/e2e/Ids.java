package dev.frazil.e2e;

import dev.frazil.testing.data.Reference;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Types;

/** Tables of numbered rows, written and read by Iceberg's own code. */
final class Ids {
  static final Schema SCHEMA =
      new Schema(
          Types.NestedField.optional(1, "id", Types.LongType.get()),
          Types.NestedField.optional(2, "name", Types.StringType.get()));

  private Ids() {}

  static List<Long> upTo(long last) {
    return LongStream.rangeClosed(1, last).boxed().toList();
  }

  static List<Record> rows(long first, long last) {
    Record empty = GenericRecord.create(SCHEMA);
    return LongStream.rangeClosed(first, last)
        .mapToObj(id -> empty.copy("id", id, "name", "größe " + id))
        .toList();
  }

  /** Commits the ids from 1 on, in one snapshot. */
  static void fill(Table table, int files, long rowsPerFile) {
    Reference.commit(
        table,
        LongStream.range(0, files)
            .mapToObj(file -> rows(file * rowsPerFile + 1, (file + 1) * rowsPerFile))
            .flatMap(rows -> Reference.write(table, rows).stream())
            .toList());
  }

  static List<Long> sortedIn(Table table) {
    return Reference.read(table).stream().map(row -> row.get(0, Long.class)).sorted().toList();
  }
}
